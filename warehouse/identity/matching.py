"""Deciding whether a new description is of somebody who is already known."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain, islice, product
from operator import ne
from statistics import fmean

from warehouse.identity.names import TOLERANCES_CM, folded, gaps, is_full_name
from warehouse.records import Person, model_key

MIN_MEASUREMENTS = 3
"""Fewer than this agree by chance too often to identify anyone."""
NEARLY_EQUAL = 0.26
"""As a share of the tolerance, the 1.3 cm by which rounding to inches can change a girth."""
MIN_NAME_SIMILARITY = 0.8
"""The similarity of `Monica` and `Monika`, at 0.83, passes; that of `Anna` and `Emma` does not."""
MAX_COMPARED = 16
"""The most namesakes from one source that a new description is compared with, the nearest first.
The limit makes matching take linear time. Only a crowd whom measurements cannot tell apart reaches it."""

Cell = tuple[int | None, ...]
"""For each measurement, the number of its band, which is one tolerance wide; None where it is left out."""


@dataclass(frozen=True)
class Description:
    alias: str
    source: str
    person: Person
    keyed: bool
    """True if it is from a file, where the user's own key identifies the person."""
    listed: bool
    removed: bool
    """True if its source is no longer in the settings."""

    @cached_property
    def name(self) -> str:
        """What she is called, folded. In a file that is her key: two rows may well share a `name`."""
        # A model in a shop's export has no key of the user's, only one made from her note.
        has_own_key = self.keyed and self.person.key != model_key(self.person.name, *self.measurements)
        return folded((self.person.key if has_own_key else self.person.name) or "")

    @property
    def measurements(self) -> tuple[float | None, ...]:
        return tuple(getattr(self.person, field) for field in TOLERANCES_CM)

    @cached_property
    def cell(self) -> Cell:
        widths = zip(self.measurements, TOLERANCES_CM.values(), strict=True)
        return tuple(int(value // width) if value else None for value, width in widths)

    @property
    def stated(self) -> int:
        return sum(value is not None for value in self.measurements)


class PeopleIndex:
    """The known descriptions, indexed so that a new one is compared only with those it could match."""

    def __init__(self) -> None:
        self._canonical_id: dict[str, str] = {}
        self._keyed_sources: set[str] = set()
        self._in_removed_source: dict[Person, str] = {}
        # By name, then by source and which measurements are stated, then by cell.
        self._by_name: dict[str, dict[tuple[str, tuple[bool, ...]], dict[Cell, list[Description]]]] = {}
        self._by_measurements: dict[tuple[object, ...], deque[Description]] = defaultdict(
            lambda: deque(maxlen=MAX_COMPARED)
        )

    def add(self, description: Description, canonical_id: str) -> None:
        self._canonical_id[description.alias] = canonical_id
        if description.keyed:
            self._keyed_sources.add(description.source)
        if description.removed:
            self._in_removed_source[description.person] = canonical_id
        if description.name:
            bands = description.cell
            group = (description.source, tuple(band is not None for band in bands))
            cells = self._by_name.setdefault(description.name, {}).setdefault(group, {})
            # Filed under every subset of her measurements, since a new description may state only some.
            for cell in product(*({band, None} for band in bands)):
                if len(members := cells.setdefault(cell, [])) < MAX_COMPARED:
                    members.append(description)
        # Two keys that a file lists side by side are two people, however alike they look.
        if description.stated >= MIN_MEASUREMENTS and not (description.keyed and description.listed):
            self._by_measurements[description.source, *description.measurements].append(description)

    def canonical_id_of(self, new: Description) -> str:
        """The first alias of the person whom `new` describes: its own alias, if nobody matches."""
        if new.person in self._in_removed_source:  # Her source has been given a new name.
            return self._in_removed_source[new.person]
        distances: dict[str, float] = {}
        for known in self.namesakes_near(new):
            if _may_be_one(new, known):
                canonical_id, differences = self._canonical_id[known.alias], gaps(new.person, known.person)
                distance = fmean(differences) if len(differences) >= MIN_MEASUREMENTS else 1.0
                distances[canonical_id] = min(distance, distances.get(canonical_id, 1.0))
        nearest = sorted(distances, key=distances.__getitem__)
        if len(nearest) == 1 or (nearest and distances[nearest[0]] < distances[nearest[1]]):
            return nearest[0]
        for known in self._by_measurements.get((new.source, *new.measurements), ()):
            if _is_respelling(new.name, known.name):
                return self._canonical_id[known.alias]
        return new.alias

    def namesakes_near(self, new: Description) -> Iterator[Description]:
        """Those with her name whose every measurement, if both state it, is in her band or the next."""
        for (source, stated), cells in self._by_name.get(new.name, {}).items():
            if new.keyed and source != new.source and source in self._keyed_sources:
                continue
            bands = [
                (band, band - 1, band + 1) if band is not None and is_stated else (None,)
                for band, is_stated in zip(new.cell, stated, strict=True)
            ]
            filled = [cell for cell in product(*bands) if cell in cells]
            filled.sort(key=lambda cell: sum(map(ne, cell, new.cell)))
            yield from islice(chain.from_iterable(cells[cell] for cell in filled), MAX_COMPARED)


def _may_be_one(new: Description, known: Description) -> bool:
    """Whether two descriptions under one name fit one body. Across sources, a first name says little."""
    differences = gaps(new.person, known.person)
    if new.source == known.source:
        # `A-1` and `a1` may be two keys, so where a file lists both, their measurements must agree.
        side_by_side = new.keyed and new.listed and known.listed
        return max(differences, default=0) <= 1 and (not side_by_side or len(differences) >= MIN_MEASUREMENTS)
    if is_full_name(new.person.name or ""):
        return max(differences, default=0) <= 1
    return len(differences) >= MIN_MEASUREMENTS and max(differences) <= NEARLY_EQUAL


def _is_respelling(name: str, other: str) -> bool:
    return (
        name.isalpha()
        and other.isalpha()
        and SequenceMatcher(None, name, other).ratio() >= MIN_NAME_SIMILARITY
    )
