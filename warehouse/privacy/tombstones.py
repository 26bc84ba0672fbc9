"""The people who have been forgotten, as salted hashes that recognise them but cannot be read."""

import hashlib
import html
import re
import secrets
from collections.abc import Iterable, Iterator
from math import ceil
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from pydantic import BaseModel, Field, ValidationError

from warehouse.errors import UserError
from warehouse.home import Home
from warehouse.identity.names import HEIGHT_TOLERANCE_CM, WORD, called, folded, is_full_name
from warehouse.records import Person
from warehouse.store.files import write_atomically

REMOVED = "[removed]"
_LONGEST_NAME_WORDS = 6

Progress = Literal["recorded", "erased", "done"]
"""How far the latest erasure has come: her rows are still stored, or still published, or gone."""


class _Stored(BaseModel):
    salt: str = Field(default_factory=lambda: secrets.token_hex(16))
    marks: set[str] = set()
    name_lengths: set[int] = set()  # spares hashing nearly every run of words in a page
    progress: Progress = "done"


class Tombstones:
    @classmethod
    def of(cls, home: Home) -> "Tombstones":
        return cls(home.store / "tombstones.json")

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._stored = _Stored.model_validate_json(path.read_bytes()) if path.exists() else _Stored()
        except ValidationError:
            raise UserError(
                f"{path} is damaged, so forgotten people could come back. Restore it from a backup."
            ) from None

    def __bool__(self) -> bool:
        return bool(self._stored.marks)

    @property
    def progress(self) -> Progress:
        return self._stored.progress

    def advance(self, progress: Progress) -> None:
        self._stored.progress = progress
        write_atomically(self.path, self._stored.model_dump_json().encode())

    def add(self, people: Iterable[tuple[str, Person]], ids: Iterable[str], photos: Iterable[str]) -> None:
        """Record each source's descriptions of a person, her ids and the hashes of her photos."""
        facts: list[tuple[str, ...]] = [("id", body_id) for body_id in ids]
        facts += [("photo", sha256) for sha256 in photos]
        for source, person in people:
            facts += [("source", source), ("key", source, person.key)]
            names = _names(person)
            if _names(Person(person.key)) or called(person.key) != person.key:
                facts.append(("anywhere", folded(person.key)))
            for name in names:
                facts.append(("name", folded(name)))
                facts.append(("model", source, folded(name), _height(person.height_cm)))
                facts.append(("model", source, folded(name)))
                if is_full_name(name):
                    facts.append(("full name", folded(name)))
                self._stored.name_lengths.add(len(folded(name)))
        self._stored.marks.update(self._mark(*fact) for fact in facts)
        self.advance("recorded")

    def has_source(self, source: str) -> bool:
        return self._has("source", source)

    def has_id(self, body_id: str) -> bool:
        return self._has("id", body_id)

    def has_photo(self, sha256: str) -> bool:
        return self._has("photo", sha256)

    def has_name(self, name: str) -> bool:
        return self._has("name", folded(name))

    def has_key(self, source: str, key: str) -> bool:
        return self._has("key", source, key)

    def resembles(self, source: str, person: Person) -> bool:
        """Whether a new description may be of a forgotten person.

        A full name is enough. A first name is not, outside her own source or at another height.
        """
        heights = ["?"]
        if person.height_cm:
            reach = ceil(HEIGHT_TOLERANCE_CM)
            heights += [_height(person.height_cm + step) for step in range(-reach, reach + 1)]
        return self._has("anywhere", folded(person.key)) or any(
            self._has("full name", name)
            or (person.height_cm is None and self._has("model", source, name))
            or any(self._has("model", source, name, height) for height in heights)
            for name in map(folded, _names(person))
        )

    def named_in(self, text: str, *, in_full: bool = False) -> bool:
        """Whether text, markup or an address holds a forgotten name (or one with a surname)."""
        if not self:
            return False
        text = re.sub(r"\\u([0-9a-fA-F]{4})|\\[nrt]", lambda code: chr(int(code[1] or "20", 16)), text)
        return any(self._spans(html.unescape(unquote(text)), "full name" if in_full else "name"))

    def redact(self, text: str, *, in_full: bool = False) -> str:
        """The text without forgotten names. A first name in lower case, like `summer`, is just a word."""
        kept, position = "", 0
        for start, end in self._spans(text, "full name" if in_full else "name"):
            name = text[start:end]
            if start >= position and (not name.islower() or self._has("full name", folded(name))):
                kept += text[position:start] + REMOVED
                position = end
        return kept + text[position:]

    def _spans(self, text: str, kind: str) -> Iterator[tuple[int, int]]:
        words = list(WORD.finditer(text))
        spelt = {word: folded(word) for word in {word[0] for word in words}}
        for first, start in enumerate(words):
            name = ""
            for word in words[first : first + _LONGEST_NAME_WORDS]:
                name += spelt[word[0]]
                if len(name) in self._stored.name_lengths and self._has(kind, name):
                    yield start.start(), word.end()

    def _mark(self, *fact: str) -> str:
        return hashlib.sha256(ascii((self._stored.salt, *fact)).encode()).hexdigest()[:32]

    def _has(self, *fact: str) -> bool:
        return self._mark(*fact) in self._stored.marks


def _names(person: Person) -> set[str]:
    """What she is called, leaving out a bare number or letter, which any text may hold."""
    names = {person.name or "", called(person.key)}
    return {name for name in names if len(folded(name)) > 1 and any(map(str.isalpha, name))}


def _height(height_cm: float | None) -> str:
    return "?" if height_cm is None else str(round(height_cm))
