"""Deciding whom a product is for: women, men, children or anyone (unisex)."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import cast

from crawlers.parsing.vocabulary import BUILT_IN, Vocabulary, folded_words
from warehouse.records import Audience

_SECTIONS = ("ignore", "audience", "departments", "categories", "hints", "connectors")
_MAX_CHARACTERS = 300  # of a name, a section or a tag
_AGES = r"(?<![\d.])(?:1[0-7]|\d)(?: ?[-/–] ?1?\d)?"
# A translated size label such as "6-9 months", "2Y", "3T", "age 5" or the youth size "YM".
_CHILD_SIZE = re.compile(
    rf"\b\d\d?(?: ?[-/–] ?\d\d?)? ?(?:months|m)\b(?! ?\()|{_AGES} ?(?:years|y|a|j)\b|^[2-5]t$"
    rf"|\bages? {_AGES}\b|\b(?:newborn|nb|preemie)\b|^yx?[sml]$"
)
# In a translated name, only "3-6 months", "5-6 years" or "age 5": a "10 Year Anniversary Tee" is for adults.
_CHILD_NAME = re.compile(
    rf"\b\d\d? ?[-–] ?\d\d? ?months|\b\d ?[-–] ?1?\d ?(?:years|y)\b|\bage[sd]? {_AGES}\b"
)
_CHILD_HEIGHTS_CM = range(50, 177, 6)  # European children's sizes: 50, 56, 62 and so on
_ABOVE_ADULT_SIZES = 68  # the first of those heights that no adult's size number reaches


def audience_of(
    sections: Sequence[str],
    name: str,
    tags: Iterable[str] = (),
    sizes: Iterable[str] = (),
    vocabulary: Vocabulary = BUILT_IN,
    stated: Audience | None = None,
) -> Audience | None:
    """The audience, or None if nothing says. `sections` go from most to least specific.

    `stated` is what markup or a feed's gender and age columns say. A gender column is often left at its
    default, so a section such as "Men's Shirts" overrules it. Children's sizes overrule everything.
    """
    by_name = audience_in(name, vocabulary, is_name=True)
    in_sections = [found for section in sections if (found := audience_in(section, vocabulary))]
    child_name = _CHILD_NAME.search(vocabulary.translate("sizes", name[:_MAX_CHARACTERS]))
    if stated == "children" or child_name or are_child_sizes(sizes, vocabulary):
        return "children"
    if in_sections:
        return by_name if by_name == "unisex" and "children" not in in_sections else in_sections[0]
    if by_name == "children":  # "female" is also what a feed says of a girl's dress
        return by_name
    in_tags = {found for tag in tags if (found := audience_in(tag, vocabulary, is_tag=True))}
    return by_name or stated or _combined(in_tags)


@lru_cache(maxsize=4096)
def audience_in(
    text: str, vocabulary: Vocabulary = BUILT_IN, *, is_name: bool = False, is_tag: bool = False
) -> Audience | None:
    """The audience that one text names, such as "Damen", "female" or "Men's Shirts".

    Words such as "boy" and "donna" are also parts of brands and styles. They count only outside a product's
    name, and where every other word is a known one. All words in a tag are held to the second rule.
    """
    text = text[:_MAX_CHARACTERS]
    found = list(vocabulary.find(text, *_SECTIONS))
    edges = [0, *(edge for each in found for edge in (each.start, each.end)), len(text)]
    unknown = folded_words(" ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))).split()
    if is_tag and unknown:
        return None
    counted = {"audience"} if is_name or unknown else {"audience", "departments"}
    senses = [each.senses[0] for each in found if each.senses[0].section in counted]
    senses += filter(None, (vocabulary.find_in_compound(word, "audience", at_start=True) for word in unknown))
    return _combined({sense.meaning for sense in senses})


def are_child_sizes(sizes: Iterable[str], vocabulary: Vocabulary = BUILT_IN) -> bool:
    """Whether most size labels are ages, or all are children's heights in cm."""
    return _are_child_sizes(frozenset(sizes), vocabulary)


@lru_cache(maxsize=1024)  # a shop has a few ranges of sizes
def _are_child_sizes(sizes: frozenset[str], vocabulary: Vocabulary) -> bool:
    labels = {vocabulary.translate("sizes", size.strip()) for size in sizes}
    if 2 * sum(bool(_CHILD_SIZE.search(label)) for label in labels) > len(labels):
        return True
    numbers = [re.fullmatch(r"(\d{2,3})(?: ?[-/] ?\d{2,3})?(?: ?cm)?", label) for label in labels]
    heights = [int(number[1]) if number else 0 for number in numbers]
    in_tens = all(100 <= height <= 160 and height % 10 == 0 for height in heights)  # as in Japan
    on_the_scale = in_tens or all(height in _CHILD_HEIGHTS_CM for height in heights)
    return len(heights) > 1 and on_the_scale and max(heights) >= _ABOVE_ADULT_SIZES


def _combined(audiences: set[str] | set[Audience]) -> Audience | None:
    """ "Women & Men" is unisex, "Unisex Kids" is children, and "Women & Kids" is unknown."""
    if "children" in audiences:
        return None if {"women", "men"} & audiences else "children"
    return "unisex" if len(audiences) > 1 else cast("Audience | None", next(iter(audiences), None))
