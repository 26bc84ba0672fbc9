"""Attributes mined from descriptions: ViBE's frequent words, and readable phrases to explain with."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from models.arrays import Floats, Ints

DRESS_WORDS, OTHER_WORDS = 64, 100
"""The paper's vocabularies for dresses and tops."""
PHRASES = 120
MIN_STYLES = 3
"""A phrase on fewer styles names those styles, and explains nothing."""

# A phrase is a part of a garment with the word before it. Each part has one spelling.
_PARTS = {
    "neck": "neck(?:line)?",
    "sleeves": "sleeve[sd]?",
    "waist": "waist(?:line|ed)?",
    "hem": "hem(?:line)?s?",
    "pockets": "pockets?",
    "splits": "sp?lits?",
    "cuffs": "cuffs?",
    "straps": "straps?",
    "shoulder": "shoulders?",
    "pleats": "pleats?",
    "fit": "fit(?:ting)?",
    "leg": "legs?",
    "belt": "belt",
    **{part: part for part in ("skirt", "length", "cut", "collar", "bodice", "rise", "yoke", "waistband")},
}
# These say enough by themselves.
_FEATURES = {
    "a line": "a line",
    "empire waist": "empire(?: line| waist(?:line)?)?",
    "off shoulder": "off (?:the )?shoulders?",
    "fit and flare": "fit (?:and|n) flare",
    "no stretch": "(?:no|non|without) stretch",
    "stretch": "stretchy?",
    "unlined": "unlined|not lined",
    "striped": "stripe[sd]?",
    "spotted": "spot(?:s|ted)?|polka dots?",
    "ruffles": "ruffle[sd]?|frill(?:s|ed)?",
    "embroidery": "embroider(?:y|ed)",
    "ruching": "ruch(?:ed|ing)",
    "draped": "drap(?:ed|ing)",
    "button front": "button (?:down|up|through|front)",
    "open back": "open back|backless",
    "longer back": "longer back|longer at (?:the )?back|high? low?",
    **{
        word: word
        for word in [
            "sleeveless",
            "strapless",
            "halter",
            "keyhole",
            "wrap",
            "shift",
            "swing",
            "tunic",
            "maxi",
            "midi",
            "mini",
            "bodycon",
            "peplum",
            "tiered",
            "cropped",
            "oversized",
            "asymmetric",
            "lined",
            "sheer",
            "lace",
            "floral",
            "gingham",
            "knit",
            "jersey",
            "linen",
            "denim",
            "silk",
        ]
    },
}
_FILLERS = """approx cm size dress garment style fabric detail details features featuring centre total bust
sleeve sleeves neck neckline bodice contrast matching stretch lined great feature"""
_SAME_MODIFIER = {
    "ruffled": "ruffle",
    "dropped": "drop",
    "elasticated": "elastic",
    "oversize": "oversized",
    "scooped": "scoop",
    "rounded": "round",
    "asymmetrical": "asymmetric",
}
# After these, the part is another's: "full length zip", "short cut out sleeves".
_CONTINUED = "to|from|(?<=cut )(?:outs?|off|on)|(?<=length )(?:button|zip|fasten|concealed|sleeve)\\w*"
_NOT_MODIFIERS = ENGLISH_STOP_WORDS - {"full", "side", "front", "back", "thin"} | set(_FILLERS.split())
_PHRASE = re.compile(
    rf"(?<![\w/])(?:(?P<modifier>[a-z]+|3/4|7/8)(?: (?:shaped?|style|length(?= sleeve)))? "
    rf"(?P<part>{'|'.join(_PARTS.values())})(?! (?:{_CONTINUED})\b)|"
    rf"(?P<feature>{'|'.join(_FEATURES.values())}))\b"
)
_FEATURE = re.compile(rf"\b(?:{'|'.join(_FEATURES.values())})\b")
_NEGATED = re.compile(r"\b(?:no|not|without) (?!stretch|lined)\w+(?: \w+)?")


def frequent_words(texts: Sequence[str], category: str) -> Floats:
    """(garments, words): whether each description holds each of the most frequent words."""
    holds = _holds(texts, _words)[1]
    count = DRESS_WORDS if category == "dress" else OTHER_WORDS
    return holds[:, np.argsort(-holds.sum(0), kind="stable")[:count]].toarray().astype(np.float32)


def frequent_phrases(texts: Sequence[str], styles: Ints) -> tuple[list[str], sparse.csr_array]:
    """The phrases that most styles use, and (garments, phrases): whether each description holds each."""
    phrases, holds = _holds(texts, phrases_in)
    frequency = holds[np.unique(styles, return_index=True)[1]].sum(0)
    kept = np.argsort(-frequency, kind="stable")[: min(PHRASES, (frequency >= MIN_STYLES).sum())]
    return [phrases[at] for at in kept], holds[:, kept]


def phrases_in(text: str) -> list[str]:
    """The design features that a description names, such as `v neck`, `3/4 sleeves` and `wrap`."""
    words = re.sub(r"[ \t\-–]+", " ", text.lower()).replace("three quarter", "3/4").replace("¾", "3/4")
    words = _NEGATED.sub(".", words)
    found = []
    for match in _PHRASE.finditer(words):
        if match["feature"]:
            found.append(_spelling(match["feature"]))
        elif match["modifier"] in _NOT_MODIFIERS:
            found += map(_spelling, _FEATURE.findall(match[0]))
        else:
            found.append(
                f"{_SAME_MODIFIER.get(match['modifier'], match['modifier'])} {_spelling(match['part'])}"
            )
    return found


@cache
def _spelling(written: str) -> str:
    return next(name for name, pattern in (_PARTS | _FEATURES).items() if re.fullmatch(pattern, written))


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\d/\d|[^\W\d_]+", text.lower()) if word not in ENGLISH_STOP_WORDS]


def _holds(texts: Sequence[str], terms: Callable[[str], list[str]]) -> tuple[list[str], sparse.csr_array]:
    if not any(map(terms, texts)):
        return [], sparse.csr_array((len(texts), 0))
    vectorizer = CountVectorizer(analyzer=terms, binary=True)
    holds = sparse.csr_array(vectorizer.fit_transform(texts))
    return vectorizer.get_feature_names_out().tolist(), holds
