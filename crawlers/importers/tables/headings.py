"""Matching a file's headings to Dressform's columns, and reading the unit that a heading states."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from crawlers.parsing.units import CM_PER, KG_PER, unit_named

Columns = Mapping[str, Sequence[str]]  # each column's name, and its other headings in order of preference

IGNORED = "none"  # in the setting `columns`, leaves a heading unread
SMALLER_UNIT = {"ft": ("in", 12), "st": ("lb", 14)}  # with how many of it make the larger
LARGER_UNIT = {"height": "ft", "weight": "st"}  # of the columns that may be given in two parts

_CURRENCY = re.compile(r"^\W*(?i:price|cost)\W*_?(?:in )?([A-Za-z]{3}\b|[$€£])\W*$")  # Price (AUD)
_DATE_ORDER = re.compile(r" (?:(dmy|dd? mm? y+)|mdy|mm? dd? y+)$")  # date dd mm yyyy
# The words that make a girth a width: `half chest`, `1 2 waist`, `hip width`, `bust laid flat`.
_FLAT = re.compile(r"\b(?:(?:laid|lying|measured) )?flat\b|\b(?:half|1 2|width|across)\b")


class Heading(NamedTuple):
    stem: str  # its words in lower case, without the unit and without spaces
    unit: str | None = None  # a unit, a currency, or the order of a date's parts


def words(text: str) -> str:
    """`Customer ID`, `customer_id` and `customerId` are all `customer id`."""
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return " ".join(re.findall(r"[^\W_]+", apart)).lower()


@lru_cache(maxsize=4096)
def split_heading(heading: str) -> Heading:
    """`Bust (in)`, `bust_in` and `BustIn` are all `bust` in inches. `Height (ft in)` has the unit `ft in`."""
    if currency := _CURRENCY.match(heading):
        return Heading("price", currency[1].upper())
    text, is_flat = _FLAT.subn("", words(heading.replace('"', " in")))
    if order := _DATE_ORDER.search(text):
        return Heading(text[: order.start()].replace(" ", ""), "dmy" if order[1] else "mdy")
    stem = ["flat"] * bool(is_flat) + text.split()
    if len(stem) == 1 and (joined := re.fullmatch(r"(.{3,}?)(cm|mm|kg|lbs?)", stem[0])):
        stem = list(joined.groups())
    if unit := unit_named(stem[-1]) if stem[1:] else None:
        stem.pop()
        if stem[-1] in ("and", "in"):  # weight in kg, height in feet and inches
            stem.pop()
        if stem[1:] and (larger := unit_named(stem[-1])) in SMALLER_UNIT:
            stem, unit = stem[: -2 if stem[-2] == "in" else -1], f"{larger} {unit}"
    return Heading("".join(stem), unit)


def match_columns(
    row: Sequence[str], columns: Columns, renamed: Mapping[str, str]
) -> dict[str, dict[int, str | None]]:
    """For each column that a header row has, its position and its unit.

    A column has several positions if the file gives it in several units, such as feet and inches.
    `renamed` is the setting `columns`, which wins. A heading that fits two columns goes to the first.
    """
    targets = {words(theirs): split_heading(ours or IGNORED) for theirs, ours in renamed.items()}
    own_names = {split_heading(name).stem: name for name in columns}
    headings = dict(enumerate(map(split_heading, row)))
    found: dict[str, dict[int, str | None]] = {}
    for place, cell in enumerate(row):
        target = targets.get(words(cell)) if targets else None
        if target and target.stem in own_names:
            stated = headings.pop(place).unit
            found.setdefault(own_names[target.stem], {})[place] = target.unit or stated
        elif target and target.stem == IGNORED:
            del headings[place]
    for name, others in columns.items():
        stems = {heading.stem for heading in headings.values()}
        spellings = (split_heading(spelling).stem for spelling in (name, *others))
        if name in found or not (stem := next(filter(stems.__contains__, spellings), None)):
            continue
        first, *rest = (place for place, heading in headings.items() if heading.stem == stem)
        found[name] = {first: headings.pop(first).unit}
        for place in rest:
            if headings[place].unit in (CM_PER.keys() | KG_PER.keys()) - set(found[name].values()):
                found[name][place] = headings.pop(place).unit
        # `Height (ft)` or `Height`, and then just `Inches`.
        larger = found[name][first] or LARGER_UNIT.get(name, "")
        smaller, _ = SMALLER_UNIT.get(larger, (None, 0))
        if smaller and first + 1 in headings and unit_named(headings[first + 1].stem) == smaller:
            found[name] |= {first: larger, first + 1: smaller}
            del headings[first + 1]
    return found
