"""Finding whom the names, keys and ids given to `forget` mean, with every description of each of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from warehouse.catalogue.build import resolving_keys
from warehouse.errors import UserError
from warehouse.history.tables import Tables, people_in
from warehouse.identity.names import TOLERANCES_CM, called, folded
from warehouse.privacy.erase import PUBLISHED_ID, garments_by
from warehouse.privacy.recognition import is_name, names_of
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Person

MAX_LISTED = 20


@dataclass(frozen=True)
class Description:
    """What one source holds of somebody under one key."""

    source: str
    person: Person
    own_id: str
    role: str
    """`described`, `referred` where records name a key that nothing describes, or `judge`."""
    is_customer: bool

    @property
    def measured(self) -> int:
        return sum(bool(getattr(self.person, name)) for name in (*TOLERANCES_CM, "weight_kg"))


@dataclass
class Subject:
    """One person or judge, whether or not she is still published."""

    id: str
    descriptions: list[Description] = field(default_factory=list)

    @property
    def measured(self) -> int:
        return max(each.measured for each in self.descriptions)

    def __str__(self) -> str:
        best = max(self.descriptions, key=lambda each: each.measured)
        values = (getattr(best.person, name) for name in TOLERANCES_CM)
        facts = "/".join(f"{value:g}" if value else "?" for value in values) + " cm"
        facts = "a judge" if best.role == "judge" else facts if best.measured else "no measurements"
        sources = " and ".join(dict.fromkeys(each.source for each in self.descriptions))
        name = best.person.name or called(best.person.key) or "unnamed"
        return f"{self.id}  {name!r}, {facts}, from {sources}"


class Directory:
    """Everybody in a home, indexed by id, key and name."""

    def __init__(self, stored: Tables) -> None:
        self._stored = stored
        with resolving_keys(stored) as connection:
            sql = Path(__file__).with_name("descriptions.sql").read_text(encoding="utf-8")
            self._rows = connection.sql(sql).to_arrow_table()
        self._by_subject: dict[str, list[int]] = defaultdict(list)
        self._by_label: dict[str, list[str]] = defaultdict(list)
        columns = (self._rows[name].to_pylist() for name in ("subject", "own_id", "source", "key", "name"))
        for position, (subject, own_id, source, key, name) in enumerate(zip(*columns, strict=True)):
            self._by_subject[subject].append(position)
            for label in {own_id, f"{source}/{key}", folded(key), folded(called(key)), folded(name or "")} - {
                ""
            }:
                self._by_label[label].append(subject)

    def find(self, wanted: str) -> list[Subject]:
        """The person that a name, a key, SOURCE/KEY or an id means, with her twins in other sources.

        The list is empty if it means nobody. A name that means several people is an error.
        """
        is_id = PUBLISHED_ID.fullmatch(wanted)
        exact = "b" + wanted[1:] if is_id and wanted[0] == "a" else wanted
        found = self._labelled([exact]) if is_id or "/" in wanted else []
        if not (found := found or self._labelled([folded(wanted)])):
            return []
        first = max(found, key=lambda subject: subject.measured)
        same = [first, *self._twins(first)]
        if not {subject.id for subject in found} <= {subject.id for subject in same}:
            listed = "".join(f"\n  {subject}" for subject in found[:MAX_LISTED])
            raise UserError(
                f"{len(found)} people have the name or key {wanted!r}, so nothing was erased. "
                f"Give an id:{listed}"
            )
        return same

    def namesakes(self, subjects: Sequence[Subject]) -> list[Subject]:
        """The others who have the name of one of these."""
        names = (
            name for subject in subjects for each in subject.descriptions for name in names_of(each.person)
        )
        ids = {subject.id for subject in subjects}
        return [other for other in self._labelled(map(folded, filter(is_name, names))) if other.id not in ids]

    def suggestion(self, wanted: str) -> str:
        names = sorted(pc.unique(self._rows["name"]).drop_null().to_pylist())
        close = [name for name in names if folded(name).startswith(folded(wanted))][:3]
        close = close or get_close_matches(wanted, names)
        return f"Did you mean {' or '.join(map(repr, close))}?" if close else "Look her up in `body_aliases`."

    def add_to(self, tombstones: Tombstones, subjects: Iterable[Subject]) -> None:
        """Give the tombstones the facts that recognise one person, who may be several subjects."""
        descriptions = [each for subject in subjects for each in subject.descriptions]
        is_measured = any(each.measured for each in descriptions)
        for each in descriptions:
            tombstones.add_ids([each.own_id])
            if each.role == "judge":
                tombstones.add_judge(each.source, each.person.key, self._garments(each))
            else:
                # A name with no measurements shuts out every namesake, so a fuller description gives it.
                by_name = not each.is_customer and (each.measured > 0 or not is_measured)
                tombstones.add_person(each.source, each.person, self._garments(each), by_name=by_name)

    def _twins(self, subject: Subject) -> list[Subject]:
        """Those whom her tombstone would keep out if their sources were read for the first time."""
        trial = Tombstones(None)
        self.add_to(trial, [subject])
        her_sources = {each.source for each in subject.descriptions if each.role == "described"}

        def is_her(other: Description) -> bool:
            if other.role == "judge":
                return trial.has_judge(other.source, other.person.key, self._garments(other))
            if other.role == "described" and (
                other.source in her_sources or (other.measured and not subject.measured)
            ):
                return False
            return trial.resembles(
                other.source, other.person, self._garments(other), by_name=not other.is_customer
            )

        labels = (
            label for each in subject.descriptions for label in (each.person.key, *names_of(each.person))
        )
        others = (other for other in self._labelled(map(folded, labels)) if other.id != subject.id)
        return [other for other in others if any(map(is_her, other.descriptions))]

    def _garments(self, description: Description) -> set[str]:
        kind, key = "judge" if description.role == "judge" else "key", description.person.key
        return garments_by(self._stored, kind, [key], description.source)[key]

    def _labelled(self, labels: Iterable[str]) -> list[Subject]:
        ids = sorted({subject for label in labels for subject in self._by_label.get(label, ())})
        return [Subject(id, self._descriptions(self._rows.take(self._by_subject[id]))) for id in ids]

    @staticmethod
    def _descriptions(rows: pa.Table) -> list[Description]:
        return [
            Description(row["source"], person, row["own_id"], row["role"], bool(row["is_customer"]))
            for row, person in zip(rows.to_pylist(), people_in(rows), strict=True)
        ]
