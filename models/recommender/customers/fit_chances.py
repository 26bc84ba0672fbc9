"""What a customer is likely to say of a garment: that it runs small, is true to size, or runs large.

The size that she takes is no input. People size up because a garment runs small, so as a cause it would
point the wrong way. warehouse/macros/14_fit_chances.sql computes the same, and a test holds the two equal.
"""

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor
from torch.nn.functional import cross_entropy

from models.arrays import Floats, Ints
from models.recommender.customers.minibatches import Schedule, minimise, perceptron
from models.recommender.customers.purchases import FITS, Purchases
from models.recommender.customers.summaries import GroupSums, Whitening, purchase_facts, shrunk_means

MIN_REVIEWS = 30
"""Fewer cannot say even how often a shop's garments run small."""
PRIOR_REVIEWS = 8.0
"""A style's own reviews count half at this many, beside its brand's. So do a brand's beside the shop's."""
NETWORK_REVIEWS = 300
"""With fewer, the chances are the shrunk shares alone, and are the same for every body."""
HIDDEN = 64
SCHEDULE = Schedule(batch=512, passes=4, most_steps=1000, learning_rate=3e-3, weight_decay=0.3)

TYPICAL = np.array([165.0, 92.0, 74.0, 100.0, 0.0])
SCALE = np.array([8.0, 10.0, 10.0, 10.0, 2.0])
REACH = 3.0
"""Height, bust, waist and hips in cm, and cup excess, enter as (x - TYPICAL) / SCALE, clipped to +-REACH."""


def body_terms(bodies: Floats) -> Floats:
    """(bodies, 8): one, the five scaled traits, and half the squares of height and of mean girth."""
    scaled = ((bodies - TYPICAL) / SCALE).clip(-REACH, REACH)
    return np.c_[np.ones(len(bodies)), scaled, scaled[:, 0] ** 2 / 2, scaled[:, 1:4].mean(1) ** 2 / 2]


def chances(weights: Floats, bodies: Floats) -> Floats:
    """(rows, 3) in the order of `FITS`, from (rows, 2, terms) weights and (rows, 5) traits."""
    small, large = np.einsum("rkt,rt->kr", weights, body_terms(bodies))
    return softmax(np.c_[small, np.zeros(len(bodies)), large], axis=1)


def learn_fit_weights(
    reviews: Purchases, brands: Ints, seed: int, device: torch.device, correct: bool = True
) -> Floats:
    """(styles, 2, terms): dotted with `body_terms`, the log odds of small, and of large, against fit.

    reviews: purchases with a `fit`. brands: each style's brand, from 0.
    The constant starts from the style's shares of each answer, shrunk towards its brand's. A perceptron reads
    the style's other reviews, and learns a correction and how the answer depends on the body.
    """
    whitening, terms = Whitening.of(reviews.traits), body_terms(reviews.traits)
    bodies, said = whitening(reviews.traits), np.eye(len(FITS), dtype=np.float32)[reviews.fit]
    by_whom = [(said[:, [answer]] - said[:, answer].mean()) * bodies for answer in (0, 2)]
    facts, ones = np.column_stack([said, *by_whom, purchase_facts(reviews, bodies)]), np.ones(len(reviews))
    of_style = GroupSums(facts, ones, reviews.style, len(brands), device)
    of_brand = GroupSums(said, ones, brands[reviews.style], brands.max() + 1, device)
    # The network's weights apply to whitened terms, since the girths are too alike to learn from as they are.
    to_whitened = _whitening_of_terms(terms)
    whitened, usual = (
        torch.tensor(x, dtype=torch.float32, device=device)
        for x in (terms @ to_whitened, (said.sum(0) + 1) / (len(said) + 3))
    )
    answers = torch.tensor(reviews.fit, dtype=torch.long, device=device)
    network = perceptron(
        2 * facts.shape[1] + 1 + len(FITS), HIDDEN, len(FITS) * terms.shape[1], seed, True
    ).to(device)

    def weights(style: Tensor, brand: Tensor) -> Tensor:
        """(rows, 3, terms), from the sums of a style and of its brand."""
        others = brand - torch.cat([style[:, : len(FITS)], style[:, -1:]], 1)
        log_shares = _shares(style, _shares(others, usual)).log()
        inputs = torch.cat([shrunk_means(style), log_shares - usual.log()], 1)
        found: Tensor = network(inputs).unflatten(1, (len(FITS), -1))
        return found + torch.nn.functional.pad(log_shares[..., None], (0, terms.shape[1] - 1))

    def loss(batch: Tensor) -> Tensor:
        logits = (weights(of_style.without(batch), of_brand.without(batch)) * whitened[batch, None]).sum(2)
        return cross_entropy(logits, answers[batch])

    if correct and len(reviews) >= NETWORK_REVIEWS:
        minimise(loss, network, SCHEDULE.batches(np.arange(len(reviews)), seed), SCHEDULE)
    with torch.no_grad():
        found = weights(of_style.totals, of_brand.totals[torch.tensor(brands, device=device).long()]).numpy(
            force=True
        )
    return (found[:, [0, 2]] - found[:, [1]]) @ to_whitened.T


def _shares(sums: Tensor, prior: Tensor) -> Tensor:
    return (sums[:, : len(FITS)] + PRIOR_REVIEWS * prior) / (sums[:, -1:] + PRIOR_REVIEWS)


def _whitening_of_terms(terms: Floats) -> Floats:
    """(terms, terms): keeps the constant, and gives the other terms zero mean and at most unit covariance."""
    variances, axes = np.linalg.eigh(np.cov(terms[:, 1:].T))
    matrix = np.eye(terms.shape[1])
    matrix[1:, 1:] = axes / np.sqrt(variances.clip(0) + 0.01)
    matrix[0, 1:] = -terms[:, 1:].mean(0) @ matrix[1:, 1:]
    return matrix
