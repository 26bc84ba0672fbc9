"""Telling a variant's size, length and colour from the options that a shop names and the labels it shows."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import cast

from crawlers.parsing.pages.product import Variant
from crawlers.parsing.vocabulary import BUILT_IN, Vocabulary
from warehouse.records import Length

_LENGTHS = ("petite", "regular", "tall")
_MAX_LABEL_CHARACTERS = 40
# A translated label is made of sizes ("xl", "x-large", "2x", "10", "w28", "2y") and qualifiers.
_SIZE = (
    r"one size|o/?s|(?:(?:extra|x{1,4}|[2-6]x)[ -]?){0,2}(?:small|large)|medium|p?(?:[1-6]x|x{0,5})[sl][pt]?"
    r"|p?m[pt]?|[0-6]x|pp?|x{0,2}g{1,2}|"
    r"w?\d\d ?[x×] ?l?\d\d|[wlt]?\d{1,3}(?:[.,]5|½)?(?:[wlprstmya]|xl)?|newborn|yx?[sml]"
)
_QUALIFIER = r"size|us|uk|au|eu|de|fr|it|jp|nz|es|br|int|petite|regular|tall|plus|months|years|age|[pxwrt]"
# Each word of "uk 12 petite", with the marks after it.
_PART = re.compile(rf"(?:(?P<size>{_SIZE})|{_QUALIFIER})(?![a-z]|(?<=\d)\d)[ /|():=\"–-]*")
_PART_BREAK = re.compile(r" [-–—/|] |, |: ")  # "Navy / 12", "M - Sold out"
_NO_OPTION = {"default title", "default", ""}  # Shopify's value for a product with no options


@lru_cache(maxsize=8192)
def is_size(label: str, vocabulary: Vocabulary = BUILT_IN) -> bool:
    """Whether a label is a clothing size and nothing else: "M", "Italian 40", "S 36/38", "W28 L32"."""
    if len(label) > _MAX_LABEL_CHARACTERS:
        return False
    english, at, sized = vocabulary.translate("sizes", " ".join(label.split())), 0, False
    while part := _PART.match(english, at):
        at, sized = part.end(), sized or bool(part["size"])
    return sized and at == len(english)


def variant_of(options: Mapping[str, str | None], vocabulary: Vocabulary = BUILT_IN) -> Variant:
    """The size, length and colour among a variant's options, such as {"Size": "S", "Farbe": "Blau"}.

    An option with a name that says nothing, such as Shopify's "Title", is judged by its value.
    """
    variant, unnamed, waist, inseam = Variant(), [], None, None
    for name, stated in options.items():
        value = " ".join(str(stated or "").split())
        if value.lower() in _NO_OPTION:
            continue
        words = set(re.findall("[a-z]+", vocabulary.translate(("sizes", "options"), name)))
        length = vocabulary.translate("sizes", value)
        if "colour" in words:
            variant.colour = variant.colour or value
        elif "sleeve" in words:
            continue
        elif length in _LENGTHS and words & {"size", "length", "title"}:
            variant.length = cast(Length, length)
        elif words & {"length", "tall"}:
            inseam = inseam or re.fullmatch(r"[lL]?([23]\d)(?:\"|L| ?in\w*)?", value)
        elif "size" in words:
            variant.size = variant.size or value
        elif "waist" in vocabulary.translate("measurements", name):
            waist = value
        elif not words or words & {"title", "option", "variant", "style"}:
            unnamed.append(value)
    for value in unnamed:
        labelled = variant_in(value, vocabulary)
        variant.size, variant.length = variant.size or labelled.size, variant.length or labelled.length
        variant.colour = variant.colour or labelled.colour
    variant.size = variant.size or waist
    if inseam and variant.size and (jeans := re.fullmatch(r"[wW]?([2-4]\d)[\"W]?", variant.size)):
        variant.size = f"W{jeans[1]} L{inseam[1]}"
    return variant


def variant_in(label: str, vocabulary: Vocabulary = BUILT_IN) -> Variant:
    """The size, length and colour in one label, such as "Navy / 12 / Petite". Empty if it has no size."""
    if is_size(label, vocabulary):
        return Variant(size=label)
    parts = [part.strip() for part in _PART_BREAK.split(label)]
    size = next((part for part in parts if is_size(part, vocabulary)), None)
    english = {part: vocabulary.translate("sizes", part) for part in parts if size and part != size}
    length = next((word for word in english.values() if word in _LENGTHS), None)
    colours = [part for part, word in english.items() if word not in (*_LENGTHS, "size", "")]
    colours = [part for part in colours if not re.search(r"\d[.,]\d\d|[$€£]", part)]  # not a price
    return Variant(colours[-1] if colours else None, size, length=cast("Length | None", length))
