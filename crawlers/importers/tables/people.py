"""The `people` table, and the columns that describe customers in `purchases`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from dateutil.relativedelta import relativedelta

from crawlers.importers.tables.cells import keyword, size_text
from crawlers.importers.tables.dates import parse_date
from crawlers.importers.tables.file_table import FileTable, last_stated
from crawlers.importers.tables.measurements import read_measurements
from crawlers.parsing.ages import ADULT_YEARS
from crawlers.parsing.audience import audience_in
from crawlers.parsing.units import UnitError, parse_bra
from warehouse.records import Person, Reject, model_key

_OLDEST = 110  # years; an age above this is a placeholder
# 34, 34 years, 25-34, 65+, under 18, 18 months
_AGE = re.compile(
    r"(?P<below>under |below |< ?)?(?:over |> ?)?(?P<years>\d{1,3})(?:[.,]\d+)? ?(?P<rest>\D.*)?"
)
# What may follow the number: nothing or "years old", and in a range "-34" or "and over".
_YEARS = re.compile(r"|y|yo|y/o|yrs?|years?(?: old)?|jahre|ans|años|anni|jaar|anos")
_RANGE = re.compile(r"(?:-|to) ?\d+.*|\+|(?:and|or) (?:over|older|up)")


def adult_women(table: FileTable, left_out: set[str]) -> FileTable:
    """The table without minors and men, whose keys are added to `left_out`.

    Somebody whose age is stated but cannot be read may be a minor, and is left out too. The reject
    holds only the row's number.
    """
    sex_problem = partial(_sex_problem, male=_words_for_a_man(table))
    checks = (("age", _age_problem), ("born", _birth_problem), ("sex", sex_problem))
    keep = [True] * len(table.numbers)
    for name, check in checks:
        problems = table.parse(name, check) if name in table.cells else ()
        for index, (problem, key) in enumerate(zip(problems, table.column("person"), strict=False)):
            if problem and keep[index] and key not in left_out:
                table.rejects.append(Reject(table.origin(index), name, None, problem))
                left_out |= {key} if key else set()
            keep[index] &= not problem
    return table.where(keep)


def read_people(table: FileTable) -> list[tuple[str, Person]]:
    """Each person, with the row that she is on. Without a `person` column, each row is an unnamed one."""
    table = table.requiring("person") if "person" in table.headings else table
    fields = _fields(table)
    people: dict[str, tuple[str, Person]] = {}
    alike: Counter[str] = Counter()
    for index, (key, *values) in enumerate(zip(table.column("person"), *fields.values(), strict=True)):
        stated = dict(zip(fields, values, strict=True))
        person = Person(key or "", **stated | {"name": stated["name"] or key})
        if not key:
            alike[
                key := model_key(None, person.height_cm, person.bust_cm, person.waist_cm, person.hips_cm)
            ] += 1
            person = replace(person, key=f"{key}-{alike[key]}")
        first_row, first = people.setdefault(person.key, (table.origin(index), person))
        if first != person:
            reason = f"{first_row} has the same key with other values: give each person her own key"
            table.reject(index, "person", reason)
    return list(people.values())


def read_customers(table: FileTable) -> list[Person]:
    """Each customer of a table that repeats her on every row. Each field has its last stated value."""
    keys = table.column("person")
    fields = {name: last_stated(keys, values) for name, values in _fields(table).items()}
    stated = {name: by_key for name, by_key in fields.items() if by_key}
    return [
        Person(key, **{name: by_key.get(key) for name, by_key in stated.items()})
        for key in table.distinct("person")
    ]


def _fields(table: FileTable) -> dict[str, Sequence[Any]]:
    """Each row's value of each field of Person but its key."""
    measured = read_measurements(table)
    bras = table.parse("bra", parse_bra)
    ages = zip(table.parse("age", _exact_age), table.parse("born", _age_from_birth), strict=True)
    return {
        "name": table.column("name"),
        **{f"{name}_{'kg' if name == 'weight' else 'cm'}": values for name, values in measured.items()},
        "bra_band": [bra and bra[0] for bra in bras],
        "cup": [bra and bra[1] for bra in bras],
        "stated_shape": table.column("shape"),
        "usual_size": table.parse("usual_size", size_text),
        "age": [stated or from_birth for stated, from_birth in ages],
    }


def _age_problem(text: str) -> str | None:
    found = _AGE.fullmatch(keyword(text))
    if keyword(text) in ("adult", "unknown", "prefer not to say"):
        return None
    if not found or not (_YEARS.fullmatch(rest := found["rest"] or "") or _RANGE.fullmatch(rest)):
        return f"the age cannot be read, and nobody who may be under {ADULT_YEARS} is stored"
    is_minor = int(found["years"]) < ADULT_YEARS + bool(found["below"])
    return f"nobody under {ADULT_YEARS} is stored" if is_minor else None


def _exact_age(text: str) -> int | None:
    """The age in years, or None for a range."""
    found = _AGE.fullmatch(word := keyword(text))
    if not (found and word[0].isdigit() and _YEARS.fullmatch(found["rest"] or "")):
        return None
    if int(found["years"]) > _OLDEST:
        raise UnitError(f"the age is over {_OLDEST}")
    return int(found["years"])


def _birth_problem(text: str) -> str | None:
    try:
        return _age_problem(str(max(0, _age_from_birth(text))))
    except UnitError:
        return _age_problem("")


def _age_from_birth(text: str) -> int:
    """The lowest age that a date or a year of birth allows."""
    day = f"{text}-12-31" if re.fullmatch(r"\d{4}", text) else text
    today = date.today()
    born = max(parse_date(day, day_first) for day_first in (True, False))
    if born > today and not re.search(r"\d{4}", text):  # 1/2/68 is not in 2068
        born -= relativedelta(years=100)
    return relativedelta(today, born).years


def _words_for_a_man(table: FileTable) -> set[str]:
    """M is male, except in a column of H and M, where it is the Spanish mujer or the Portuguese mulher."""
    stated = set(map(keyword, table.distinct("sex")))
    return {"h", "mr"} if "h" in stated and "f" not in stated else {"h", "mr", "m"}


def _sex_problem(text: str, male: set[str]) -> str | None:
    if (audience := audience_in(text)) == "children":
        return _age_problem("0")
    is_man = keyword(text) in male or audience == "men"
    return "the body model is of women, so men are left out" if is_man else None
