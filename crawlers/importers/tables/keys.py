"""Matching the references in one table to the keys in another, however they were retyped."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property

from crawlers.importers.tables.file_table import FileTable
from warehouse.identity.names import folded


class Keys:
    """Finds the key that a reference means: `emma` finds `Emma`, and `7`, as Excel saves it, finds `007`."""

    def __init__(self, meanings: Mapping[str, str], fold: Callable[[str], str] = folded) -> None:
        """`meanings` gives the key for each exact spelling. Spellings that `fold` makes equal are alike."""
        self._exact, self._fold = meanings, fold

    def find(self, reference: str) -> str | None:
        return self._exact.get(reference) or self._loose.get(self._spelling(reference))

    def respell(self, table: FileTable, *names: str) -> None:
        """Write each reference in these columns as the key that it means, if there is one."""
        for name in filter(table.cells.__contains__, names if self._exact else ()):
            table.cells[name] = table.parse(name, lambda text: self.find(text) or text)

    def _spelling(self, text: str) -> str:
        return (
            re.sub(r"^0*(\d+)(?:\.0)?$", r"\1", text)
            if re.fullmatch(r"\d+(\.0)?", text)
            else self._fold(text)
        )

    @cached_property
    def _loose(self) -> dict[str, str]:
        """The key for each spelling that can mean only one."""
        meant: dict[str, set[str]] = {}
        for spelling, key in self._exact.items():
            meant.setdefault(self._spelling(spelling), set()).add(key)
        return {spelling: min(keys) for spelling, keys in meant.items() if spelling and len(keys) == 1}
