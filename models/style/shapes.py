"""Shape types: clusters of bodies, found by affinity propagation (section 5)."""

from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import StandardScaler

from models.arrays import Bools, Floats, Ints
from models.numbering import kept_numbers
from models.style.affinity import Clusters, find_clusters
from models.style.features import GIRTHS, NUMERIC_FEATURES

ONE_HOT_DISTANCE = 2.0  # the squared distance between two different one-hot vectors
MIN_MEMBERS = 3  # bodies per type, on average, so that few bodies give fewer types


@dataclass(frozen=True)
class BodyMetric:
    """Squared distance between bodies. `scale` (13,) is each feature's standard deviation, or NaN if 0."""

    scale: Floats

    @classmethod
    def of(cls, features: Floats) -> "BodyMetric":
        spread = np.ma.masked_invalid(features[:, :NUMERIC_FEATURES]).std(axis=0).filled(0)
        return cls(np.where(spread > 1e-9, spread, np.nan))

    def __call__(self, these: Floats, those: Floats) -> Floats:
        """The mean squared difference (n, m) over the features that both bodies have.

        A band or cup that only `those` lack counts as different. Otherwise a body that states
        neither would be near to everyone, and such bodies would become all the exemplars.
        """
        total = np.zeros((len(these), len(those)))
        shared = np.zeros_like(total)
        for feature in range(these.shape[1]):
            mine, theirs = these[:, feature, None], those[:, feature]
            if feature < NUMERIC_FEATURES:
                term = ((mine - theirs) / self.scale[feature]) ** 2
            else:
                term = np.where(np.isnan(mine), np.nan, ONE_HOT_DISTANCE * (mine != theirs))
            known = ~np.isnan(term)
            np.add(total, term, out=total, where=known)
            shared += known
        return total / np.maximum(shared, 1)


def find_shape_types(features: Floats, about: int, seed: int) -> tuple[Clusters, BodyMetric]:
    """Group bodies by affinity propagation, from the smallest girths to the largest.

    Any body belongs to the type of the exemplar that is nearest by the metric.
    """
    metric = BodyMetric.of(features)
    about = min(about, max(2, len(features) // MIN_MEMBERS))
    found = find_clusters(features, metric, seed=seed, target=about)
    order = np.argsort(features[found.exemplars, GIRTHS].sum(axis=1), kind="stable")
    return Clusters(found.exemplars[order], np.argsort(order)[found.labels], found.converged), metric


@dataclass(frozen=True)
class ShapeTypes:
    """The shape types of n bodies. The K types are in the order of their numbers."""

    numbers: Ints  # (n,): each body's type
    is_exemplar: Bools  # (n,)
    distances: Floats  # (n,): to the type's exemplar, in standard deviations
    exemplars: Floats  # (K, 13): the exemplars' numeric features
    scale: Floats  # (13,): each numeric feature's standard deviation
    converged: bool


def fit_shape_types(features: Floats, earlier: Ints, about: int, seed: int) -> ShapeTypes:
    """Find the types, numbered so that most bodies keep their `earlier` number (0 for a new body)."""
    clusters, metric = find_shape_types(features, about, seed)
    numbers, exemplars = kept_numbers(clusters.labels, earlier), features[clusters.exemplars]
    is_exemplar = np.isin(np.arange(len(features)), clusters.exemplars)
    distances = np.sqrt(metric(features, exemplars).min(axis=1))
    ordered = exemplars[np.argsort(numbers), :NUMERIC_FEATURES]
    return ShapeTypes(
        numbers[clusters.labels], is_exemplar, distances, ordered, metric.scale, clusters.converged
    )


def encode(features: Floats, train: Ints) -> Floats:
    """Inputs for a network: standardised numbers, then one-hot band and cup; unknown is zero.

    Means, spreads and the sizes that get a column come from the `train` rows alone.
    """
    numbers = features[:, :NUMERIC_FEATURES]
    numbers = numbers[:, ~np.isnan(numbers[train]).all(axis=0)]
    columns = [np.nan_to_num(StandardScaler().fit(numbers[train]).transform(numbers))]
    for size in features[:, NUMERIC_FEATURES:].T:
        seen = np.unique(size[train])
        columns.append(size[:, None] == seen[~np.isnan(seen)])
    return np.hstack(columns, dtype=np.float32)
