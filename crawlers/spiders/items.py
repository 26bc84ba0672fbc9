"""The items that every spider shares."""

from dataclasses import dataclass
from typing import Literal

from crawlers.context import PassingError
from warehouse.errors import UserError

FailureKind = Literal["gone", "transient", "disallowed", "permanent"]
"""A 404 or 410; worth trying later; disallowed by robots.txt; anything else that a retry would not mend."""


@dataclass(slots=True)
class FailedRequest:
    """A URL that could not be downloaded or read."""

    url: str
    what: str  # such as `page`, `listing` or `photo`; it becomes `rejects.field`
    reason: str
    kind: FailureKind = "permanent"
    status: int | None = None
    person: str | None = None  # the key of the person whom the request is about

    def as_error(self, subject: str | None = None) -> UserError:
        """The error that ends a crawl which cannot do without this URL. `subject` replaces the URL in it."""
        cause = f"Cannot read {subject or self.url}: {self.reason}."
        if self.kind == "transient":
            return PassingError(f"{cause} Check the address, or try again later.")
        if self.kind == "disallowed":
            return UserError(f"{cause} Ask the site's owner to allow Dressform.")
        return UserError(f"{cause} Check the address and the source's settings.")


@dataclass(slots=True)
class StoredPhoto:
    """A photo that was downloaded, or found unchanged, and its hash in the photo store."""

    url: str
    sha256: str


def too_large(limit_bytes: int) -> str:
    """The reason for refusing a download. The limit is rounded to tenths of a MB, if it is over 10."""
    megabytes = limit_bytes / 1e6
    return f"it is larger than the limit of {round(megabytes, 1) if megabytes > 10 else megabytes:g} MB"
