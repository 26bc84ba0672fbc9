"""Ranking metrics. AUC and NDCG take (bodies, garments) arrays, and skip what is not `known`."""

import numpy as np
from scipy.stats import t as student

from models.arrays import Bools, Floats, Ints

NDCG_DEPTH = 10
SWAP_ROUNDS = 8
"""Random pairings of the purchases. With more, the noise that is left is that of the customers."""


def auc_by_body(scores: Floats, suits: Bools, known: Bools) -> Floats:
    """How often a garment that suits outscores one that does not. NaN for a body that lacks either."""
    positives, negatives = suits & known, ~suits & known
    wins = [_wins(row[high], row[low]) for row, high, low in zip(scores, positives, negatives, strict=True)]
    return _ratio(np.array(wins, float), positives.sum(1) * negatives.sum(1))


def _wins(these: Floats, those: Floats) -> float:
    """The pairs in which one of `these` is the higher, with a tie as a half."""
    these, those = np.sort(these), np.sort(those)
    return float(those.searchsorted(these, "left").sum() + those.searchsorted(these, "right").sum()) / 2


def pooled_auc(scores: Floats, suits: Bools, known: Bools) -> float:
    """The paper's measure, over all pairs at once. It also rewards knowing which bodies wear more."""
    return float(auc_by_body(scores.reshape(1, -1), suits.reshape(1, -1), known.reshape(1, -1))[0])


def ndcg_by_body(scores: Floats, suits: Bools, known: Bools) -> Floats:
    """NDCG@10. Ties go by position, so the garments must come shuffled."""
    top = np.argsort(np.where(known, -scores, np.inf), axis=1, kind="stable")[:, :NDCG_DEPTH]
    discounts = 1 / np.log2(np.arange(top.shape[1]) + 2)
    ideal = np.arange(top.shape[1]) < (suits & known).sum(1, keepdims=True)
    return _ratio(np.take_along_axis(suits & known, top, 1) @ discounts, ideal @ discounts)


def swap_accuracies(
    bodies: Floats, garments: Floats, people: Ints, styles: Ints, groups: Ints | None = None
) -> Floats:
    """For each purchase, how often it and another outscore their swap: s(a, A) + s(b, B) > s(a, B) + s(b, A).

    bodies, garments: (purchases, dimensions). The two are of different people and styles, and of one of
    `groups` if those are given. Any score of the body alone or the garment alone cancels, so chance is 0.5.
    A tie counts a half. A purchase that found no partner gets NaN.
    """
    random, count = np.random.default_rng(0), len(people)
    groups = np.zeros(count, int) if groups is None else groups
    hits, pairs = np.zeros(count), np.zeros(count)
    for _ in range(SWAP_ROUNDS):
        order = np.lexsort((random.random(count), groups))
        a, b = order[:-1], order[1:]
        kept = (people[a] != people[b]) & (styles[a] != styles[b]) & (groups[a] == groups[b])
        a, b = a[kept], b[kept]
        leads = np.vecdot(bodies[a] - bodies[b], garments[a] - garments[b])
        for side in (a, b):
            hits[side] += (1 + np.sign(leads.round(9))) / 2
            pairs[side] += 1
    return _ratio(hits, pairs)


def swap_half_interval(accuracies: Floats, confidence: float = 0.95) -> float:
    """Half the interval for their mean. It is a mean over pairs, which doubles the standard error."""
    return 2 * half_interval(accuracies, confidence)


def mean_of_known(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


def half_interval(values: Floats, confidence: float = 0.95) -> float:
    """Half the width of Student's interval for the mean; NaN for fewer than two values."""
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return np.nan
    return float(student.ppf((1 + confidence) / 2, len(known) - 1) * known.std(ddof=1) / np.sqrt(len(known)))


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.full(len(above), np.nan), where=below > 0)
