"""Reading the names on a list of stylish people."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from crawlers.parsing.pages.document import Document, read_json, text_of, without_markup
from crawlers.parsing.pages.links import next_page
from crawlers.parsing.pages.regions import find_regions
from crawlers.parsing.pages.shopify import MALFORMED
from crawlers.spiders.archive import Page

_RANK = re.compile(r"^(?:#|no\.? ?)?\d+[.):]?\s*", re.I)  # "#1" or "No. 2:"
_REMARK = re.compile(r"\s[-–—]\s|[:,(\n]")  # where a comment starts, as in "Jane Roe - actress"
# Up to five words: "Zoë O'Neil".
_NAME = re.compile(r"[^\W\d_][\w'’.-]*(?: [^\W\d_][\w'’.-]*){0,4}")
# The elements that usually hold a list's names. The first selector that finds a list is used.
_NAME_SELECTORS = ("ol > li", "h2", "h3", "ul > li", "td")
_MIN_NAMES = 2  # one heading is not a list


def read_list(page: Page, selector: str | None) -> tuple[list[str], str | None]:
    """A list's names, and the address of its next page."""
    with suppress(*MALFORMED):
        data = read_json(page.body)
        return _clean(_names_in_json(data)), _next_offset(page.url, data)
    document = Document(page.body, page.final_url, page.content_type)
    after = next_page(document, None)
    if selector:
        return _clean(document.texts(selector)), after
    names: list[str] = []
    for script in document.root.iter("script"):
        if "json" in script.get("type", ""):
            with suppress(*MALFORMED):
                names += _names_in_json(json.loads(script.text))
    if names:
        return _clean(names), after
    find_regions(document.root)  # which cuts out the navigation
    found = [
        _clean(_title_of(item) for item in document.elements(css) if not item.xpath("ancestor::header"))
        for css in _NAME_SELECTORS
    ]
    return next((names for names in found if len(names) >= _MIN_NAMES), found[0]), after


def _title_of(item: Any) -> str:
    parts = map(text_of, item.iterdescendants("h2", "h3", "h4", "strong", "b", "a"))
    return next((text for text in parts if _clean([text])), text_of(item))


def _names_in_json(value: Any) -> Iterator[str]:
    """The names in Ranker's `listItems`, or in a schema.org ItemList."""
    if isinstance(value, list):
        for each in value:
            yield from _names_in_json(each)
    elif isinstance(value, dict):
        items = value.get("listItems") or (value.get("@type") == "ItemList" and value.get("itemListElement"))
        for item in items if isinstance(items, list) else []:
            inner = isinstance(item, dict) and (item.get("node") or item.get("item"))
            named = inner if isinstance(inner, dict) and inner.get("name") else item
            yield str(named.get("name") or "") if isinstance(named, dict) else str(named)
        if not isinstance(items, list):
            # Only the first list counts: later ones in a page's data are adverts for other pages.
            yield from next(filter(None, (list(_names_in_json(each)) for each in value.values())), [])


def _next_offset(url: str, data: Any) -> str | None:
    """Ranker's JSON is paged by `offset`, which the address of its first page gives."""
    count = len(data.get("listItems") or []) if isinstance(data, dict) else 0
    offset = re.search(r"(?<=[?&]offset=)\d+", url)
    if not count or not (offset or "limit=" in url):
        return None
    if not offset:
        return f"{url}&offset={count}"
    return f"{url[: offset.start()]}{int(offset[0]) + count}{url[offset.end() :]}"


def _clean(texts: Iterable[str]) -> list[str]:
    names = (_REMARK.split(_RANK.sub("", without_markup(text)).strip())[0].strip() for text in texts)
    return [name for name in names if _NAME.fullmatch(name) and not name.split()[-1].islower()]
