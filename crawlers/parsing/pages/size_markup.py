"""Reading whom a schema.org product is for, and the charts in its `SizeSpecification`s."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from crawlers.parsing.ages import ADULT_YEARS
from crawlers.parsing.audience import audience_in
from crawlers.parsing.pages.structured_data import Node, each_of, text_in, unprefixed
from crawlers.parsing.sizes import chart_cell
from crawlers.parsing.units import UnitError
from crawlers.parsing.vocabulary import Vocabulary
from warehouse.records import Audience, Basis, Length, Size

UNIT_CODES = {"CMT": "cm", "MMT": "mm", "INH": "in", "MTR": "m"}  # UN/CEFACT's, which schema.org uses
_SYSTEMS = {"us": "US", "uk": "UK", "au": "AU", "fr": "FR", "it": "IT", "jp": "JP"}
_SYSTEMS |= dict.fromkeys(("de", "eu", "europe", "continental", "en13402"), "EU")
_LENGTHS: dict[str, Length] = {"petite": "petite", "short": "petite", "regular": "regular", "tall": "tall"}
_MEASUREMENTS: dict[str, Basis] = {"suggestedMeasurement": "body", "hasMeasurement": "garment"}
_AUDIENCE_KEYS = (
    "suggestedGender",
    "requiredGender",
    "gender",
    "audienceType",
    "ageGroup",
    "sizeGroup",
    "audience",
)


def stated_audience(nodes: Iterable[Node], vocabulary: Vocabulary) -> Audience | None:
    """The audience in products, `PeopleAudience`s and `SizeSpecification`s. An age outranks a gender."""
    found = []
    for node in nodes:
        age = next((each for each in each_of(node.get("suggestedAge")) if isinstance(each, dict)), {})
        oldest = text_in(node.get("suggestedMaxAge") or node.get("requiredMaxAge") or age.get("maxValue"))
        with suppress(ValueError):
            if oldest and (float(oldest) < ADULT_YEARS or age.get("unitCode") == "MON"):
                return "children"
        stated = (text_in(node[key]) or "" for key in _AUDIENCE_KEYS if key in node)
        words = (unprefixed(each).removeprefix("WearableSizeGroup") for each in stated)
        found += [audience for word in words if word and (audience := audience_in(word, vocabulary))]
    return "children" if "children" in found else next(iter(found), None)


def specified_size(size: Node) -> tuple[str | None, Length | None]:
    """The label and length. A bare number gets its system as a prefix, unless measurements define it."""
    label = text_in(size)
    system = _SYSTEMS.get(_enumerated(size.get("sizeSystem"), "WearableSizeSystem"))
    if label and system and label.isdecimal() and not _MEASUREMENTS.keys() & size.keys():
        label = f"{system} {label}"
    groups = (_enumerated(group, "WearableSizeGroup") for group in each_of(size.get("sizeGroup")))
    return label, next((_LENGTHS[group] for group in groups if group in _LENGTHS), None)


def specified_chart(label: str, node: Node) -> Iterator[Size]:
    """The chart cells in the measurements of a size or a variant."""
    for key, basis in _MEASUREMENTS.items():
        for stated in (each for each in each_of(node.get(key)) if isinstance(each, dict)):
            name = text_in(stated.get("valueReference")) or text_in(stated) or ""
            heading = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unprefixed(name).rpartition("Measurement")[2])
            ends = [text_in(stated.get(end) or stated.get("value")) for end in ("minValue", "maxValue")]
            unit = UNIT_CODES.get(str(stated.get("unitCode")), text_in(stated.get("unitText")) or "cm")
            if heading and heading.lower() not in ("height", "weight") and all(ends):
                with suppress(UnitError):
                    yield chart_cell("", label, heading, f"{ends[0]}-{ends[1]} {unit}", "cm", basis)


def _enumerated(value: object, prefix: str) -> str:
    """`us` for `https://schema.org/WearableSizeSystemUS`, or for a bare `US`."""
    return unprefixed(text_in(value) or "").removeprefix(prefix).lower()
