"""The `people` table."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache, partial

from crawlers.importers.tables.cells import has, reject, typical, unit_needed, value
from crawlers.importers.tables.table import FileTable
from crawlers.parsing.units import PLAUSIBLE, UnitError, check_plausible, parse_bra, parse_measurement
from warehouse.records import Person, model_key

COLUMNS = {
    "person": ("person id", "id", "model", "name"),
    "name": ("full name",),
    "height": ("stature",),
    "bust": ("chest",),
    "waist": (),
    "navel": (),
    "hips": ("hip",),
    "weight": (),
    "bra": ("bra size",),
    "shape": ("body shape",),
}


def read_people(table: FileTable) -> list[tuple[str, Person]]:
    """Each person, with the row that she is on. Without a `person` column, each row is an unnamed one."""
    _check_units(table)
    parsers = {
        name: cache(partial(parse_measurement, name, unit=table.units.get(name))) for name in PLAUSIBLE
    }
    people: dict[str, tuple[str, Person]] = {}
    alike: Counter[str] = Counter()
    for row in table.rows:
        if "person" in table.headings and not has(table, row, "person"):
            continue
        height, bust, waist, navel, hips, weight = (value(table, row, *parser) for parser in parsers.items())
        band, cup = value(table, row, "bra", parse_bra) or (None, None)
        key, shape = row.cells.get("person", ""), row.cells.get("shape")
        name = row.cells.get("name", key) or None
        person = Person(key, name, height, bust, waist, navel, hips, weight, band, cup, shape)
        if not key:
            alike[key := model_key(None, height, bust, waist, hips)] += 1
            person = replace(person, key=f"{key}-{alike[key]}")
        first_row, first = people.setdefault(person.key, (row.origin, person))
        if first != person:
            reason = f"{first_row} has the same key with other values: give each person her own key"
            reject(table, row, "person", reason)
    return list(people.values())


def _check_units(table: FileTable) -> None:
    """Refuse a column that is in another unit throughout, where it would otherwise just be empty."""
    in_inches = "in" in table.units.values() or any(
        re.search(r"\d ?(?:\"|'|in|ft)", row.cells.get("height", "")) for row in table.rows[:100]
    )
    for name in PLAUSIBLE:
        if (middle := typical(table, name)) is None or (name == "height" and middle < 3):
            continue
        try:
            check_plausible(name, middle)
        except UnitError:
            unit, smaller = ("kg", "lb") if name == "weight" else ("cm", "mm")
            larger = "st" if name == "weight" else "in"
            guess = larger if middle < PLAUSIBLE[name][0] else smaller
            raise unit_needed(table, name, f"cannot be in {unit}", guess) from None
        if name == "weight" and in_inches:
            raise unit_needed(table, name, "may be in kg or in lb, since the lengths are in inches", "lb")
