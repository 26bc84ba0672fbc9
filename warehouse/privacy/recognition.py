"""Which facts a tombstone keeps of a person, and how they tell her from a stranger with her key or name.

She is recognised in four ways:
- by her key, in her own source, unless the first name, the height or two girths are clearly another's;
- by the name in her key, in her own source, unless any measurement is another's;
- by her full name, in any source, unless any measurement is another's;
- by an equal description, in any source, which finds her in a file that is added under a new name.
Names do not identify a customer, so only the first and the last apply to one.
"""

from collections.abc import Collection, Iterator
from itertools import product
from math import ceil

from warehouse.identity.matching import MIN_MEASUREMENTS
from warehouse.identity.names import HEIGHT_TOLERANCE_CM, TOLERANCES_CM, called, folded, is_full_name
from warehouse.privacy.marks import Fact, Marks
from warehouse.records import Person

KEY_GIRTH_BANDS = 2
"""A measurement is kept as a band one tolerance wide. Under her own key, a girth may move this many bands
(10 to 15 cm) and still be hers, since weight changes. Anywhere else it may move one."""
RECORDS_KEPT = 5
"""How many of her garments are kept where her description alone is too thin to pick her out."""


def facts_of(source: str, person: Person, garments: Collection[str], *, by_name: bool) -> Iterator[Fact]:
    """What to keep of one description. `garments` are the keys of those that her records name."""
    yield from [("source", source), *(("label", label) for label in {person.key, *_labels(person)})]
    yield from _profile(("own key", source, person.key), person)
    yield ("own key", source, person.key, "first name", _first_name(person) or "?")
    if by_name and is_name(called(person.key)):
        yield from _profile(("own name", source, folded(called(person.key))), person)
    for name in _full_names(person) if by_name else ():
        yield from _profile(("in full", name), person)
    measured = _measured(person)
    yield from (("described", label, *map(str, measured)) for label in _labels(person))
    if not _is_telling(folded(person.key), measured):
        yield from (("record", person.key, garment) for garment in sorted(garments)[:RECORDS_KEPT] or [""])


def has_her_key(marks: Marks, source: str, person: Person) -> bool:
    """Whether a description has a forgotten person's key in her own source, and may be hers."""
    if marks.has("key", source, person.key):  # A tombstone of format 1 cannot tell a stranger.
        return True
    if not marks.has(*(scope := ("own key", source, person.key))):
        return False
    first_name = _first_name(person)
    if first_name and not any(marks.has(*scope, "first name", name) for name in (first_name, "?")):
        return False
    differing = _differing(marks, scope, person, KEY_GIRTH_BANDS)
    return "height_cm" not in differing and len(differing) < 2


def has_her_name(marks: Marks, source: str, person: Person) -> bool:
    """Whether a description has a forgotten person's name, and no measurement that is clearly another's."""
    scopes = [
        ("own name", source, folded(called(person.key))),
        *(("in full", n) for n in _full_names(person)),
    ]
    return _has_format_1_name(marks, source, person) or any(
        marks.has(*scope) and not _differing(marks, scope, person, 1) for scope in scopes
    )


def has_her_description(marks: Marks, person: Person, garments: Collection[str] | None) -> bool:
    """Whether a description repeats a forgotten one. A thin one must also repeat one of her garments.

    `garments` is None where they are not known yet.
    """
    measured = _measured(person)
    for label in _labels(person):
        if _is_telling(label, measured) and marks.has("label", label):
            # Rounding to inches and back can move a measurement by a centimetre.
            near = product(*([None] if cm is None else [cm - 1, cm, cm + 1] for cm in measured))
            if any(marks.has("described", label, *map(str, values)) for values in near):
                return True
    if garments is None or not marks.has("described", folded(person.key), *map(str, measured)):
        return False
    if any(marks.has("record", person.key, garment) for garment in garments):
        return True
    return any(measured) and (not garments or marks.has("record", person.key, ""))


def is_name(text: str) -> bool:
    """Whether a key reads as a name, such as `Mae-Lee`, and not as a code, such as `7` or `C1042`."""
    return len(spelling := folded(text)) > 1 and spelling.isalpha()


def names_of(person: Person) -> set[str]:
    return {name for name in (person.name, called(person.key)) if name}


def _labels(person: Person) -> set[str]:
    return {folded(label) for label in (person.key, *names_of(person))}


def _full_names(person: Person) -> set[str]:
    return {folded(name) for name in names_of(person) if is_full_name(name) and is_name(name)}


def _first_name(person: Person) -> str | None:
    """Of a name that is given beside the key. A surname may change."""
    words = (person.name or "").split()
    return folded(words[0]) if words and folded(person.name or "") != folded(called(person.key)) else None


def _measured(person: Person) -> list[int | None]:
    """Height and girths in whole cm, and the weight in kg where those are too few."""
    values = [getattr(person, field) for field in TOLERANCES_CM]
    values.append(person.weight_kg if sum(map(bool, values)) < MIN_MEASUREMENTS else None)
    return [round(value) if value else None for value in values]


def _is_telling(label: str, measured: list[int | None]) -> bool:
    """Whether a stranger is unlikely to have this label and these measurements by chance."""
    return sum(map(bool, measured)) >= MIN_MEASUREMENTS - is_name(label)


def _profile(scope: Fact, person: Person) -> Iterator[Fact]:
    yield scope
    for field, width in TOLERANCES_CM.items():
        yield (*scope, field, str(int(value // width)) if (value := getattr(person, field)) else "?")


def _differing(marks: Marks, scope: Fact, person: Person, girth_bands: int) -> list[str]:
    """The measurements that both she and this description state, and that are too far apart."""
    differing = []
    for field, width in TOLERANCES_CM.items():
        if value := getattr(person, field):
            reach = 1 if field == "height_cm" else girth_bands
            bands = ["?", *(str(int(value // width) + step) for step in range(-reach, reach + 1))]
            if not any(marks.has(*scope, field, band) for band in bands):
                differing.append(field)
    return differing


def _has_format_1_name(marks: Marks, source: str, person: Person) -> bool:
    """Tombstones of format 1 hold hashes of other facts, which cannot be converted and are still obeyed."""
    heights = ["?"]
    if person.height_cm:
        reach = ceil(HEIGHT_TOLERANCE_CM)
        heights += [str(round(person.height_cm + step)) for step in range(-reach, reach + 1)]
    return marks.has("anywhere", folded(person.key)) or any(
        marks.has("full name", name)
        or (person.height_cm is None and marks.has("model", source, name))
        or any(marks.has("model", source, name, height) for height in heights)
        for name in map(folded, names_of(person))
        if marks.has("name", name)
    )
