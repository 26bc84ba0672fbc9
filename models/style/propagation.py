"""Feature propagation and selection (equations 3 to 8), in forms that only solve D x D systems.

Each step multiplies a style cluster's features by one matrix, so a new photo can use its nearest cluster's.
A cluster's "extended cluster" is every photo of the shape types that wear any of its photos.
"""

import numpy as np

from models.arrays import Floats

EPSILON = 1e-30  # avoids dividing by zero when all photos have the same features


def propagation_matrix(members: Floats, gram: Floats, alpha: float) -> Floats:
    """T (D, D) such that X_aux = P X = X_M T.

    members: X_M (M, D), a style cluster's unit rows. gram: X'X (D, D) of its extended cluster.
    The similarities are cosines, P0 = X_M X', so P0 X = X_M X'X and P0 (M, Z) is never formed.
    """
    spread = members @ gram
    a1 = alpha / (np.sum(spread**2) + EPSILON)
    a2 = (1 - alpha) / (np.sum(spread * members) + EPSILON)
    return a2 * np.linalg.solve(a1 * gram + a2 * np.eye(len(gram)), gram)


def selection_matrix(features: Floats, beta: float) -> Floats:
    """S (D, D) such that X_sel = X S, for a style cluster's features X (M, D) and S0 = I."""
    gram = features.T @ features
    b1 = beta / (np.trace(gram) + EPSILON)
    b2 = (1 - beta) / len(gram)
    return b1 * np.linalg.solve(b1 * gram + b2 * np.eye(len(gram)), gram)
