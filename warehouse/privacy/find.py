"""Finding whom a name or an id means, and recording her tombstone."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

import pyarrow as pa

from warehouse.errors import UserError
from warehouse.history.tables import Tables, people_in
from warehouse.home import Home
from warehouse.identity.aliases import alias_of
from warehouse.identity.names import called, folded
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Person
from warehouse.sql import query
from warehouse.tables.catalogue import IMAGE_LINKS
from warehouse.tables.images import IMAGES

_MOST_LISTED = 20


@dataclass
class Subject:
    """Everything that is known of one person, in any source, whether or not she is still published."""

    body_id: str
    descriptions: list[tuple[str, Person]] = field(default_factory=list)

    @property
    def ids(self) -> set[str]:
        """Every id that she has had, or that a merge retired."""
        return {f"b_{alias_of(source, person.key)}" for source, person in self.descriptions}

    @property
    def names(self) -> set[str]:
        return {name for _, person in self.descriptions for name in (person.name, called(person.key)) if name}

    def __str__(self) -> str:
        source, person = self.descriptions[0]
        stated = (person.height_cm, person.bust_cm, person.waist_cm, person.hips_cm)
        measurements = "/".join(f"{value:g}" if value else "?" for value in stated)
        return f"{self.body_id}  {person.name or 'unnamed'!r}, {measurements} cm, from {source}"


def record_tombstone(home: Home, name_or_id: str, records: Tables) -> tuple[str | None, pa.Table]:
    """Record that a person is forgotten. Return her id and her photos: no id if she already was."""
    tombstones = Tombstones.of(home)
    subjects = _subjects(records["people"])
    wanted, as_id = folded(name_or_id), f"b_{name_or_id[2:]}" if name_or_id[:2] in ("a_", "b_") else None
    found = [subject for subject in subjects if as_id in subject.ids]
    found = found or [subject for subject in subjects if wanted and wanted in map(folded, subject.names)]
    if len(found) > 1:
        listed = "".join(f"\n  {subject}" for subject in found[:_MOST_LISTED])
        raise UserError(f"{len(found)} people have that name, so nothing was erased. Give one's id:{listed}")
    if found:
        (subject,) = found
        photos = _photos(home, subject, records["photos"])
        tombstones.add(subject.descriptions, subject.ids, photos["sha256"].to_pylist())
        return subject.body_id, photos
    if tombstones.has_name(name_or_id) or tombstones.has_id(as_id or ""):
        return None, records["photos"].slice(0, 0)
    names = sorted({name for subject in subjects for name in subject.names})
    close = [name for name in names if folded(name).startswith(wanted)][:3] or get_close_matches(
        name_or_id, names
    )
    hint = f"Did you mean {' or '.join(map(repr, close))}?" if close else "Look her up in `bodies`."
    raise UserError(f"Nobody in {home.root} has the name or id {name_or_id!r}, so nothing was erased. {hint}")


def _subjects(people: pa.Table) -> list[Subject]:
    body_of = dict(zip(people["alias"].to_pylist(), people["body_id"].to_pylist(), strict=True))
    subjects: dict[str, Subject] = {}
    for source, person in zip(people["source"].to_pylist(), people_in(people), strict=True):
        body_id = body_of[alias_of(source, person.key)]
        subjects.setdefault(body_id, Subject(body_id)).descriptions.append((source, person))
    return list(subjects.values())


def _photos(home: Home, subject: Subject, photos: pa.Table) -> pa.Table:
    """The stored rows for her photos, and for every edited copy of one."""
    keys = [{"source": source, "person": person.key} for source, person in subject.descriptions]
    holder = home.results.by_table()
    images = home.results.read(IMAGES) if IMAGES.name in holder else IMAGES.empty()
    linked = home.results.read(IMAGE_LINKS) if IMAGE_LINKS.name in holder else IMAGE_LINKS.empty()
    return query(
        Path(__file__).with_name("photos.sql"),
        {"ids": sorted(subject.ids)},
        photos=photos,
        keys=pa.Table.from_pylist(keys),
        images=images,
        image_links=linked,
    )
