"""Customers' purchases as arrays, and the ways in which customers are held out."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from models.arrays import Bools, Floats, Ints
from models.recommender.network import cup_excess
from models.recommender.settings import MIN_STYLES

FITS = ("small", "fit", "large")
"""What a customer may say of how a garment runs. `Purchases.fit` indexes these."""
LIKED_RATING, DISLIKED_RATING = 4, 2
"""Stars out of five: at least the first is liked, and at most the second is disliked."""
LUKEWARM_WEIGHT, DISLIKED_WEIGHT = 0.5, 0.1
"""How much a purchase counts beside a liked one. She still chose the garment, which is weak evidence."""
MIN_CUSTOMERS = 50
"""With fewer, the ten customers who are held out cannot tell any model from chance."""
HELD_OUT, MAX_HELD_OUT = 0.2, 10_000
"""The share and the number of customers held out. That many give swap accuracy to within 0.01."""


@dataclass(frozen=True)
class Purchases:
    """Each array has one row for each customer and style that she bought."""

    customer: Ints
    style: Ints
    """As in `Garments.style`."""
    bodies: Floats
    """(purchases, 4): her height, bust, waist and hips in cm."""
    cups: Floats
    """Her bra's cup in inches, with 1 for A; NaN if unknown."""
    size: Ints
    """A code for the shop and its label of the size taken; -1 if unknown."""
    fit: Ints
    """An index into `FITS`; -1 if she did not say."""
    rating: Floats
    """From 1 to 5; NaN if she gave none."""
    returned: Bools
    day: Floats
    """Days since 1970; NaN if undated."""
    context: Floats
    """(purchases, facts): whatever else describes the customer or the purchase; NaN if unknown."""

    def __len__(self) -> int:
        return len(self.customer)

    @classmethod
    def none(cls) -> "Purchases":
        ints, floats, rows = np.zeros(0, int), np.zeros(0), np.zeros((0, 4))
        return cls(ints, ints, rows, floats, ints, ints, floats, ints > 0, floats, rows)

    def take(self, rows: Bools | Ints) -> "Purchases":
        return Purchases(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def traits(self) -> Floats:
        """(purchases, 5): the customer as a served network's `TRAITS` describe her."""
        return np.c_[self.bodies, cup_excess(self.bodies, self.cups)]

    @cached_property
    def liked(self) -> Bools:
        """She kept it, and said nothing against it. So a shop with no reviews learns from kept purchases."""
        return ~self.returned & np.isin(self.fit, (-1, FITS.index("fit"))) & ~(self.rating < LIKED_RATING)

    @cached_property
    def weights(self) -> Floats:
        disliked = self.returned | (self.rating <= DISLIKED_RATING)
        return np.select([self.liked, disliked], [1.0, DISLIKED_WEIGHT], LUKEWARM_WEIGHT)

    @cached_property
    def counts(self) -> tuple[int, int]:
        """The numbers of customers, and of styles, with a liked purchase."""
        return len(np.unique(self.customer[self.liked])), len(np.unique(self.style[self.liked]))

    @property
    def enough(self) -> bool:
        return self.counts[0] >= MIN_CUSTOMERS and self.counts[1] >= MIN_STYLES

    def split_by_customer(self, seed: int) -> tuple["Purchases", "Purchases"]:
        """The purchases to train on, and those of the customers who are held out."""
        customers = np.random.default_rng(seed).permutation(np.unique(self.customer))
        held_out = np.isin(self.customer, customers[: min(round(HELD_OUT * len(customers)), MAX_HELD_OUT)])
        return self.take(~held_out), self.take(held_out)

    def split_by_time(self) -> tuple["Purchases", "Purchases"]:
        """The earlier purchases, and those by new customers in the latest fifth. Neither has undated ones."""
        days = self.day[~np.isnan(self.day)]
        cut = np.quantile(days, 1 - HELD_OUT) if len(days) else np.nan
        earlier = self.take(self.day <= cut)
        return earlier, self.take((self.day > cut) & ~np.isin(self.customer, earlier.customer))

    def split_by_customer_and_style(self, seed: int) -> tuple["Purchases", "Purchases"]:
        """As `split_by_customer`, but the held-out purchases are of styles that have no buyer in training."""
        styles = np.random.default_rng(seed).permutation(np.unique(self.style))
        unseen = styles[: round(HELD_OUT * len(styles))]
        training, test = self.split_by_customer(seed)
        return training.take(~np.isin(training.style, unseen)), test.take(np.isin(test.style, unseen))
