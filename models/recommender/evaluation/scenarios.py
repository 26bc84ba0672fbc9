"""The paper's three scenarios, and the metrics that are reported beside its pooled AUC."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.arrays import Bools, Floats, Ints, sample_indices
from models.recommender.catalogue import Catalogue, Split
from models.recommender.evaluation.metrics import (
    auc_by_body,
    half_interval,
    mean_of_known,
    ndcg_by_body,
    pooled_auc,
    swap_accuracies,
)
from models.recommender.evaluation.splits import Unit, random_split
from models.recommender.methods import Methods
from models.recommender.network import Vectors
from models.recommender.settings import EvaluationSettings

SCENARIOS = {"unseen_garment": (True, False), "unseen_person": (False, True), "unseen_both": (False, False)}
"""Whether the bodies, and the garments, that are scored were seen in training."""
HEADLINE = "unseen_both"
SPECIFIC_SHARES = (0.75, 0.5, 0.25)
MAX_BODIES, MAX_GARMENTS = 200, 4000
"""A larger test set is sampled, which adds less noise than the choice of split does."""


@dataclass(frozen=True)
class Metric:
    """A row of the `evaluation` table."""

    method: str
    scenario: str
    split: str
    metric: str
    subset: str | None
    run: int | None
    value: float
    low: float | None = None
    high: float | None = None

    def mean_of(self, values: Floats, interval: Callable[[Floats], float] = half_interval) -> "Metric":
        """The mean of `values`, which are shares, with its 95% interval."""
        mean, half = mean_of_known(values), interval(values)
        low, high = (None, None) if np.isnan(half) else (max(mean - half, 0.0), min(mean + half, 1.0))
        return replace(self, run=None, value=mean, low=low, high=high)


@dataclass(frozen=True)
class HeldOut:
    """The bodies and garments of one scenario, and their labels from every wear."""

    bodies: Ints
    garments: Ints
    suits: Bools
    known: Bools

    @classmethod
    def of(cls, catalogue: Catalogue, split: Split, scenario: str = HEADLINE) -> "HeldOut":
        seen_bodies, seen_garments = SCENARIOS[scenario]
        labels = catalogue.labels
        bodies = sample_indices((split.bodies == seen_bodies) & (catalogue.types >= 0), MAX_BODIES)
        garments = sample_indices((split.garments == seen_garments) & labels.known.any(0), MAX_GARMENTS)
        cells = np.ix_(catalogue.types[bodies], garments)
        return cls(bodies, garments, labels.suits[cells], labels.known[cells])

    def scores(self, model: Vectors) -> Floats:
        return model.bodies[self.bodies] @ model.garments[self.garments].T

    def auc(self, model: Vectors) -> float:
        return mean_of_known(auc_by_body(self.scores(model), self.suits, self.known))


def evaluate(
    methods: Methods, settings: EvaluationSettings, type_names: Sequence[str], advance: Callable[[int], None]
) -> list[Metric]:
    """Every method in every scenario and split, run by run. `advance(1)` is called after each method."""
    catalogue = methods.catalogue
    units: tuple[Unit, ...] = ("style", "colourway")
    runs = [(unit, run) for unit in units for run in range(settings.runs)]
    splits = [random_split(catalogue, unit, settings.seed, run) for unit, run in runs]
    tests = [{name: HeldOut.of(catalogue, split, name) for name in SCENARIOS} for split in splits]
    rows = []
    ablations = methods.ablated(splits[: settings.runs]) if settings.ablations else ()
    for trained, scenarios in ((methods.all(splits), list(SCENARIOS)), (ablations, [HEADLINE])):
        for method, models in trained:
            for (unit, run), model, own in zip(runs, models, tests, strict=False):
                rows += [
                    Metric(method, scenario, unit, metric, subset, run, value)
                    for scenario in scenarios
                    for metric, subset, value in _metrics(catalogue, own, model, scenario, type_names)
                ]
            advance(1)
    return with_means(rows)


def with_means(rows: Iterable[Metric]) -> list[Metric]:
    """The rows that are not NaN, followed by the mean of each metric over the runs."""
    measured = [row for row in rows if not np.isnan(row.value)]
    kinds = defaultdict(list)
    for row in measured:
        kinds[replace(row, run=None, value=0)].append(row.value)
    return measured + [kind.mean_of(np.array(values)) for kind, values in kinds.items()]


def _metrics(
    catalogue: Catalogue, tests: dict[str, HeldOut], model: Vectors, scenario: str, type_names: Sequence[str]
) -> Iterator[tuple[str, str | None, float]]:
    if not (test := tests[scenario]).suits.size:
        return
    scores, suits, known = test.scores(model), test.suits, test.known
    by_body = auc_by_body(scores, suits, known)
    yield "per_body_auc", None, mean_of_known(by_body)
    yield "pooled_auc", None, pooled_auc(scores, suits, known)
    yield "ndcg_at_10", None, mean_of_known(ndcg_by_body(scores, suits, known))
    people, worn = catalogue.wears[test.bodies][:, test.garments].nonzero()
    people, worn = test.bodies[people], test.garments[worn]
    swaps = swap_accuracies(
        model.bodies[people], model.garments[worn], people, catalogue.garments.style[worn]
    )
    yield "swap_accuracy", None, mean_of_known(swaps)
    if scenario != HEADLINE:
        return
    for kind, name in enumerate(type_names):
        yield "per_body_auc", name, mean_of_known(by_body[catalogue.types[test.bodies] == kind])
    versatility = catalogue.labels.suits[:, test.garments].sum(0)
    ranks = np.argsort(np.argsort(versatility, kind="stable"))
    for share in SPECIFIC_SHARES:
        specific, subset = known & (ranks < share * len(ranks)), f"most specific {share:.0%}"
        yield "per_body_auc", subset, mean_of_known(auc_by_body(scores, suits, specific))
        yield "pooled_auc", subset, pooled_auc(scores, suits, specific)
