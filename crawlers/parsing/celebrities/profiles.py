"""Reading a name and measurements from a celebrity's profile page. Nothing else of it is kept."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from dateutil import parser as dates
from dateutil.relativedelta import relativedelta

from crawlers.parsing.ages import ADULT_YEARS, stated_ages
from crawlers.parsing.model_measurements import GIRTHS, read_measurements
from crawlers.parsing.pages.document import Document, text_of
from crawlers.parsing.pages.regions import find_regions
from crawlers.parsing.rewriting import in_english
from crawlers.parsing.units import UnitError, parse_bra, parse_measurement, plain
from crawlers.parsing.vocabulary import BUILT_IN

_MAX_VALUE_CHARACTERS = 200  # a longer cell is prose, not a measurement

_LABELS = {
    "height": r"height",
    "weight": r"(?:body )?weight",
    "bust": r"(?:bust|breasts?|chest)(?: size)?",
    "waist": r"waist(?: size)?",
    "hips": r"hips?(?: size)?",
    "girths": r"(?:breasts?|bust|chest)\W+waist\W+hips?|(?:body )?measurements",
    "bra": r"bra(?: size)?",
    "cup": r"(?:bra )?cup(?: size)?",
    "shape": r"body (?:shape|type)|shape",
}
_LABEL = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _LABELS.items()), re.I)
_YEAR = r"(?:19|20)\d\d"
_BORN = re.compile(  # "Born: 3 March 2011" or "Date of birth 2011-03-03"
    rf"(?:\bborn|\bbirth ?(?:day|date|year)|\b(?:date|year) of birth|\bd\.?o\.?b)\b(?:[^\n;]|"
    rf"(?<=:)\n){{0,60}}?"
    rf"(?P<date>{_YEAR}-\d\d?-\d\d?|(?:\d\d?[./-]){{2}}{_YEAR}|(?:\d\d?\w{{0,2}} (?:of )?)?"
    rf"(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\.?,? )?(?:\d\d?\w{{0,2}},? )?{_YEAR})",
    re.I,
)


@dataclass
class Profile:
    name: str | None = None
    under_18: bool = False
    facts: dict[str, Any] = field(default_factory=dict)  # as `Person` names them
    faults: list[tuple[str, str, str]] = field(default_factory=list)  # field, value, reason


def slug(name: str) -> str:
    """A name as profile sites spell it in their addresses: `Zoë O'Neil` is `zoe-oneil`."""
    letters = re.sub(r"[\u0300-\u036f'’.]", "", unicodedata.normalize("NFKD", name).lower())
    return "-".join(re.findall(r"[^\W_]+", letters))


def read_profile(document: Document, today: date) -> Profile:
    born = re.findall(r'birthDate"\s*(?::|content=|datetime=)\s*"([^"]+)', document.source)
    name = next(iter(document.texts("h1")), None)
    find_regions(document.root)  # which cuts out other people's details
    rows = list(_rows(document))
    lines = [*(f"Born {day}" for day in born), *(f"{label}: {value}" for label, value in rows)]
    text = "\n".join([*lines, text_of(document.root)])
    texts = text, "\n".join(lines)
    translated, translated_rows = (in_english(each, BUILT_IN).text for each in texts)
    if _is_under_18(*texts, today) or _is_under_18(translated, translated_rows, today):
        return Profile(under_18=True)
    profile = Profile(name)
    for label, value in rows:
        known = len(label + value) <= _MAX_VALUE_CHARACTERS and _LABEL.fullmatch(label)
        if known and known.lastgroup and not re.fullmatch(r"(?i)\W*(unknown|n/?a|not \w+)?\W*", value):
            try:
                profile.facts = _read(known.lastgroup, plain(value)) | profile.facts
            except UnitError as error:
                profile.faults.append((label, value, str(error)))
    return profile


def _rows(document: Document) -> Iterator[tuple[str, str]]:
    for row in document.elements("table.bodyMeasurements tr") + document.elements("tr, dt, li, p"):
        cells = [row, row.getnext()] if row.tag == "dt" else list(row) if row.tag == "tr" else []
        pair = [text_of(cell) for cell in cells if cell is not None] or text_of(row).split(":", 1)
        if len(pair) == 2:
            yield pair[0].strip(" :"), pair[1].strip()


def _read(name: str, value: str) -> dict[str, Any]:
    match name:
        case "shape":
            return {"stated_shape": re.sub(r"\s*\(.*", "", value)}
        case "cup":
            cup = re.match(r"(AA|([A-K])\2{0,2})\b", value.upper())
            return {"cup": cup[1]} if cup else {}
        case "bra":
            band, letter = parse_bra(value)
            return {"bra_band": band} | ({"cup": letter} if letter else {})
        case "girths":
            # Where they are given twice, the centimetres are the less rounded.
            metric = re.search(r"[\d.]+(?: ?[-/x] ?[\d.]+){2} ?cm", value)
            facts = read_measurements(metric[0] if metric else value)
            if not facts:
                raise UnitError("it is not a bust, waist and hips such as 34-24-35")
            return facts
    with suppress(UnitError):
        if name in GIRTHS and re.fullmatch(r"[\d.]+", value):
            return {f"{name}_cm": parse_measurement(name, value, "in")}
    return {"weight_kg" if name == "weight" else f"{name}_cm": parse_measurement(name, value)}


def _is_under_18(text: str, labelled: str, today: date) -> bool:
    """Whether a page's `text` gives an age or a date of birth under 18. `labelled` is its markup and rows."""
    # With an adult's date of birth on record, "the 15-year-old was discovered" tells of her past.
    known_adult = (_age_by_birth(labelled, today) or 0) >= ADULT_YEARS
    ages = [*stated_ages(text, today.year, attributive=not known_adult), _age_by_birth(text, today)]
    return any(age is not None and age < ADULT_YEARS for age in ages)


def _age_by_birth(text: str, today: date) -> int | None:
    """An ambiguous date of birth, such as a year alone, is read as the latest day that it could be."""
    ages = []
    if born := _BORN.search(text):
        for day_first in (False, True) if not re.match(_YEAR, born["date"]) else (False,):
            with suppress(ValueError, OverflowError):
                day = dates.parse(born["date"], default=datetime(today.year, 12, 31), dayfirst=day_first)
                ages.append(relativedelta(today, day.date()).years)
    return min(ages, default=None)
