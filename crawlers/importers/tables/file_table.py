"""A user's table as columns of text. A cell that cannot be read is rejected, and the rest of its row kept."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import not_
from typing import Self, TypeVar

from crawlers.parsing.units import UnitError
from warehouse.errors import UserError
from warehouse.records import Reject

T = TypeVar("T")
Cells = list[str | None]  # one for each row; None where it is blank


@dataclass(frozen=True, slots=True)
class Row:
    origin: str
    cells: dict[str, str]  # by column name, without the blank cells


@dataclass
class FileTable:
    label: str  # the file, as the settings name it
    numbers: list[int] = field(default_factory=list)  # each row's number in the file
    cells: dict[str, Cells] = field(default_factory=dict)  # by column name
    headings: dict[str, str] = field(default_factory=dict)  # each column's heading in the file
    units: dict[str, str] = field(default_factory=dict)  # the unit or currency that a heading states
    header: list[str] = field(default_factory=list)  # every heading in the file
    unread: list[str] = field(default_factory=list)  # the headings that mean no column
    rejects: list[Reject] = field(default_factory=list)  # shared with the tables made from this one

    @property
    def origins(self) -> list[str]:
        return list(map(self.origin, range(len(self.numbers))))

    @property
    def rows(self) -> list[Row]:
        return [
            Row(origin, {name: cell for name, cell in zip(self.cells, cells, strict=True) if cell})
            for origin, *cells in zip(self.origins, *self.cells.values(), strict=True)
        ]

    def origin(self, index: int) -> str:
        return f"{self.label}, row {self.numbers[index]}"

    def column(self, name: str) -> Sequence[str | None]:
        """A column's cells, which are all blank if the file lacks it."""
        return self.cells.get(name) or [None] * len(self.numbers)

    def distinct(self, name: str) -> list[str]:
        return list(filter(None, dict.fromkeys(self.cells.get(name, ()))))

    def parse(self, name: str, parser: Callable[[str], T]) -> list[T | None]:
        """Each row's value: None where the cell is blank, or where `parser` raises UnitError.

        Each distinct text is parsed once, so a long file costs little more than a short one.
        """
        values: dict[str | None, T] = {}
        reasons: dict[str | None, str] = {}
        for text in self.distinct(name):
            try:
                values[text] = parser(text)
            except UnitError as error:
                reasons[text] = str(error).replace(f"'{text}' is", "it is")
        for index, cell in enumerate(self.column(name) if reasons else ()):
            if cell in reasons:
                self.reject(index, name, reasons[cell])
        return list(map(values.get, self.column(name)))

    def reject(self, index: int, name: str | None, reason: str) -> None:
        text, person = (self.cells[each][index] if each in self.cells else None for each in (name, "person"))
        self.rejects.append(Reject(self.origin(index), name, text, reason, person))

    def where(self, keep: Iterable[object]) -> Self:
        """The rows for which `keep` is true."""
        if all(mask := list(keep)):
            return self
        cells = {name: list(compress(column, mask)) for name, column in self.cells.items()}
        return replace(self, numbers=list(compress(self.numbers, mask)), cells=cells)

    def take(self, indices: Sequence[int]) -> Self:
        cells = {name: [column[index] for index in indices] for name, column in self.cells.items()}
        return replace(self, numbers=[self.numbers[index] for index in indices], cells=cells)

    def select(self, names: dict[str, str]) -> Self:
        """The columns that are keys of `names`, under the names that are its values."""

        def renamed(by_name: dict[str, T]) -> dict[str, T]:
            return {new: by_name[old] for old, new in names.items() if old in by_name}

        return replace(
            self, cells=renamed(self.cells), headings=renamed(self.headings), units=renamed(self.units)
        )

    def requiring(self, name: str) -> Self:
        """The rows that have this cell. The others are rejected."""
        return self.without((not cell for cell in self.column(name)), f"the row has no `{name}`", name)

    def without(self, rejected: Iterable[object], reason: str, name: str | None = None) -> Self:
        """The rows for which `rejected` is false. The others are rejected, with their `name` cell."""
        mask = list(rejected)
        for index in compress(range(len(mask)), mask):
            self.reject(index, name, reason)
        return self.where(map(not_, mask))

    def refusal(self, name: str, problem: str, *headings: str) -> UserError:
        """The error for a column that would be misread throughout. `headings` would settle what it holds."""
        theirs = self.headings[name]
        choices = " or ".join(f"`{heading}`" for heading in headings)
        fix = f" Head it {choices}, in the file or under `columns` in the settings." if headings else ""
        return UserError(f"In {self.label}, `{theirs}` {problem}.{fix}")


def last_stated(keys: Sequence[str | None], values: Sequence[T | None]) -> dict[str | None, T]:
    """For each key, the last of its values that is not None."""
    return {key: value for key, value in zip(keys, values, strict=True) if value is not None}
