"""The spiders that download given URLs: photos, one large file, or one page."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from scrapy.http import Response

from crawlers.middlewares.archive import NOT_ARCHIVED, validators_of
from crawlers.spiders.archive import Page, Validators
from crawlers.spiders.base import BaseSpider, Phases
from crawlers.spiders.items import FailedRequest, StoredPhoto
from warehouse.records import Photo, Reject, Snapshot, Traffic
from warehouse.store.files import UNFINISHED, checksum, flush

FILE_TIMEOUT_S = 3600  # for a zip file of gigabytes, which a page's timeout would not cover


class PhotoSpider(BaseSpider):
    """Downloads the `wanted` photos. The shop and celebrity spiders extend it, for their last phase."""

    name = "photos"
    wanted: list[Photo]
    revalidate = False  # request stored photos again, where their server gave validators

    def phases(self) -> Phases[Snapshot]:
        return self.download_photos(Snapshot(), self.wanted)

    def download_photos(
        self, snapshot: Snapshot, wanted: list[Photo], may_have_changed: Collection[str] = ()
    ) -> Phases[Snapshot]:
        """Complete a snapshot with the photos that arrive, the whole crawl's failures, and its traffic."""
        owners = {photo.origin: photo.person for photo in wanted}
        yield "photos", (each for url in owners for each in self._photo(url, owners[url], may_have_changed))
        stored = {photo.url: photo.sha256 for photo in self.items[StoredPhoto]}
        snapshot.photos += [
            replace(each, sha256=stored[each.origin]) for each in wanted if each.origin in stored
        ]
        snapshot.failed |= {failed.url for failed in self.failures("photo") if failed.kind != "gone"}
        failures, stat = self.items[FailedRequest], self.crawler.stats.get_value
        snapshot.rejects += [Reject(each.url, each.what, None, each.reason, each.person) for each in failures]
        snapshot.rejects.sort(key=lambda reject: reject.origin)
        snapshot.traffic = Traffic(stat("traffic/pages", 0), stat("traffic/bytes", 0), len(failures))
        return snapshot

    def _photo(self, url: str, person: str | None, may_have_changed: Collection[str]) -> Iterator[Any]:
        """The stored photo if there is no need to ask for it again, or else a request."""
        entry, limit = self.archive.entry(url), self.context.limits.photo_bytes
        meta: dict[str, Any] = {"is_page": False, "download_maxsize": limit, "person": person}
        if entry and entry.sha256 and entry.sha256 in self.context.photos:
            is_cheap = self.revalidate and (entry.validators.etag or entry.validators.modified)
            if self.offline or entry.resumed or not (is_cheap or url in may_have_changed):
                yield StoredPhoto(url, entry.sha256)
                return
            meta |= {"validators": entry.validators, "stored_sha256": entry.sha256}
        if not self.offline:
            yield self.request(url, self.parse_photo, "photo", meta, self.on_photo_error)
        elif not entry or entry.sha256:
            yield FailedRequest(url, "photo", NOT_ARCHIVED, person=person)

    def parse_photo(self, response: Response) -> Iterator[StoredPhoto | FailedRequest]:
        meta, tombstones = response.meta, self.context.tombstones
        if response.status == 304:
            self.archive.set_entry(meta["url"], meta["validators"], meta["stored_sha256"])
            yield StoredPhoto(meta["url"], meta["stored_sha256"])
        elif response.body.lstrip()[:1] in (b"", b"<", b"{"):  # an error page must not replace a good photo
            reason = "the server sent something that is not a photo"
            yield FailedRequest(meta["url"], "photo", reason, person=meta["person"])
        elif not (tombstones and tombstones.has_photo(sha256(response.body).hexdigest())):
            photo = StoredPhoto(meta["url"], self.context.photos.put(response.body))
            self.archive.set_entry(photo.url, validators_of(response), photo.sha256)
            yield photo

    def on_photo_error(self, failure: Any) -> Iterator[FailedRequest]:
        failed = self.failed_request(failure)
        if failed.kind == "gone" and "stored_sha256" in failure.request.meta:
            self.archive.set_entry(failed.url, Validators(failed.url), None)
        yield failed


class FileSpider(BaseSpider):
    """Streams `url` to `path`, unless the copy there is intact and current."""

    name = "file"
    url: str
    path: Path

    def phases(self) -> Phases[None]:
        entry, draft = self.archive.entry(self.url), self.path.with_name(f"{UNFINISHED}{self.path.name}")
        intact = entry and self.path.exists() and checksum(self.path) == entry.sha256
        meta = {
            "is_page": False,
            "validators": entry.validators if entry and intact else None,
            "dont_obey_robotstxt": True,  # the user named this file, so it is not crawled
            "body_file": draft,
            "download_maxsize": self.context.limits.archive_bytes,
            "download_timeout": FILE_TIMEOUT_S,
        }
        yield "files", [self.request(self.url, self.parse_file, "file", meta, draft=draft)]
        draft.unlink(missing_ok=True)
        for failed in self.items[FailedRequest]:
            raise failed.as_error()

    def parse_file(self, response: Response, draft: Path) -> None:
        if response.status != 304:
            flush(draft)
            self.archive.set_entry(self.url, validators_of(response), checksum(draft.replace(self.path)))


class PageSpider(BaseSpider):
    """Downloads the page at `url`, without storing it."""

    name = "page"
    url: str

    def phases(self) -> Phases[Page]:
        meta = {"extract": lambda page: (page.body, False)}
        yield "pages", [self.request(self.url, lambda response: [response.meta["page"]], "page", meta)]
        for failed in self.items[FailedRequest]:
            raise failed.as_error()
        return self.items[Page][0]
