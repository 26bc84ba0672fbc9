"""Attributes mined from descriptions: ViBE's frequent words, and readable phrases to explain with."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from models.arrays import Floats, Ints
from models.recommender.attribute_names import ATTRIBUTES

DRESS_WORDS, OTHER_WORDS = 64, 100
"""The paper's vocabularies for dresses and tops."""
MIN_STYLES = 3
"""A phrase on fewer styles names those styles, and explains nothing."""

_PATTERNS = {name: re.compile(rf"(?<![\w/])(?:{pattern})\b") for name, pattern in ATTRIBUTES.items()}
# What a garment lacks, is shown with or has little of: "no pockets", "pair it with a skirt", "7% silk".
_ABSENT = re.compile(
    r"\b(?:no|non|not|without) \w+(?: \w+)?|\b(?:(?:pair|team)\w*|wear|layer|style it) .*|\b[1-4]?\d ?% \w+"
)
_ANY = re.compile(rf"(?<![\w/])(?:{'|'.join(ATTRIBUTES.values())})\b")
# A line of measurements, such as "shoulder to front hem approx 65cm", says where the tape ran.
_MEASURED = re.compile(r'\d ?(?:cm\b|inch|")')
# The end of a line or a sentence, but not the point in "approx. 71cm" or "34.5".
_CLAUSES = re.compile(r"\n|[.!;](?! ?\d)")


def frequent_words(texts: Sequence[str], category: str) -> Floats:
    """(garments, words): whether each description holds each of the most frequent words."""
    holds = _holds(texts, _words)[1]
    count = DRESS_WORDS if category == "dress" else OTHER_WORDS
    return holds[:, np.argsort(-holds.sum(0), kind="stable")[:count]].toarray().astype(np.float32)


def frequent_phrases(texts: Sequence[str], styles: Ints) -> tuple[list[str], sparse.csr_array]:
    """The attributes that several styles have, and (garments, phrases): whether each text holds each."""
    phrases, holds = _holds(texts, phrases_in)
    frequency = holds[np.unique(styles, return_index=True)[1]].sum(0)
    kept = np.argsort(-frequency, kind="stable")[: (frequency >= MIN_STYLES).sum()]
    return [phrases[at] for at in kept], holds[:, kept]


def phrases_in(text: str) -> list[str]:
    """The attributes that a name or a description mentions, such as `v neck` and `3/4 sleeves`."""
    words = re.sub(r"[ \t\-–]+", " ", text.lower()).replace("three quarter", "3/4").replace("¾", "3/4")
    return [name for phrase in _CLAUSES.split(words) for name in _phrases_in_clause(phrase)]


@lru_cache(maxsize=2**16)
def _phrases_in_clause(clause: str) -> tuple[str, ...]:
    """Shops repeat their clauses, such as "round neck", so most are read from the cache."""
    words = "" if _MEASURED.search(clause) else _ABSENT.sub(".", clause)
    if not _ANY.search(words):
        return ()
    found = {name: match.span() for name, pattern in _PATTERNS.items() if (match := pattern.search(words))}
    # "pleated skirt" is not also "pleats", but "long bell sleeves" is both kinds of sleeve.
    return tuple(
        name
        for name, (start, end) in found.items()
        if not any(first <= start and end < last for first, last in found.values())
    )


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\d/\d|[^\W\d_]+", text.lower()) if word not in ENGLISH_STOP_WORDS]


def _holds(texts: Sequence[str], terms: Callable[[str], list[str]]) -> tuple[list[str], sparse.csr_array]:
    if not any(map(terms, texts)):
        return [], sparse.csr_array((len(texts), 0))
    vectorizer = CountVectorizer(analyzer=terms, binary=True)
    holds = sparse.csr_array(vectorizer.fit_transform(texts))
    return vectorizer.get_feature_names_out().tolist(), holds
