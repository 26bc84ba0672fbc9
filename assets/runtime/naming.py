"""The names of Dressform's Dagster objects, which take a prefix inside a larger deployment."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import dagster as dg

from warehouse.errors import UserError


@dataclass(frozen=True)
class Naming:
    prefix: str | None = None

    def __post_init__(self) -> None:
        if self.prefix and not re.fullmatch(r"\w+", self.prefix, re.ASCII):  # such as `fit` or `shop_2`
            raise UserError(f"The key prefix `{self.prefix}` may hold only letters, digits and `_`.")

    def key(self, *path: str) -> dg.AssetKey:
        return dg.AssetKey([self.prefix, *path] if self.prefix else path)

    def name(self, name: str) -> str:
        """The name of a job, schedule, op, group or resource."""
        return f"{self.prefix}_{name}" if self.prefix else name

    @property
    def resource(self) -> str:
        return self.name("dressform")


def source_identifiers(sources: Iterable[str]) -> dict[str, str]:
    """Each source's name with `_` for `-`, which Dagster allows in no job, schedule or op name.

    Where that would give two sources one name, as for `my-shop` and `my_shop`, the first gains a final `_`.
    """
    identifiers: dict[str, str] = {}
    for source in sorted(sources, key=lambda name: ("-" in name, name)):
        identifier = source.replace("-", "_")
        while identifier in identifiers.values():
            identifier += "_"
        identifiers[source] = identifier
    return identifiers
