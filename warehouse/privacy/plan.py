"""What `forget` would do, worked out with nothing saved. A dry run stops here."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from warehouse.errors import UserError
from warehouse.history.tables import Tables
from warehouse.home import Home
from warehouse.identity.names import folded, is_full_name
from warehouse.privacy.find import MAX_LISTED, Directory, Subject
from warehouse.privacy.recognition import names_of
from warehouse.privacy.text import candidates
from warehouse.privacy.tombstones import Tombstones
from warehouse.sql import query
from warehouse.tables.images import IMAGES


@dataclass(frozen=True)
class Plan:
    tombstones: Tombstones
    """With the new people added, and not yet saved."""
    subjects: list[Subject]
    already_forgotten: list[str]
    photos: pa.Table
    """The `source`, `origin` and `image_id` of each photo that goes."""
    possible_photos: pa.Table
    """The same for the catalogue photos on her pages, which stay."""
    namesakes: list[Subject]
    named_products: list[str]
    """The products that stay, though they or their brand have her full name."""

    @property
    def is_empty(self) -> bool:
        return not (self.subjects or self.photos.num_rows)


def plan_erasure(
    home: Home, stored: Tables, wanted: Sequence[str], *, catalogue_photos: bool = False
) -> Plan:
    """Find everybody in `wanted`. If any of them is unknown or ambiguous, the whole list is refused."""
    directory, tombstones = Directory(stored), Tombstones.of(home)
    found, faults = {}, []
    for each in dict.fromkeys(wanted):
        try:
            found[each] = directory.find(each)
        except UserError as error:
            faults.append(str(error))
    subjects = list({subject.id: subject for same in found.values() for subject in same}.values())
    photos = _photos(home, stored, subjects, wanted, catalogue_photos)
    unknown = [
        each for each, same in found.items() if not same and each not in photos["image_id"].to_pylist()
    ]
    already = [each for each in unknown if _is_forgotten(each, tombstones)]
    faults += [
        f"Nobody in {home.root} has the name, key or id {each!r}, so nothing was erased. "
        f"{directory.suggestion(each)}"
        for each in [each for each in unknown if each not in already][:MAX_LISTED]
    ]
    if faults:
        raise UserError("\n".join(faults))
    for same in found.values():
        directory.add_to(tombstones, same)
    hers, possible = photos.filter(pc.field("is_hers")), photos.filter(~pc.field("is_hers"))
    tombstones.add_photos(hers["sha256"].to_pylist())
    tombstones.add_ids(set(wanted) & set(hers["image_id"].to_pylist()))
    products = _named_products(stored["garments"], subjects)
    return Plan(tombstones, subjects, already, hers, possible, directory.namesakes(subjects), products)


def _is_forgotten(wanted: str, tombstones: Tombstones) -> bool:
    source, _, key = wanted.partition("/")
    as_id = "b" + wanted[1:] if wanted.startswith("a_") else wanted
    return tombstones.has_label(wanted) or tombstones.has_id(as_id) or tombstones.has_key(source, key)


def _photos(
    home: Home, stored: Tables, subjects: list[Subject], wanted: Sequence[str], catalogue: bool
) -> pa.Table:
    people = [each for subject in subjects for each in subject.descriptions if each.role != "judge"]
    keys = {"source": [each.source for each in people], "person": [each.person.key for each in people]}
    ids = [*(each.own_id for each in people), *(each for each in wanted if each.startswith("i_")), ""]
    return query(
        Path(__file__).with_name("photos.sql"),
        {"ids": ids, "with_catalogue_photos": catalogue},
        keys=pa.table({name: pa.array(values, pa.string()) for name, values in keys.items()}),
        images=home.results.read(IMAGES) if IMAGES.name in home.results.by_table() else IMAGES.empty(),
        **{name: stored[name] for name in ("photos", "wears", "sources")},
    )


def _named_products(garments: pa.Table, subjects: list[Subject]) -> list[str]:
    names = (name for subject in subjects for each in subject.descriptions for name in names_of(each.person))
    if not (full_names := {folded(name) for name in names if is_full_name(name)}):
        return []
    labels = (
        zip(garments["source"].to_pylist(), garments[c].to_pylist(), strict=True) for c in ("name", "brand")
    )
    return sorted(
        f"{label!r} in {source}"
        for source, label in set().union(*labels)
        if label and any(each.name in full_names for each in candidates(label.title()))
    )
