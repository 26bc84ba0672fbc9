"""The celebrity spider: from lists of names to profiles, then to image searches and outfit photos."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any
from urllib.parse import quote

from pydantic import TypeAdapter
from scrapy import Request
from scrapy.http import Response

from crawlers.parsing.celebrities.lists import read_list
from crawlers.parsing.celebrities.profiles import Profile, read_profile, slug
from crawlers.parsing.celebrities.search import Hit, Results, read_results, search_url
from crawlers.parsing.pages.addresses import page_key
from crawlers.parsing.pages.document import Document
from crawlers.parsing.pages.links import MOST_PAGES
from crawlers.spiders.archive import Page
from crawlers.spiders.base import Phases
from crawlers.spiders.downloads import PhotoSpider
from crawlers.spiders.items import FailedRequest
from crawlers.spiders.settings import COMMONS_API, CelebritySource
from warehouse.categories import CATEGORY_SPECS, Category
from warehouse.errors import UserError
from warehouse.identity.names import folded
from warehouse.records import Person, Photo, Reject, Snapshot

SEARCHES = {spec.category: (spec.outfit_search,) for spec in CATEGORY_SPECS if spec.outfit_search}
MAX_EMPTY_PAGES = 3  # a search ends after this many pages in a row that add no photo

_PROFILE, _RESULTS = TypeAdapter(Profile), TypeAdapter(Results)


@dataclass
class NamesItem:
    """The names on one page of the list at `list_url`."""

    list_url: str
    names: list[str]


@dataclass
class ProfileItem:
    url: str
    name: str
    profile: Profile


@dataclass
class Search:
    """The search for one person's photos in one category. The category's words take turns, a page each."""

    person: Person
    category: Category
    # The pages still to request: the word, its paging parameters, and its last pages that added no photo.
    pending: deque[tuple[str, dict[str, Any], int]]
    hits: dict[str, Hit] = field(default_factory=dict)
    left_out: int = 0


class CelebritySpider(PhotoSpider):
    """It archives no list, since one may name minors, and of profiles and searches only what is parsed."""

    name = "celebrities"
    source: CelebritySource

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.outages_with_results: set[frozenset[str]] = set()  # the engines down during each good answer
        self.empty_answers: list[tuple[str, str, frozenset[str]]] = []  # URL, person's key, engines down

    def phases(self) -> Phases[Snapshot]:
        snapshot = Snapshot()
        names = yield from self._read_lists(snapshot)
        yield from self._read_profiles(snapshot, names)
        wanted = [] if self.source.image_search == "none" else (yield from self._search(snapshot))
        return (yield from self.download_photos(snapshot, wanted))

    # Lists

    def _read_lists(self, snapshot: Snapshot) -> Phases[list[str]]:
        """Return the names on all lists, once each and spelt as on the first, without the forgotten."""
        lists = self.source.lists
        yield "lists", [self._list_request(url, url, set(), 1) for url in dict.fromkeys(lists)]
        names: dict[str, str] = {}
        for item in sorted(self.items[NamesItem], key=lambda item: lists.index(item.list_url)):
            names.update((folded(name), name) for name in item.names if folded(name) not in names)
        failures = self.failures("list")
        if not names:
            raise failures[0].as_error()
        snapshot.complete = not failures
        tombstones, source = self.context.tombstones, self.context.name
        return [name for name in names.values() if not tombstones.resembles(source, Person(slug(name), name))]

    def parse_list(self, response: Response, list_url: str, seen: set[str], number: int) -> Iterator[Any]:
        page = response.meta["page"]
        names, after = read_list(page, self.source.names)
        if not (names or seen):
            yield FailedRequest(page.url, "list", "no names were found on it; set `names` to their selector")
        elif not seen.issuperset(names):
            yield NamesItem(list_url, names)
            if after and number < MOST_PAGES:
                yield self._list_request(after, list_url, seen | set(names), number + 1)

    def _list_request(self, url: str, list_url: str, seen: set[str], number: int) -> Request:
        meta = {"extract": lambda page: (page.body, False)}
        return self.request(url, self.parse_list, "list", meta, list_url=list_url, seen=seen, number=number)

    # Profiles

    def _read_profiles(self, snapshot: Snapshot, names: list[str]) -> Phases[None]:
        template = self.source.profiles
        template = template if "{slug}" in template else f"{template.rstrip('/')}/{{slug}}/"
        urls = {template.replace("{slug}", quote(slug(name))): name for name in names}
        yield "profiles", [self._profile_request(url, name) for url, name in urls.items()]
        failures = self.failures("profile")
        if failures and len(failures) == len(urls):
            raise failures[0].as_error(f"any profile at {template}")
        for failed in failures:
            (snapshot.gone if failed.kind == "gone" else snapshot.failed).add(str(failed.person))
        for item in sorted(self.items[ProfileItem], key=lambda item: item.url):
            key, profile = slug(item.name), item.profile
            if profile.under_18:
                snapshot.gone.add(key)
                snapshot.rejects.append(
                    Reject(template, "age", None, "a profile shows someone to be under 18")
                )
            elif profile.facts:
                snapshot.people.append(Person(key, item.name, **profile.facts))
                for label, value, reason in dict.fromkeys(profile.faults):
                    snapshot.rejects.append(Reject(item.url, label, value, reason, key))
            else:
                snapshot.failed.add(key)
                snapshot.rejects.append(
                    Reject(item.url, "profile", None, "no measurements were found on it", key)
                )

    def parse_profile(self, response: Response, name: str) -> Iterator[ProfileItem]:
        page = response.meta["page"]
        yield ProfileItem(page.url, name, _PROFILE.validate_json(page.body))

    def _profile_request(self, url: str, name: str) -> Request:
        def extract(page: Page) -> tuple[bytes, bool]:
            profile = read_profile(Document(page.body, page.final_url, page.content_type), date.today())
            # A site may redirect an unknown name to somebody else's profile.
            is_hers = folded(name) in folded(profile.name or "") or page_key(page.final_url) == page_key(url)
            kept = replace(profile, name=None) if is_hers or profile.under_18 else Profile()
            return _PROFILE.dump_json(kept), not profile.under_18

        meta = {"extract": extract, "person": slug(name)}
        return self.request(url, self.parse_profile, "profile", meta, name=name)

    # Image search

    def _search(self, snapshot: Snapshot) -> Phases[list[Photo]]:
        """Return the photos to download for the snapshot's people."""
        address = self.source.search_url or COMMONS_API
        searches = [
            Search(person, category, deque((word, {}, 0) for word in words))
            for person in snapshot.people
            for category, words in (SEARCHES | self.source.searches).items()
        ]
        yield "searches", [request for search in searches for request in self._next_search_page(search)]
        # SearXNG names the engines that were down in each answer. An empty answer is believed if others
        # had results with the same engines down, since the engines that gave those must have been working.
        for url, person, engines in self.empty_answers:
            if not any(engines <= tolerated for tolerated in self.outages_with_results):
                failed = FailedRequest(url, "search", "no search engine answered SearXNG", "transient")
                self.items[FailedRequest].append(replace(failed, person=person))
        failures = self.failures("search")
        if failures and not self.outages_with_results:
            if self.source.image_search == "searxng" and failures[0].status == 403:
                raise UserError(
                    f"SearXNG at {address} refuses JSON. Add `json` to `search.formats` in its settings.yml."
                )
            raise failures[0].as_error(f"the image search at {address}")
        snapshot.failed |= {str(failed.person) for failed in failures}
        if left_out := sum(search.left_out for search in searches):
            reason = "photos described as swimwear, underwear or of a childhood are left out"
            snapshot.rejects.append(Reject(address, "photo", str(left_out), reason))
        return [
            Photo(
                hit.url,
                "",
                search.person.key,
                category=search.category,
                licence=hit.licence,
                author=hit.author,
            )
            for search in searches
            for hit in search.hits.values()
        ]

    def parse_results(self, response: Response, search: Search) -> Iterator[Any]:
        page, limit = response.meta["page"], self.source.photos_per_category
        results = _RESULTS.validate_json(page.body)
        word, _, empty_pages = search.pending.popleft()
        if results.error:
            yield FailedRequest(page.url, "search", results.error, "transient", person=search.person.key)
        elif results.engines_down and not results.more:
            self.empty_answers.append((page.url, search.person.key, frozenset(results.engines_down)))
        else:
            self.outages_with_results.add(frozenset(results.engines_down))
        search.left_out += results.left_out
        new = {hit.url: hit for hit in results.hits if hit.url not in search.hits}
        search.hits.update(list(new.items())[: limit - len(search.hits)])
        empty_pages = 0 if new else empty_pages + 1
        if results.more and len(search.hits) < limit and empty_pages < MAX_EMPTY_PAGES:
            search.pending.append((word, results.more, empty_pages))
        yield from self._next_search_page(search)

    def on_search_error(self, failure: Any) -> Iterator[Any]:
        search = failure.request.cb_kwargs["search"]
        search.pending.popleft()
        yield self.failed_request(failure)
        yield from self._next_search_page(search)

    def _next_search_page(self, search: Search) -> Iterator[Request]:
        if search.pending:
            word, paging, _ = search.pending[0]
            url = search_url(self.source, search.person.name or "", word, paging)
            # robots.txt is for crawlers, and a search API is made to be called.
            meta = {
                "extract": self._extract_results,
                "person": search.person.key,
                "dont_obey_robotstxt": True,
            }
            yield self.request(url, self.parse_results, "search", meta, self.on_search_error, search=search)

    def _extract_results(self, page: Page) -> tuple[bytes, bool]:
        results = read_results(self.source, page.url, page.body)
        return _RESULTS.dump_json(results), not results.error
