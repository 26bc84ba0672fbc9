import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from assets.style.inputs import measured_bodies
from benchmarks.style_data import BUILDS, generate_bodies
from models.style.classifiers import compare_classifiers
from models.style.features import GIRTHS, body_features
from models.style.labels import LABELS, UNKNOWN, ratio_labels, read_label, type_names
from models.style.shapes import encode, find_shape_types


@pytest.fixture(scope="module")
def features():
    return measured_bodies(generate_bodies(210))[1]


def test_a_body_has_the_papers_fifteen_features():
    found = body_features(np.array([[160.0, 90, 72, 100, 64, 34, 3]]))[0]

    shape_index = 0.72 / (25 ** (2 / 3) * 1.6**0.5)
    assert found == pytest.approx(
        [160, 90, 72, 100, 64, 0.9, 0.72, 1.25, -10, -28, 18, 25, shape_index, 34, 3]
    )


def test_band_and_cup_are_one_hot_with_columns_from_the_training_rows_alone():
    stated = np.array(
        [[160, 90, 70, 98, np.nan, band, cup] for band, cup in [(32, 1), (34, 1), (36, np.nan)]]
    )

    encoded = encode(body_features(stated), np.array([0, 1]))

    assert encoded.shape == (3, 10 + 2 + 1)
    assert encoded[:, 10:].tolist() == [[1, 0, 1], [0, 1, 1], [0, 0, 0]]


def test_shape_types_find_the_builds_although_some_features_are_missing(features):
    clusters, _ = find_shape_types(features, 7, seed=0)

    assert adjusted_rand_score(np.arange(len(features)) % len(BUILDS), clusters.labels) > 0.95
    assert not np.isnan(features[clusters.exemplars]).any()
    assert np.all(np.diff(features[clusters.exemplars, GIRTHS].sum(axis=1)) > 0)


def test_few_bodies_get_few_types(features):
    assert len(find_shape_types(features[:9], 7, seed=0)[0].exemplars) <= 3


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Hourglass", "hourglass"),
        ("bottom hourglass", "hourglass"),
        ("Banana", "rectangle"),
        ("Pear (explanation)", "triangle"),
        ("spoon", "triangle"),
        ("Inverted_Triangle", "inverted triangle"),
        ("apple", "round"),
        ("a rectangle", "rectangle"),
        ("A-shape", "triangle"),
        ("V", "inverted triangle"),
    ],
)
def test_shape_words_map_to_the_papers_labels(text, label):
    assert LABELS[read_label(text)] == label


@pytest.mark.parametrize("text", [None, "", "slim", "n/a", "a bit tall"])
def test_other_words_are_no_label(text):
    assert read_label(text) == UNKNOWN


def test_ratio_rules_name_the_five_shapes():
    girths = np.array([(106, 84, 94), (98, 70, 102), (86, 74, 109), (114, 104, 113), (84, 70, 87)])

    assert [LABELS[label] for label in ratio_labels(*girths.T)] == list(LABELS)


def test_types_with_the_same_words_are_told_apart_by_number():
    medians = np.array([[178, 84, 60, 88], [176, 86, 62, 90], [np.nan, 114, 104, 113]])

    names = type_names(np.array([1, 4, 5]), np.full(3, UNKNOWN), medians)

    assert names == ["tall slim hourglass 1", "tall slim hourglass 4", "full round"]


def test_a_type_is_named_after_most_of_its_members_though_its_median_is_another_shape():
    median = np.array([[165, 90, 76, 98]])  # a triangle by the ratio rules
    labels = np.array([LABELS.index("rectangle")] * 33 + [LABELS.index("triangle")] * 4)

    assert type_names(np.ones(37, int), labels, median) == ["mid-size rectangle"]


def test_learned_classifiers_pick_up_labels_that_the_rules_do_not_know(features):
    tall = (features[:, 0] > 165).astype(int)

    accuracy = compare_classifiers(features, tall, np.full(len(tall), 4), seed=0)

    means = {method: np.mean(folds) for method, folds in accuracy.items()}
    assert {len(folds) for folds in accuracy.values()} == {5}
    assert min(means["densenet"], means["gradient_boosting"]) > 0.9
    assert max(means["ffit"], means["ratio_rules"], means["majority"]) < 0.65


def test_no_classifier_learns_random_labels_from_bodies_listed_twice(features):
    labels = np.random.default_rng(0).integers(2, size=100)

    accuracy = compare_classifiers(np.tile(features[:100], (2, 1)), np.tile(labels, 2), np.zeros(200, int), 0)

    assert max(np.mean(folds) for folds in accuracy.values()) < 0.65
