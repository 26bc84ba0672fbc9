"""The people who have been forgotten, whom every import and crawl asks about before it stores anything."""

from collections.abc import Collection, Iterable, Iterator
from copy import copy
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from warehouse.history.tables import people_in
from warehouse.home import Home
from warehouse.identity.names import folded, is_full_name
from warehouse.privacy import recognition, text
from warehouse.privacy.marks import Marks, Progress
from warehouse.records import Person

REMOVED = "[removed]"


class Tombstones:
    def __init__(self, path: Path | None) -> None:
        """Read the tombstones in a file. With no path there are none, and they cannot be saved."""
        self.path, self.marks = path, Marks.read(path) if path else Marks()
        # These four are set by `in_source`.
        self._source = ""
        self._living_keys: Collection[str] = ()
        self._living_names: Collection[str] = ()
        self._product_names: Collection[str] = ()

    @classmethod
    def of(cls, home: Home) -> Self:
        return cls(home.store / "tombstones.json")

    def __bool__(self) -> bool:
        return bool(self.marks.marks)

    def in_source(self, source: str, people: pa.Table, garments: pa.Table) -> Self:
        """The tombstones as they apply to one source, given its stored people and its garments.

        Those people were not forgotten, however alike they are. A name that one of them has, or that a
        product or brand has, is not taken for a forgotten person's.
        """
        scoped = copy(self)
        if self:
            scoped._source, scoped._living_keys = source, set(people["key"].to_pylist())
            models = people_in(people.filter(~pc.field("is_customer") | pc.field("is_customer").is_null()))
            scoped._living_names = {folded(name) for model in models for name in recognition.names_of(model)}
            labels = {
                label for column in ("name", "brand", "colour") for label in garments[column].to_pylist()
            }
            found = (each.name for label in labels if label for each in text.candidates(label.title()))
            scoped._product_names = set(filter(self._has_full_name, set(found)))
        return scoped

    @property
    def progress(self) -> Progress:
        return self.marks.progress

    def advance(self, progress: Progress) -> None:
        """Save the tombstones, with how far the erasure has come."""
        assert self.path
        self.marks.progress = progress
        self.marks.write(self.path)

    def add_person(
        self, source: str, person: Person, garments: Collection[str] = (), *, by_name: bool = True
    ) -> None:
        self.marks.add(recognition.facts_of(source, person, garments, by_name=by_name))

    def add_judge(self, source: str, judge: str, garments: Collection[str]) -> None:
        votes = (("vote", judge, garment) for garment in sorted(garments)[: recognition.RECORDS_KEPT])
        self.marks.add([("source", source), ("judge", source, judge), ("label", folded(judge)), *votes])
        if is_full_name(judge):
            self.marks.add(
                [("in full", folded(judge))]
            )  # With no measurements, this keeps out no person who has any.

    def add_ids(self, ids: Iterable[str]) -> None:
        self.marks.add(("id", each) for each in ids)

    def add_photos(self, hashes: Iterable[str]) -> None:
        self.marks.add(("photo", sha256) for sha256 in hashes)

    def has_source(self, source: str) -> bool:
        return self.marks.has("source", source)

    def has_id(self, published_id: str) -> bool:
        return self.marks.has("id", published_id)

    def has_photo(self, sha256: str) -> bool:
        return self.marks.has("photo", sha256)

    def has_label(self, name_or_key: str) -> bool:
        return any(self.marks.has(kind, folded(name_or_key)) for kind in ("label", "name"))

    def has_key(self, source: str, key: str) -> bool:
        """Whether a key was a forgotten person's, and has not since gone to a stranger."""
        return key not in self._living_keys and recognition.has_her_key(self.marks, source, Person(key))

    def may_be_customer(self, source: str, key: str) -> bool:
        """A quick test that spares `resembles` for nearly all of a shop's customers."""
        return self.marks.has("label", key) or self.marks.has("key", source, key)

    def resembles(
        self, source: str, person: Person, garments: Collection[str] | None = None, *, by_name: bool = True
    ) -> bool:
        """Whether a description is of a forgotten person. `garments` are those that its records name."""
        if recognition.has_her_key(self.marks, source, person):
            return True
        return person.key not in self._living_keys and (
            (by_name and recognition.has_her_name(self.marks, source, person))
            or recognition.has_her_description(self.marks, person, garments)
        )

    def has_judge(self, source: str, judge: str, garments: Collection[str] = ()) -> bool:
        """Whether a judge was forgotten, or has the name of a person who was."""
        name, has = folded(judge), self.marks.has
        if has("judge", source, judge):
            return True
        if recognition.is_name(judge) and name not in self._living_names:
            if self._has_full_name(name) or has("own name", source, name) or has("name", name):
                return True
            # The same file under a new source's name. A judge such as `a` may be anybody's.
            return any(has("vote", judge, garment) for garment in garments)
        return False

    def has_name(self, name: str) -> bool:
        """Whether a folded name is one that a forgotten person had in this source, or her full name."""
        has = self.marks.has
        is_own = has("own name", self._source, name) or has("model", self._source, name)
        return name not in self._living_names and (is_own or self._has_full_name(name))

    def named_in(self, markup: str) -> bool:
        """Whether a page, an address or a text names a forgotten person, and does not merely use the word."""
        return bool(self) and any(self._names_in(text.readable(markup)))

    def without_notes(self, description: str) -> str:
        """A text without its sentences about forgotten people."""
        return text.without_sentences(description, [name.start for name in self._names_in(description)])

    def redact(self, message: str) -> str:
        """A message with forgotten people's names replaced."""
        for name in {message[name.start : name.end] for name in self._names_in(message)} if self else ():
            message = message.replace(name, REMOVED)
        return message

    def _names_in(self, content: str) -> Iterator[text.Candidate]:
        """A first name counts only in a note on a wearer. A full name counts unless it is a product's."""
        is_forgotten: dict[str, bool] = {}
        for each in text.candidates(content):
            if each.name not in is_forgotten:
                is_forgotten[each.name] = self.has_name(each.name)
            if is_forgotten[each.name] and (
                text.is_in_a_note(content, each)
                or (
                    each.is_several_words
                    and self._has_full_name(each.name)
                    and not (each.name in self._product_names or text.names_a_product(content, each))
                )
            ):
                yield each

    def _has_full_name(self, name: str) -> bool:
        return self.marks.has("in full", name) or self.marks.has("full name", name)
