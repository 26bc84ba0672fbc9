"""The spiders that download given URLs: photos, one large file, or one page."""

from collections.abc import Collection, Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from scrapy.http import Response

from crawlers.middlewares.archive import NOT_ARCHIVED, validators_of
from crawlers.spiders.archive import Page, Validators
from crawlers.spiders.base import BaseSpider, Phases
from crawlers.spiders.items import FailedRequest, PhotoDownloads, StoredPhoto
from warehouse.records import Reject, Traffic
from warehouse.store.files import UNFINISHED, checksum, flush

FILE_TIMEOUT_S = 3600  # for a zip file of gigabytes, which a page's timeout would not cover


class PhotoSpider(BaseSpider):
    """Downloads the photos at `urls`. The shop and celebrity spiders extend it, for their last phase."""

    name = "photos"
    urls: list[str]

    def phases(self) -> Phases[Any]:
        return self.download_photos(self.urls)

    def download_photos(
        self, urls: Iterable[str], *, revalidate: bool = False, may_have_changed: Collection[str] = ()
    ) -> Phases[PhotoDownloads]:
        """Put photos in the photo store.

        One that is already stored is requested again only with `revalidate`. If its server gave no
        validators, that costs the whole download, so it must also be in `may_have_changed`.
        """
        downloads, requests = PhotoDownloads(), []
        for url in dict.fromkeys(urls):
            entry = self.archive.entry(url)
            meta: dict[str, Any] = {"is_page": False, "download_maxsize": self.context.limits.photo_bytes}
            if entry and entry.sha256 and entry.sha256 in self.context.photos:
                worth_asking = entry.validators.etag or entry.validators.modified or url in may_have_changed
                if self.offline or entry.resumed or not (revalidate and worth_asking):
                    downloads.photos[url] = entry.sha256
                    continue
                meta |= {"validators": entry.validators, "stored_sha256": entry.sha256}
            if not self.offline:
                requests.append(self.request(url, self.parse_photo, "photo", meta, self.on_photo_error))
            elif not entry or entry.sha256:
                downloads.failed.add(url)
                downloads.rejects.append(Reject(url, "photo", None, NOT_ARCHIVED))
        yield "photos", requests
        downloads.photos |= {photo.url: photo.sha256 for photo in self.items[StoredPhoto]}
        failures = self.failures("photo")
        downloads.rejects += [failed.as_reject() for failed in failures]
        downloads.failed |= {failed.url for failed in failures if failed.kind != "gone"}
        pages, received = (self.crawler.stats.get_value(f"traffic/{name}", 0) for name in ("pages", "bytes"))
        downloads.traffic = Traffic(pages, received, errors=len(self.items[FailedRequest]))
        return downloads

    def parse_photo(self, response: Response) -> Iterator[StoredPhoto | FailedRequest]:
        meta, tombstones = response.meta, self.context.tombstones
        if response.status == 304:
            self.archive.set_entry(meta["url"], meta["validators"], meta["stored_sha256"])
            yield StoredPhoto(meta["url"], meta["stored_sha256"])
        elif response.body.lstrip()[:1] in (b"", b"<", b"{"):  # an error page must not replace a good photo
            yield FailedRequest(meta["url"], "photo", "the server sent something that is not a photo")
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
    """Streams `url` to `path`, unless the copy there is intact and current. The user named it, so
    robots.txt does not apply."""

    name = "file"
    url: str
    path: Path

    def phases(self) -> Phases[None]:
        entry, draft = self.archive.entry(self.url), self.path.with_name(f"{UNFINISHED}{self.path.name}")
        intact = entry and self.path.exists() and checksum(self.path) == entry.sha256
        meta = {
            "is_page": False,
            "validators": entry.validators if entry and intact else None,
            "dont_obey_robotstxt": True,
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
