"""One category's bodies, garments, wears, judgements and purchases, as arrays."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from models.arrays import Bools, Floats, Ints
from models.recommender.customers.purchases import MIN_CUSTOMERS, Purchases
from models.recommender.garments import Garments
from models.recommender.settings import MIN_STYLES, MIN_WEARERS


@dataclass(frozen=True)
class Shortfall:
    """What training needs and what there is, as phrases."""

    need: str
    found: str


@dataclass(frozen=True)
class Split:
    """Masks of the bodies and the garments that are in the training set."""

    bodies: Bools
    garments: Bools


@dataclass(frozen=True)
class Labels:
    """Which garments suit which body types. Each array is (types, garments)."""

    wearers: Ints
    known: Bools
    """True if the garment was worn and the type wears others of its source. Only then is it a negative."""

    @cached_property
    def suits(self) -> Bools:
        return self.wearers > 0


def indicator(groups: Ints, count: int | None = None) -> sparse.csr_array:
    """(groups, members): 1 where a member is in a group. A member of group -1 is in none."""
    members = np.flatnonzero(groups >= 0)
    shape = (groups.max(initial=-1) + 1 if count is None else count, len(groups))
    return sparse.csr_array((np.ones(len(members), np.float32), (groups[members], members)), shape=shape)


def propagate(wears: sparse.csr_array, types: Ints, sources: Ints) -> Labels:
    """ViBE's labels (section 3.2): a garment suits every body of a type that wore it."""
    wearers = (indicator(types) @ wears).toarray().astype(np.int32)
    models_for = wearers @ indicator(sources).T > 0
    return Labels(wearers, models_for[:, sources] & wearers.any(0))


@dataclass(frozen=True)
class Catalogue:
    bodies: Floats
    """(bodies, 14): height, bust, waist and hips in cm, then ten betas less those typical of these."""
    types: Ints
    """Each body's type, from 0; -1 for a body that appears in judgements but wore nothing."""
    typical_betas: Floats
    """(5, 10): the regression of the betas on [height, bust, waist, hips, 1]."""
    garments: Garments
    wears: sparse.csr_array
    """(bodies, garments): 1 where she wore it."""
    pairs: Ints
    """(judged pairs, 3): a body, the garment that suits her more, and the one that suits her less."""
    purchases: Purchases = field(default_factory=Purchases.none)
    """They carry their customers' bodies, which are not among `bodies`."""

    @property
    def whole(self) -> Split:
        return Split(self.types >= 0, np.ones(len(self.garments), bool))

    @cached_property
    def labels(self) -> Labels:
        """The labels from all wears, which held-out predictions are scored against."""
        return self.labels_in(self.whole)

    def wears_in(self, split: Split) -> sparse.csr_array:
        return sparse.csr_array(self.wears.multiply(split.bodies[:, None]).multiply(split.garments))

    def labels_in(self, split: Split) -> Labels:
        return propagate(self.wears_in(split), self.types, self.garments.source)

    def pairs_in(self, split: Split) -> Ints:
        body, better, worse = self.pairs.T
        seen = split.bodies | (self.types < 0)
        return self.pairs[seen[body] & split.garments[better] & split.garments[worse]]

    def missing_wears(self) -> Shortfall | None:
        """What the category lacks to learn from wears; None if it has enough."""
        wearers = int((self.types >= 0).sum())
        styles = len(np.unique(self.garments.style[self.wears.indices]))
        if wearers < MIN_WEARERS or styles < MIN_STYLES:
            need = f"wears of at least {MIN_STYLES} styles by at least {MIN_WEARERS} people with measurements"
            return Shortfall(need, f"{styles} worn by {wearers}")
        if not (self.labels.known & ~self.labels.suits).any():
            return Shortfall(
                "styles that some body types wear and others do not", "all are worn by every type"
            )
        return None

    def missing_data(self) -> Shortfall | None:
        """What the category lacks to learn from either wears or purchases; None if it has enough."""
        wears = self.missing_wears()
        if not wears or self.purchases.enough:
            return None
        if not len(self.purchases):
            return wears
        need = (
            f"kept or liked purchases of at least {MIN_STYLES} styles by at least {MIN_CUSTOMERS} customers "
            "with a weight, bra size, usual size or girth"
        )
        found = "{1} bought by {0}".format(*self.purchases.counts)
        if self.wears.nnz:
            return Shortfall(f"{wears.need}, or {need}", f"{wears.found}, and {found}")
        return Shortfall(need, found)
