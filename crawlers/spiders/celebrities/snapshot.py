"""From lists of names to people and their outfit photos."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from urllib.parse import quote

from pydantic import TypeAdapter

from crawlers.parsing.celebrities.lists import read_list
from crawlers.parsing.celebrities.profiles import Profile, read_profile, slug
from crawlers.parsing.celebrities.search import Hit, Results, read_results, search_url
from crawlers.parsing.pages.addresses import page_key
from crawlers.parsing.pages.document import Document
from crawlers.parsing.pages.links import MOST_PAGES
from crawlers.spiders.archive import Page
from crawlers.spiders.fetch.messages import Failure
from crawlers.spiders.settings import COMMONS_API, CelebritySource
from crawlers.spiders.visit import Visit, give_up
from warehouse.categories import CATEGORY_SPECS, Category
from warehouse.errors import UserError
from warehouse.identity.names import folded
from warehouse.records import Person, Photo, Reject, Snapshot

SEARCHES = {spec.category: (spec.outfit_search,) for spec in CATEGORY_SPECS if spec.outfit_search}
BARREN_PAGES = 3  # in a row that add no photo, and a search has no more to give

_PROFILE, _RESULTS = TypeAdapter(Profile), TypeAdapter(Results)


@dataclass
class _Search:
    person: Person
    category: Category
    word: str
    hits: dict[str, Hit]  # shared by the searches for one person and category
    more: dict[str, object] = field(default_factory=dict)
    barren: int = 0


def celebrity_snapshot(source: CelebritySource, visit: Visit) -> Snapshot:
    snapshot = Snapshot(traffic=visit.traffic)
    _add_people(snapshot, source, visit, _names(snapshot, source, visit))
    wanted = [] if source.image_search == "none" else list(_search(snapshot, source, visit))
    # A search result's address always gives the same photo.
    downloads = visit.photos((photo.origin for photo in wanted), revalidate=False)
    downloads.add_to(snapshot, wanted)
    return snapshot


def _names(snapshot: Snapshot, source: CelebritySource, visit: Visit) -> list[str]:
    """The names on every list, once each. The lists are not kept, since some names are not to be."""
    names: dict[str, str] = {}
    failures = []
    for first in source.lists:
        url: str | None = first
        on_this_list: set[str] = set()
        for _ in range(MOST_PAGES):
            assert url
            page = visit.page(url, lambda page: (page.body, False))
            listed, after = ([], None) if isinstance(page, Failure) else read_list(page, source.names)
            if isinstance(page, Failure) or not (listed or on_this_list):
                failures.append(
                    page
                    if isinstance(page, Failure)
                    else Failure(url, "no names were found on it; set `names` to their selector")
                )
            if on_this_list.issuperset(listed):
                break
            on_this_list.update(listed)
            names.update((folded(name), name) for name in listed if folded(name) not in names)
            if not (url := after):
                break
    if not names:
        raise give_up(failures[0].url, failures[0])
    snapshot.complete = not failures
    snapshot.rejects += [visit.reject(failure, "list") for failure in failures]
    context = visit.context
    return [
        name
        for name in names.values()
        if not context.tombstones.resembles(context.name, Person(slug(name), name))
    ]


def _add_people(snapshot: Snapshot, source: CelebritySource, visit: Visit, names: list[str]) -> None:
    template = source.profiles if "{slug}" in source.profiles else f"{source.profiles.rstrip('/')}/{{slug}}/"
    asked = {template.replace("{slug}", quote(slug(name))): name for name in names}
    failures = []

    def digest(page: Page) -> tuple[bytes, bool]:
        profile = read_profile(Document(page.body, page.final_url, page.content_type), date.today())
        hers = folded(asked[page.url]) in folded(profile.name or "") or page_key(page.final_url) == page_key(
            page.url
        )
        return _PROFILE.dump_json(
            replace(profile, name=None) if hers or profile.under_18 else Profile()
        ), not profile.under_18

    for page in sorted(visit.pages(asked, "profiles", digest), key=lambda page: page.url):
        key = slug(name := asked[page.url])
        if isinstance(page, Failure):
            (snapshot.gone if page.trouble == "gone" else snapshot.failed).add(key)
            snapshot.rejects.append(visit.reject(page, "profile", key))
            failures.append(page)
        elif (profile := _PROFILE.validate_json(page.body)).under_18:
            snapshot.gone.add(key)
            snapshot.rejects.append(Reject(template, "age", None, "a profile shows someone to be under 18"))
        elif profile.facts:
            snapshot.people.append(Person(key, name, **profile.facts))
            snapshot.rejects += [Reject(page.url, *fault, key) for fault in dict.fromkeys(profile.faults)]
        else:
            snapshot.failed.add(key)
            snapshot.rejects.append(
                Reject(page.url, "profile", None, "no measurements were found on it", key)
            )
    if failures and len(failures) == len(asked):
        raise give_up(f"any profile at {template}", failures[0])


def _search(snapshot: Snapshot, source: CelebritySource, visit: Visit) -> Iterator[Photo]:
    words, limit = SEARCHES | source.searches, source.photos_per_category
    found: dict[tuple[Person, Category], dict[str, Hit]] = {
        (person, category): {} for person in snapshot.people for category in words
    }
    searches = [
        _Search(person, category, word, hits)
        for (person, category), hits in found.items()
        for word in words[category]
    ]
    address = source.search_url or COMMONS_API

    def digest(page: Page) -> tuple[bytes, bool]:
        results = read_results(source, page.url, page.body)
        return _RESULTS.dump_json(results), not results.error

    first_round, left_out = True, 0
    while searches:
        urls = [search_url(source, each.person.name or "", each.word, each.more) for each in searches]
        pages = {page.url: page for page in visit.pages(urls, "searches", digest, crawled=False)}
        unfinished, failures = [], []
        for url, search in zip(urls, searches, strict=True):
            page = pages[url]
            results = Results([]) if isinstance(page, Failure) else _RESULTS.validate_json(page.body)
            if isinstance(page, Failure) or results.error:
                failures.append(
                    page if isinstance(page, Failure) else Failure(url, str(results.error), "passing")
                )
                snapshot.failed.add(search.person.key)
                snapshot.rejects.append(visit.reject(failures[-1], "search", search.person.key))
            left_out += results.left_out
            fresh = {hit.url: hit for hit in results.hits if hit.url not in search.hits}
            search.hits.update(list(fresh.items())[: limit - len(search.hits)])
            barren = 0 if fresh else search.barren + 1
            if results.more and len(search.hits) < limit and barren < BARREN_PAGES:
                unfinished.append(replace(search, more=results.more, barren=barren))
        if first_round and len(failures) == len(searches):
            if source.image_search == "searxng" and failures[0].status == 403:
                raise UserError(
                    f"SearXNG at {address} refuses JSON. Add `json` to `search.formats` in its settings.yml."
                )
            raise give_up(f"the image search at {address}", failures[0])
        searches, first_round = unfinished, False
    if left_out:
        reason = "photos described as swimwear, underwear or of a childhood are left out"
        snapshot.rejects.append(Reject(address, "photo", str(left_out), reason))
    for (person, category), hits in found.items():
        for hit in hits.values():
            yield Photo(hit.url, "", person.key, category=category, licence=hit.licence, author=hit.author)
