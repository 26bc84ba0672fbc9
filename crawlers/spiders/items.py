"""The items that every spider shares. This module does not import Scrapy, so any process can load them."""

from dataclasses import dataclass, field, replace
from typing import Literal

from crawlers.context import PassingError
from warehouse.errors import UserError
from warehouse.records import Photo, Reject, Snapshot, Traffic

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

    def as_reject(self) -> Reject:
        return Reject(self.url, self.what, None, self.reason, self.person)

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


@dataclass
class PhotoDownloads:
    """The result of downloading some photos."""

    photos: dict[str, str] = field(default_factory=dict)  # each URL's hash in the photo store
    rejects: list[Reject] = field(default_factory=list)
    failed: set[str] = field(default_factory=set)  # URLs that may work next time
    traffic: Traffic = field(default_factory=Traffic)  # of the whole crawl

    def add_to(self, snapshot: Snapshot, wanted: list[Photo]) -> None:
        """Complete a snapshot with those of the `wanted` photos that arrived, and why the rest did not."""
        arrived = (photo for photo in wanted if photo.origin in self.photos)
        snapshot.photos += [replace(photo, sha256=self.photos[photo.origin]) for photo in arrived]
        owners = {photo.origin: photo.person for photo in wanted}
        snapshot.rejects += [replace(reject, person=owners[reject.origin]) for reject in self.rejects]
        snapshot.rejects.sort(key=lambda reject: reject.origin)
        snapshot.failed |= self.failed
        snapshot.traffic = self.traffic
