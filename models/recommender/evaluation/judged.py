"""Scoring the methods on pairs that people judged: which of two garments suits a body more."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from models.arrays import Bools, Floats, Ints
from models.recommender.catalogue import Catalogue, Split
from models.recommender.evaluation.scenarios import Metric
from models.recommender.methods import Methods
from models.recommender.network import Vectors

MOST_HELD_OUT = 1 / 3
"""Of the wearers at a time. The release's 14 subjects are within it, and so are held out together."""
MAX_FOLDS = 14
"""Up to this many subjects, each is left out by herself."""

Form = tuple[str, str | None]
"""The `scenario` and `subset` under which a judged pair is reported."""


def evaluate_judged(methods: Methods, forms: Sequence[Form], runs: int) -> list[Metric]:
    """Accuracy averaged over subjects, with its interval over them. `forms` has an item for each pair."""
    subjects = methods.catalogue.pairs[:, 0]
    rows = []
    for (method, split), hits in (_catalogue_only(methods, runs) | _from_other_subjects(methods)).items():
        for scenario, subset in dict.fromkeys(forms):
            own = np.array([form == (scenario, subset) for form in forms]) & ~np.isnan(hits)
            which = np.unique(subjects[own], return_inverse=True)[1]
            by_subject = np.bincount(which, hits[own]) / np.bincount(which)
            rows.append(Metric(method, scenario, split, "accuracy", subset, None, 0).mean_of(by_subject))
    return [row for row in rows if not np.isnan(row.value)]


def _catalogue_only(methods: Methods, runs: int) -> dict[tuple[str, str], Floats]:
    """The paper's protocol: no judgement is trained on, and nor are the subjects' wears."""
    catalogue = methods.catalogue
    subjects = np.unique(catalogue.pairs[:, 0])
    share = (catalogue.types[subjects] >= 0).sum() / (catalogue.types >= 0).sum()
    folds = list(_folds(catalogue, max(1, int(np.ceil(share / MOST_HELD_OUT))))) * runs
    hits: dict[tuple[str, str], Floats] = {}
    for method, models in methods.unjudged().all([split for split, _ in folds]):
        hits[method, "catalogue_only"] = total = np.zeros(len(catalogue.pairs))
        for (_, tested), model in zip(folds, models, strict=True):
            total[tested] += _hits(model, catalogue.pairs[tested]) / runs
    return hits


def _from_other_subjects(methods: Methods) -> dict[tuple[str, str], Floats]:
    """Trains on other subjects' judgements. The paper does not, so its figure is not comparable."""
    catalogue = methods.catalogue
    styles = catalogue.garments.style[catalogue.pairs[:, 1:]]
    judged_only = replace(methods, settings=methods.settings.model_copy(update={"judgement_weight": 1.0}))
    hits: dict[tuple[str, str], Floats] = defaultdict(lambda: np.full(len(styles), np.nan))
    for split, tested in _folds(catalogue, MAX_FOLDS):
        shared = np.isin(styles, styles[tested]).sum(1) > 0
        for protocol, trained in (("other_subjects", ~tested), ("other_subjects_and_garments", ~shared)):
            if not trained.any():
                continue
            for name, method in (("dressform", methods), ("dressform_from_judgements", judged_only)):
                (model,) = method.on_pairs(trained).dressform([split])
                hits[name, protocol][tested] = _hits(model, catalogue.pairs[tested])
    return hits


def _folds(catalogue: Catalogue, count: int) -> Iterator[tuple[Split, Bools]]:
    """For each group of subjects, a split without them, and which pairs are theirs."""
    subjects = np.unique(catalogue.pairs[:, 0])
    subjects = subjects[np.argsort(catalogue.types[subjects], kind="stable")]
    for fold in range(min(count, len(subjects))):
        held_out = np.isin(np.arange(len(catalogue.bodies)), subjects[fold::count])
        split = replace(catalogue.whole, bodies=catalogue.whole.bodies & ~held_out)
        yield split, held_out[catalogue.pairs[:, 0]]


def _hits(model: Vectors, pairs: Ints) -> Floats:
    """1 where the better garment scores higher, and a half for a tie."""
    body, better, worse = pairs.T
    leads = (model.bodies[body] * (model.garments[better] - model.garments[worse])).sum(1)
    return (1 + np.sign(leads.round(9))) / 2
