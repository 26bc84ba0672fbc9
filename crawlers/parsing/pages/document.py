"""A page as a tree: its text as a reader sees it, its links, and CSS selectors over it."""

import html
import json
import re
from copy import deepcopy
from functools import cache
from typing import Any, TypeAlias
from urllib.parse import urljoin

from lxml import etree
from parsel import css2xpath
from w3lib.encoding import html_to_unicode

Element: TypeAlias = etree._Element

_LINE = "\u2029"  # marks a block's edge, since a newline in the source is only a space
_BLOCKS = "p|div|li|tr|br|h1|h2|h3|h4|h5|h6|dt|section|article|figcaption|caption|summary|table|ul|ol|dl"
_VISIBLE = etree.XSLT(
    etree.XML(
        f"""<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
        <output method="text" encoding="utf-8"/>
        <template match="head|script|style|noscript|template|svg|select|textarea"/>
        <template match="{_BLOCKS}"><text>{_LINE}</text><apply-templates/><text>{_LINE}</text></template>
        <template match="td|th|dd|span|label|a|button"><apply-templates/><text>\ue000</text></template>
        </stylesheet>"""
    )
)
# \ue000 marks the end of an inline element. It becomes a space before a word, but not before punctuation.
_INLINE_END = re.compile("\ue000(?=[^\\W_])")
_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
_STATED_URLS = etree.XPath(
    "descendant::link[@rel='canonical']/@href | descendant::meta[@property='og:url']/@content"
)
# An address with nothing to resolve or clean: "https://shop.example/a/b.jpg" or "/a/b/".
_PLAIN = re.compile(r"(https?://[a-z\d.-]+(?::\d+)?)?(?:/[\w%~-][\w%~.-]*)+/?", re.A)
# The JSON escapes \u0000, and \ud83d with no partner.
_UNSTORABLE = re.compile(r"\\u(?:0000|d[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..\\u)d[c-f]..)", re.I)
LONGEST_URL = 2083


class Document:
    """A parsed page. `url` is where it was fetched from, or empty for a saved file."""

    def __init__(self, body: bytes, url: str, content_type: str = "") -> None:
        self.source: str = storable(html_to_unicode(content_type, body)[1])
        self.root = fragment(self.source)
        stated = _STATED_URLS(self.root)
        self.stated_url: str = next(
            (each.strip() for each in stated if re.match(r"\s*https?://\w", each)), ""
        )
        # A saved page has no address, so it takes the one that it states, and reads as it would in a crawl.
        self.url = self._base = url = url or absolute("", self.stated_url) or ""
        base = self.root.find("head/base[@href]")
        if base is not None:
            self._base = absolute(url, base.get("href", "")) or url

    def link(self, reference: str | None) -> str | None:
        """The address that a reference in this page leads to."""
        return absolute(self._base, reference) if reference else None

    def select(self, css: str | None) -> list[Element | str]:
        return _compiled(css)(self.root) if css else []

    def elements(self, css: str | None) -> list[Element]:
        return [found for found in self.select(css) if not isinstance(found, str)]

    def texts(self, css: str | None) -> list[str]:
        found = (each.strip() if isinstance(each, str) else text_of(each) for each in self.select(css))
        return [text for text in found if text]

    def links(self, css: str | None) -> list[str]:
        """The addresses in the selected attributes, or of the links in the selected elements."""
        references = (
            reference
            for found in self.select(css)
            for reference in (
                [found] if isinstance(found, str) else found.xpath("descendant-or-self::*/@href")
            )
        )
        return list(dict.fromkeys(filter(None, map(self.link, references))))


def read_json(body: bytes) -> Any:
    return json.loads(storable(body.decode("utf-8-sig")))


def storable(text: str) -> str:
    """Replace JSON escapes of NUL and of lone surrogates, which Parquet and DuckDB cannot store."""
    return _UNSTORABLE.sub(r"\\ufffd", text)


def fragment(markup: str) -> Element:
    # A browser reads on after these, and shops do put scripts and blocks there. lxml would stop.
    whole = markup.replace("</body>", "").replace("</html>", "")
    root = etree.fromstring(whole.encode("utf-8", "replace"), _PARSER)
    return etree.Element("html") if root is None else root


def text_of(element: Element) -> str:
    """The visible text, with a line for each block."""
    if not len(element):
        return " ".join((element.text or "").split())
    text = _INLINE_END.sub(" ", str(_VISIBLE(element))).replace("\ue000", "")
    return "\n".join([" ".join(words) for line in text.split(_LINE) if (words := line.split())])


def prose_of(element: Element) -> str:
    """The visible text outside any table."""
    prose = deepcopy(element)
    etree.strip_elements(prose, "table", with_tail=False)
    return text_of(prose)


def without_markup(text: str) -> str:
    """Text from a JSON field, which may hold tags, entities, or entities for tags."""
    if "&" in text:
        text = html.unescape(text)
    if "<" in text and re.search(r"</?[a-zA-Z][^<>]*>", text):
        return prose_of(fragment(text))
    return "\n".join([" ".join(words) for line in text.splitlines() if (words := line.split())])


def absolute(base: str, reference: str) -> str | None:
    """The absolute URL of a link, or None if it is empty, too long, `data:` or `javascript:`."""
    reference = reference.strip().partition("#")[0]
    if not reference or len(reference) > LONGEST_URL or reference.startswith(("data:", "javascript:")):
        return None
    try:
        if plain := _PLAIN.fullmatch(reference):  # nearly every link, at a tenth of the cost
            return reference if plain[1] else _origin(base) + reference
        return urljoin(base, reference)
    except ValueError:
        return None


def _origin(url: str) -> str:
    return "/".join(url.partition("?")[0].split("/", 3)[:3])


@cache
def _compiled(css: str) -> etree.XPath:
    return etree.XPath(css2xpath(css), smart_strings=False)
