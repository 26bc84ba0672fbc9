"""One crawl's access to the web: through its archive, conditionally, or from the archive alone."""

import gc
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import timedelta
from hashlib import sha256

from crawlers.context import PassingError, SourceContext
from crawlers.spiders.archive import Archive, Page, as_page
from crawlers.spiders.fetch.client import Fetcher
from crawlers.spiders.fetch.messages import Answer, Failure, Order, Validators
from crawlers.spiders.settings import WebSource
from warehouse.errors import UserError
from warehouse.records import Photo, Reject, Snapshot, Traffic

PROGRESS_EVERY_S = 5.0
GC_THRESHOLD = (
    100_000  # a crawl's records live to its end, and collecting would only walk them again and again
)
_GONE = "the server answered that it is gone"
_NOT_ARCHIVED = "it is not in the archive"

Digest = Callable[[Page], tuple[bytes, bool]]
"""Reduces a page to what is wanted of it, and says whether even that may be kept."""


@dataclass
class Downloads:
    """What came of asking for some photos."""

    photos: dict[str, str] = field(default_factory=dict)  # each address's hash in the photo store
    rejects: list[Reject] = field(default_factory=list)
    failed: set[str] = field(default_factory=set)  # these may be back next time
    traffic: Traffic = field(default_factory=Traffic)

    def add_to(self, snapshot: Snapshot, wanted: list[Photo]) -> None:
        """Complete a snapshot with those of the `wanted` photos that arrived, and why the rest did not."""
        snapshot.photos += [
            replace(photo, sha256=self.photos[photo.origin])
            for photo in wanted
            if photo.origin in self.photos
        ]
        owners = {photo.origin: photo.person for photo in wanted}
        snapshot.rejects += [replace(reject, person=owners[reject.origin]) for reject in self.rejects]
        snapshot.rejects.sort(key=lambda reject: reject.origin)
        snapshot.failed |= self.failed


class Visit:
    def __init__(self, context: SourceContext, archive: Archive, fetcher: Fetcher | None) -> None:
        self.context = context
        self.archive = archive
        self.fetcher = fetcher
        self.traffic = fetcher.traffic if fetcher else Traffic()

    def page(self, url: str, digest: Digest | None = None) -> Page | Failure:
        (page,) = self.pages([url], "pages", digest)
        return page

    def pages(
        self, urls: Iterable[str], what: str, digest: Digest | None = None, *, crawled: bool = True
    ) -> Iterator[Page | Failure]:
        """Each page, in any order. With a `digest`, only that is returned and archived."""
        orders, known = [], set()
        for url in dict.fromkeys(urls):
            entry = self.archive.entry(url)
            if self.fetcher and not (entry and entry.resumed):
                validators = entry.validators if entry and entry.sha256 else None
                orders.append(Order(url, self.context.limits.page_bytes, validators, crawled))
                known.update([url] if entry else [])
            elif entry and not entry.sha256:
                yield Failure(url, _GONE, "gone")
            else:
                yield self.archive.latest(url) or Failure(url, _NOT_ARCHIVED)
        for reply in self._fetch(orders, what):
            self.traffic.pages += 1
            earlier = self.archive.latest(reply.url) if reply.url in known else None
            if isinstance(reply, Answer):
                yield self._keep(reply, earlier, digest)
                continue
            if reply.trouble == "gone" and earlier:
                self.archive.note(reply.url, Validators(reply.url), None)
            yield reply

    def photos(self, urls: Iterable[str], *, revalidate: bool, suspect: Collection[str] = ()) -> Downloads:
        """Store the photos at some addresses.

        One that is already stored is checked only with `revalidate`, and where its server offers no way to
        do that cheaply, only if it is also `suspect`.
        """
        store, tombstones = self.context.photos, self.context.tombstones
        downloads, orders, stored = Downloads(traffic=self.traffic), [], {}
        for url in dict.fromkeys(urls):
            entry = self.archive.entry(url)
            if entry and entry.sha256 and entry.sha256 in store:
                stored[url] = entry.sha256
                checkable = entry.validators.etag or entry.validators.modified or url in suspect
                if self.fetcher and revalidate and checkable and not entry.resumed:
                    orders.append(Order(url, self.context.limits.photo_bytes, entry.validators))
                else:
                    downloads.photos[url] = entry.sha256
            elif self.fetcher:
                orders.append(Order(url, self.context.limits.photo_bytes))
            elif not entry or entry.sha256:
                downloads.failed.add(url)
                downloads.rejects.append(Reject(url, "photo", None, _NOT_ARCHIVED))
        for reply in self._fetch(orders, "photos"):
            if isinstance(reply, Answer) and not reply.unchanged and not _may_be_photo(reply.body):
                reply = Failure(reply.url, "the server sent something that is not a photo")
            if isinstance(reply, Failure):
                self.traffic.errors += 1
                downloads.rejects.append(Reject(reply.url, "photo", None, reply.reason))
                if reply.trouble != "gone":
                    downloads.failed.add(reply.url)
                elif reply.url in stored:
                    self.archive.note(reply.url, Validators(reply.url), None)
            elif not (tombstones and tombstones.has_photo(sha256(reply.body).hexdigest())):
                downloads.photos[reply.url] = stored[reply.url] if reply.unchanged else store.put(reply.body)
                self.archive.note(reply.url, reply.validators, downloads.photos[reply.url])
        return downloads

    def reject(self, failure: Failure, what: str, person: str | None = None) -> Reject:
        """Count a failed request as an error, and describe it."""
        self.traffic.errors += 1
        return Reject(failure.url, what, None, failure.reason, person)

    def _keep(self, answer: Answer, earlier: Page | None, digest: Digest | None) -> Page:
        if answer.unchanged and earlier:
            return self.archive.keep(replace(answer, body=earlier.body), earlier)
        may_keep = True
        if digest:
            answer.body, may_keep = digest(as_page(answer))
        tombstones = self.context.tombstones
        if may_keep and not (tombstones and tombstones.named_in(as_page(answer).words())):
            page = self.archive.keep(answer, earlier)
            if digest and page.earlier:
                self.archive.supersede(page)
            return page
        self.archive.drop(answer.url)
        return as_page(answer)

    def _fetch(self, orders: list[Order], what: str) -> Iterator[Answer | Failure]:
        started = reported = time.monotonic()
        for done, reply in enumerate(
            self.fetcher.fetch(orders, self.archive.commit) if self.fetcher else (), 1
        ):
            yield reply
            if (now := time.monotonic()) - reported > PROGRESS_EVERY_S:
                reported, left = now, round((now - started) / done * (len(orders) - done))
                self.context.progress(f"{done:,} of {len(orders):,} {what}, {timedelta(seconds=left)} left")


@contextmanager
def visiting(
    source: WebSource, context: SourceContext, addresses: Iterable[str], *, offline: bool = False
) -> Iterator[Visit]:
    """A visit that the next one resumes, unless it ends with a result or with the site's refusal."""
    if not (offline or context.contact):
        raise UserError(
            'Crawling needs `contact = "you@example.com"` at the top of dressform.toml, for the User-Agent.'
        )
    with ExitStack() as stack:
        archive = stack.enter_context(Archive(context.folder))
        if offline:
            yield Visit(context, archive, None)
            return
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(GC_THRESHOLD)
        fetcher = stack.enter_context(Fetcher(source, context.contact, addresses))
        if archive.begin():
            context.progress("resuming the crawl that was cut short")
        try:
            yield Visit(context, archive, fetcher)
        except UserError:
            archive.finish()
            raise
        archive.finish()


def give_up(what: str, failure: Failure) -> UserError:
    """The error for a page that a crawl cannot do without."""
    if failure.trouble == "passing":
        return PassingError(f"Cannot read {what}: {failure.reason}. Check the address, or try again later.")
    if failure.trouble == "forbidden":
        return UserError(f"Cannot read {what}: {failure.reason}. Ask the site's owner to allow Dressform.")
    return UserError(f"Cannot read {what}: {failure.reason}. Check the address and the source's settings.")


def _may_be_photo(body: bytes) -> bool:
    """An error page sent with status 200 would replace a good photo. Decoding comes in a later stage."""
    return body.lstrip()[:1] not in (b"", b"<", b"{")
