"""The paper's five body shape labels: read from a profile's words, or computed from girths in cm."""

import re

import numpy as np

from models.arrays import Bools, Floats, Ints

LABELS = ("inverted triangle", "hourglass", "triangle", "round", "rectangle")
INVERTED, HOURGLASS, TRIANGLE, ROUND, RECTANGLE = range(len(LABELS))
UNKNOWN = -1

# Each label's synonyms, such as "pear" for triangle. "Inverted triangle" must be tried before "triangle".
_WORDS = (
    r"inverted|strawberry|cone|^v$",
    r"hour\W?glass|^x$",
    r"triang|pear|spoon|^a$",
    r"round|apple|oval|circle|diamond|^o$",
    r"rectang|banana|straight|ruler|column|^h$",
)

ROUND_WAIST = 0.9  # a round waist is at least this share of both bust and hips
DEFINED_WAIST = 0.75  # an hourglass waist is at most this share of both, as online calculators have it
BALANCED = 1.05  # bust and hips within this ratio of each other count as equal

PETITE_CM, TALL_CM = 161, 173  # about where shops' petite and tall ranges begin
SIZES = ("slim", "mid-size", "full")
SIZE_LIMITS_CM = (92, 106)  # the mean of bust and hips, at about UK sizes 10 and 16


def read_label(text: str | None) -> int:
    """The index in LABELS of the shape that a text such as `Pear-shaped` names, or UNKNOWN."""
    words = re.sub(r"[-_]|shaped?|\bline", " ", (text or "").lower()).strip()
    return next((label for label, pattern in enumerate(_WORDS) if re.search(pattern, words)), UNKNOWN)


def is_round(bust: Floats, waist: Floats, hips: Floats) -> Bools:
    return waist >= ROUND_WAIST * np.maximum(bust, hips)


def ratio_labels(bust: Floats, waist: Floats, hips: Floats) -> Ints:
    """The ratio rules of the usual online calculators; the first that matches wins."""
    rules = {
        ROUND: is_round(bust, waist, hips),
        HOURGLASS: waist <= DEFINED_WAIST * np.minimum(bust, hips),
        TRIANGLE: hips > BALANCED * bust,
        INVERTED: bust > BALANCED * hips,
    }
    return np.select(list(rules.values()), list(rules), RECTANGLE)


def type_names(members: Ints, labels: Ints, medians: Floats) -> list[str]:
    """Names such as `tall slim hourglass`, in the order of the types' numbers.

    members, labels: (n,), each body's type and its index in LABELS, or UNKNOWN. The commonest label names a
    type. medians: (K, 4), each type's height, bust, waist and hips. Types with one name get their number too.
    """
    numbers, (height, *girths) = np.unique(members), medians.T
    counts = np.array(
        [np.bincount(labels[(members == n) & (labels != UNKNOWN)], minlength=len(LABELS)) for n in numbers]
    )
    shapes = np.where(counts.any(axis=1), counts.argmax(axis=1), ratio_labels(*girths))
    stature = np.select([height < PETITE_CM, height >= TALL_CM], ["petite ", "tall "], "")
    size = np.array(SIZES)[np.searchsorted(SIZE_LIMITS_CM, (girths[0] + girths[2]) / 2)]
    words = zip(stature, size, np.array(LABELS)[shapes], strict=True)
    names = [f"{tall}{full} {label}" for tall, full, label in words]
    return [name if names.count(name) == 1 else f"{name} {n}" for name, n in zip(names, numbers, strict=True)]
