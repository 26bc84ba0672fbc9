"""Finding the JSON objects that a page embeds in its scripts and attributes."""

import json
import re
from collections.abc import Iterator
from typing import Any

from crawlers.parsing.pages.document import Document, storable

Object = dict[str, Any]

# The start of a key that only JSON about a product has, such as "variants".
_WORTH_PARSING = re.compile(
    r'"(?:[vV]ariant|[sS]ize|[gG]ender|optionPrices|productItems|in_stock_attributes)'
)
# the "= " of `var a = {"`
_JSON_START = re.compile(r'(?:^|[=:(,]|CDATA\[)\s{0,20}(?=\[?\s{0,20}\{\s{0,20}")')
# JSON inside a string: `JSON.parse("{...}")`, or a chunk of a Next.js page's data.
_QUOTED_JSON_START = re.compile(r'(?:JSON\.parse\(|__next_f\.push\(\[1,)(?=")')
_MAX_VALUES = 50  # tried in one script, since each failure may scan the rest of it
_LABEL_KEYS = ("name", "label", "title", "displayValue", "displayName", "local", "value")


def json_objects(document: Document) -> Iterator[tuple[str, Object]]:
    """Every object at any depth, with its key, in the JSON of scripts and attributes that mention sizes."""
    scripts = (each.text for each in document.root.iter("script") if "ld+json" not in each.get("type", ""))
    attributes = document.root.xpath("//@*[starts-with(., '{\"')]") if "{&" in document.source else []
    for text in filter(_WORTH_PARSING.search, filter(None, [*scripts, *attributes])):
        quoted = _json_values(text, _QUOTED_JSON_START)
        for value in (each for source in (text, *quoted) for each in _json_values(source, _JSON_START)):
            pending = [("", value)]
            while pending:
                key, value = pending.pop()
                if isinstance(value, dict):
                    yield key, value
                children = value.items() if isinstance(value, dict) else [("", each) for each in value]
                pending += [child for child in reversed(children) if isinstance(child[1], dict | list)]


def _json_values(text: str, starts: re.Pattern[str]) -> Iterator[Any]:
    """The JSON values in a script that follow a match of `starts`."""
    text, at = storable(text), 0
    for _ in range(_MAX_VALUES):
        if not (start := starts.search(text, at)):
            return
        try:
            value, at = json.JSONDecoder(strict=False).raw_decode(text, start.end())
        except (ValueError, RecursionError):
            at = start.end() + 1
        else:
            yield value


def label_of(value: Any) -> str | None:
    """A string or a whole number as text, or an object's label."""
    if isinstance(value, dict):
        return next(filter(None, (label_of(value.get(key)) for key in _LABEL_KEYS)), None)
    return str(value).strip() or None if type(value) in (str, int) else None
