"""The file of tombstones: a set of marks, each the salted hash of one fact about a forgotten person.

A mark can only be tested against a guess. The salt is in the same file, so whoever has the file and a list
of names can tell which of them were forgotten.
"""

import hashlib
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from warehouse.errors import UserError
from warehouse.store.files import write_atomically

Fact = tuple[str, ...]
Progress = Literal["recorded", "erased", "done"]
"""How far the latest erasure has come: her rows are still stored, or still published, or gone."""


class Marks(BaseModel):
    salt: str = Field(default_factory=lambda: secrets.token_hex(16))
    marks: set[str] = set()
    progress: Progress = "done"

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()
        except ValidationError:
            raise UserError(
                f"{path} is damaged, so forgotten people could come back. Restore it from a backup."
            ) from None

    def write(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json().encode())

    def add(self, facts: Iterable[Fact]) -> None:
        self.marks.update(map(self._mark, facts))

    def has(self, *fact: str) -> bool:
        return self._mark(fact) in self.marks

    def _mark(self, fact: Fact) -> str:
        return hashlib.sha256(ascii((self.salt, *fact)).encode()).hexdigest()[:32]
