"""The paths, stores and limits that a source is read with."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from crawlers.source import Limits
from warehouse.errors import UserError
from warehouse.privacy.tombstones import Tombstones
from warehouse.store.photos import PhotoStore


class PassingError(UserError):
    """A temporary failure, such as a site that is down. The source is tried again."""


@dataclass(frozen=True)
class SourceContext:
    """What one source's reader may use during one run."""

    name: str
    root: Path  # the home, where relative paths in the settings start
    folder: Path  # this source's own folder, for its archive and caches
    photos: PhotoStore
    limits: Limits
    contact: str | None
    tombstones: Tombstones
    progress: Callable[[str], None]

    def existing(self, path: str, setting: str) -> Path:
        """The file or folder that one of the source's settings names."""
        found = self.root / Path(path).expanduser()
        if not found.exists():
            raise UserError(
                f"There is no {found}. Correct `sources.{self.name}.{setting}` in dressform.toml."
            )
        return found
