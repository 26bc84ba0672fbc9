"""Extracting a page's schema.org nodes, from JSON-LD, microdata and RDFa, as plain dictionaries."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import json_repair
import lxml.html
from extruct import MicrodataExtractor

from crawlers.parsing.pages.document import Document, storable
from warehouse.records import Reject

Node = dict[str, Any]

_MAX_REPAIRED_CHARACTERS = 200_000  # repair is in pure Python; a product's JSON-LD is far shorter


def json_ld_nodes(document: Document) -> tuple[list[Node], list[Reject]]:
    """The nodes of every JSON-LD script, repaired if need be, and a reject for each unreadable script."""
    nodes: list[Node] = []
    rejects = []
    scripts = [each for each in document.root.iter("script") if "ld+json" in each.get("type", "").lower()]
    for number, script in enumerate(scripts, 1):
        text = (script.text or "").strip()
        try:
            hook = _with_lower_case_keys if '"Offers"' in text else None
            nodes += _flattened(json.loads(text or "[]", strict=False, object_hook=hook))
        except (ValueError, RecursionError) as error:
            repaired = _repaired(text)
            nodes += repaired
            if not repaired:
                reason = "the page's JSON-LD is malformed, and could not be repaired"
                rejects.append(Reject(document.url, f"JSON-LD script {number}", str(error), reason))
    return nodes, rejects


def inline_nodes(document: Document) -> list[Node]:
    """The nodes in microdata and in RDFa Lite, whose `typeof` and `property` mean the same."""
    if "itemscope" not in document.source and "typeof=" not in document.source:
        return []
    tree = lxml.html.document_fromstring(document.source.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    for element in tree.xpath("//*[@typeof]/descendant-or-self::*[@typeof or @property]"):
        if kind := element.get("typeof"):
            element.attrib.update({"itemscope": "", "itemtype": unprefixed(kind)})
        if name := element.get("property"):
            element.set("itemprop", element.get("itemprop") or unprefixed(name))
    try:
        return list(_flattened(_as_json_ld(MicrodataExtractor().extract_items(tree, document.url))))
    except (ValueError, RecursionError):  # a link that is not a URL
        return []


def each_of(value: Any) -> list[Any]:
    """A property's values. Schema.org allows one value or a list anywhere."""
    return value if isinstance(value, list) else [value] if value else []


def text_in(value: Any) -> str | None:
    """A property's first value as text. For an object, that is its name."""
    if isinstance(value, str):
        return value.strip() or None
    if not value or value is True:
        return None
    if isinstance(value, list):
        return text_in(value[0])
    return text_in(value.get("name") or value.get("@value")) if isinstance(value, dict) else str(value)


def types_of(node: Node) -> set[str]:
    return {unprefixed(str(kind)).lower() for kind in each_of(node.get("@type"))}


@lru_cache(maxsize=1024)
def unprefixed(name: str) -> str:
    """`Product` for `https://schema.org/Product` or `schema:Product`."""
    return re.split(r"[/:#]", name.rstrip("/"))[-1]


def _with_lower_case_keys(node: Node) -> Node:
    """Wix writes `Offers` and `Availability`, where schema.org starts every property in lower case."""
    return {key[:1].lower() + key[1:]: value for key, value in node.items()}


def _repaired(text: str) -> list[Node]:
    """The typed nodes in JSON with stray quotes, commas, braces, comments, CDATA marks or HTML entities."""
    if len(text) <= _MAX_REPAIRED_CHARACTERS:
        with suppress(ValueError, RecursionError):
            source = storable(html.unescape(text)) if '"' not in text else text
            nodes = _flattened(json_repair.loads(source, skip_json_loads=True))
            return [node for node in nodes if "@type" in node and node.keys() - {"@type", "@context"}]
    return []


def _as_json_ld(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_json_ld(each) for each in value]
    if isinstance(value, dict):
        properties = value.get("properties") or {"name": value.get("value")}
        return {"@type": value.get("type"), **{key: _as_json_ld(each) for key, each in properties.items()}}
    return value


def _flattened(value: Any) -> Iterator[Node]:
    """The top-level nodes, and those that a page or an offer holds. The members of a list are left out."""
    for node in each_of(value):
        if isinstance(node, list):
            yield from _flattened(node)
        elif isinstance(node, dict):
            yield node
            for key in ("@graph", "mainEntity", "breadcrumb", "object"):
                yield from _flattened(node.get(key))
            offer = {key: each for key, each in node.items() if key != "itemOffered"}
            for item in _flattened(node.get("itemOffered")):
                yield {"offers": offer} | item
