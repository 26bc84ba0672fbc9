"""Served models from purchases, alone or added to a model from wears and judgements."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.arrays import Floats, Ints
from models.recommender.body_types import centres
from models.recommender.customers.buyers import Buyers
from models.recommender.customers.purchases import Purchases
from models.recommender.customers.rankers import Ranker, SoftmaxRanker, TripletRanker
from models.recommender.customers.summaries import Whitening
from models.recommender.evaluation.metrics import mean_of_known, swap_accuracies, swap_half_interval
from models.recommender.methods import Methods
from models.recommender.network import BodyRange, Model, Network, side_by_side

WEAR_WEIGHTS = (1.0, 0.5, 0.2, 0.05)
"""How much wears and judgements may count beside purchases. Validation customers choose among these."""


@dataclass(frozen=True)
class CustomerMethods:
    """The methods that learn from these purchases of one category."""

    methods: Methods
    purchases: Purchases

    @cached_property
    def whitening(self) -> Whitening:
        return Whitening.of(self.purchases.traits)

    @cached_property
    def buyers(self) -> Buyers:
        return self.buyers_in(self.purchases)

    def buyers_in(self, purchases: Purchases) -> Buyers:
        described = centres(self.methods.features.wear, self.methods.catalogue.garments.style)
        return Buyers(purchases, described, self.whitening, self.methods.device)

    def softmax(self, correct: bool = True) -> SoftmaxRanker:
        return SoftmaxRanker.train(self.buyers, self.whitening, self.methods.settings.seed, correct)

    def triplet(self) -> TripletRanker:
        return TripletRanker.train(self.buyers, self.whitening, self.methods.settings.seed)

    def model(
        self, ranker: Ranker, buyers: Buyers, from_wears: Model | None = None, weight: float = 1.0
    ) -> Model:
        """The ranker's scores, plus `weight` times those of `from_wears`.

        A source that has wears and no purchases is ranked by its wears alone.
        """
        catalogue = self.methods.catalogue
        vectors = ranker.style_vectors(buyers)[catalogue.garments.style]
        network = Network(BodyRange.of(self.purchases.bodies), ranker.layers())
        if from_wears is not None:
            sources = catalogue.garments.source
            bought_from = sources[np.isin(catalogue.garments.style, self.purchases.style)]
            only_worn = np.isin(sources, np.setdiff1d(sources[catalogue.wears.indices], bought_from))[:, None]
            mean, own = from_wears.garments.mean(0), from_wears.network
            vectors = np.c_[
                mean + np.where(only_worn, 1, weight) * (from_wears.garments - mean), vectors * ~only_worn
            ]
            network = Network(
                own.body_range.with_girths_of(network.body_range), side_by_side(own.layers, network.layers)
            )
        return Model(network(catalogue.bodies), vectors, network)

    def wear_weight(self, ranker: Ranker, from_wears: Model | None, held_out: Purchases) -> float:
        """The largest of `WEAR_WEIGHTS` whose swap accuracy is within chance of the best one's."""
        if from_wears is None:
            return 1.0
        styles = self.methods.catalogue.garments.style
        found = [
            swaps(self.model(ranker, self.buyers, from_wears, w), styles, held_out) for w in WEAR_WEIGHTS
        ]
        best = max(found, key=mean_of_known)
        costs = [mean_of_known(best - own) - swap_half_interval(best - own) for own in found]
        return next(weight for weight, cost in zip(WEAR_WEIGHTS, costs, strict=True) if not cost > 0)


def swaps(model: Model, styles: Ints, purchases: Purchases, same_size: bool = False) -> Floats:
    """Each liked purchase's swap accuracy. styles: each garment's style."""
    liked = purchases.take(purchases.liked & (purchases.size >= 0) if same_size else purchases.liked)
    vectors = centres(model.garments, styles)[liked.style]
    groups = liked.size if same_size else None
    return swap_accuracies(
        model.network(liked.bodies, liked.cups), vectors, liked.customer, liked.style, groups
    )
