"""Finding the words in a text that may be a person's name. Tombstones then say whether they are hers."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from warehouse.identity.names import WORD, folded

MAX_NAME_WORDS = 4

_CAPITALISED = r"[A-ZÀ-ÖØ-ÞĀ-ŽΑ-ΩА-Я][^\W\d_]*+(?:['’](?!s\b)[^\W\d_]++)?"
_PARTICLE = r"(?:(?:van|von|de|der|den|del|di|da|la|le|bin|al) ){0,2}"
# Summer, Zoë Adler, Mae-Lee van der Berg, Zoe_Adler
_CAPITALISED_RUN = re.compile(
    rf"(?<![^\W_]){_CAPITALISED}(?:\.?[ \u00a0_+-]{_PARTICLE}{_CAPITALISED}){{0,11}}"
)
# zoe-adler-2019.jpg
_PHOTO_FILE = re.compile(r"(?<![\w+-])[\w+-]{3,200}+(?=\.(?:jpe?g|png|webp|heic|avif|tiff?|gif|bmp)\b)", re.I)
# "Our model, " "Model: " "modelled by " "as seen on ". "This model" is a product.
_INTRODUCES = re.compile(
    r"(?:(?<!this )\b(?:model[oa]?|modella|mannequin)(?:'?s name)?(?: is)?|\b(?:worn|modell?ed)(?: here)? by"
    r"|\bas (?:seen|shown) on|\bgetragen von|\bportée? par|\bindossat[oa] da)[\s:,(-]{1,4}$",
    re.I,
)
# " wears", " is 172 cm", " (5'9", "'s measurements". "Olive wears well" is about a colour.
_DESCRIBES = re.compile(
    r"(?: \([^)]{0,80}\))?(?: usually| normally)? (?:wears(?! well| on| off| thin)|is wearing|is modell?ing"
    r"|loves|trägt|porte|lleva|indossa|draagt|veste)\b|,? (?:is )?our model\b"
    r"|(?: (?:is|stands|measures|ist|mesure|mide)|\s?[:(,-])"
    r"\s?(?:1\d\d ?cm|1[.,]\d\d ?m\b|[4-6] ?(?:['’]|ft))"
    r"| is an? (?:size|UK|US|AU)\b|['’]s (?:measurements|height|stats|bust)",
    re.I,
)
# "Ivy Rose print", "Ivy Rose midi dress"
_NAMES_A_PRODUCT = re.compile(
    r"[ _-](?:(?:mini|midi|maxi|wrap)[ _-])?(?:print|floral|pattern|colou?r|shade|collection|edit|range"
    r"|sale|dress|gown|top|blouse|shirt|tee|skirt|pant|trouser|jean|jacket|coat|jumpsuit|knit)"
    r"(?:e?s)?(?![^\W_])",
    re.I,
)
_MENUS = re.compile(r"(</?(?:nav|footer)\b)", re.I)
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nrt]")  # \u00eb or \n, in JSON
_INLINE_TAG = re.compile(r"</?(?:b|i|em|strong|span)\b[^<>]{0,200}>", re.I)
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\S)|(?<=\b[A-Z])\.)+[.!?]*[ \t]*|\n")


class Candidate(NamedTuple):
    name: str
    """Folded, as `zoeadler`."""
    start: int
    end: int
    is_several_words: bool


def candidates(text: str) -> Iterator[Candidate]:
    """Each run of up to four capitalised words, or of words in the name of a photo's file."""
    for pattern in (_CAPITALISED_RUN, _PHOTO_FILE):
        for run in pattern.finditer(text):
            words = list(WORD.finditer(text, *run.span()))
            for at, first in enumerate(words):
                name = ""
                for last in words[at : at + MAX_NAME_WORDS]:
                    name += last[0].lower() if last[0].isascii() else folded(last[0])
                    yield Candidate(name, first.start(), last.end(), last is not first)


def is_in_a_note(text: str, name: Candidate) -> bool:
    """Whether the words around a name say that it is a wearer's."""
    if _DESCRIBES.match(text, name.end):
        return True
    return bool(_INTRODUCES.search(text[max(0, name.start - 40) : name.start])) and not names_a_product(
        text, name
    )


def names_a_product(text: str, name: Candidate) -> bool:
    return bool(_NAMES_A_PRODUCT.match(text, name.end))


def readable(markup: str) -> str:
    """Markup, JSON or an address with its escapes undone, and without menus, which describe nobody."""
    content, *rest = _MENUS.split(markup)
    outside = [part for tag, part in zip(rest[::2], rest[1::2], strict=True) if tag[1] == "/"]
    text = _ESCAPE.sub(lambda code: chr(int(code[1] or "20", 16)), "\n".join([content, *outside]))
    return _INLINE_TAG.sub("", html.unescape(unquote(text)))


def without_sentences(text: str, positions: list[int]) -> str:
    """The text without the sentences that hold any of these positions."""
    kept = (s[0] for s in _SENTENCE.finditer(text) if not any(s.start() <= at < s.end() for at in positions))
    return "".join(kept).strip() if positions else text
