"""Normalising URLs, so that two URLs of the same page or photo compare equal."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

# "https://shop.example"
_HOST = re.compile(r"^(?:https?:)?//[^/?]*", re.I)
# The name in "?utm_source=mail".
_TRACKING = re.compile(
    r"utm_.*|gclid|fbclid|srsltid|ref|variant|_pos|_sid|_ss|_fid|pr_.*|sid|phpsessid", re.I
)
# The name in "?width=800".
_SCALING = re.compile(
    r"v|w|h|q|width|height|size|quality|format|fit|crop|auto|dpr|sw|sh|wid|hei|imwidth", re.I
)
# The "_200x300@2x" of "a_200x300@2x.jpg".
_SCALED = re.compile(r"[_-](?:\d{2,4}x\d{0,4}|x\d{2,4}|thumb(?:nail)?|grande)(?:@\dx)?(?=\.\w+$)")


def page_key(url: str) -> str:
    """A page's path and query, without the host, a final slash or tracking parameters."""
    path, query = _path_and_query(url)
    return (unquote(path).rstrip("/") or "/") + _query(query, _TRACKING)


@lru_cache(maxsize=256)
def photo_key(url: str) -> str:
    """A photo's path and query without its dimensions, so that `a_200x.jpg?v=3` equals `a.jpg`."""
    path, query = _path_and_query(url)
    return _SCALED.sub("", path) + _query(query, _SCALING)


def site_of(url: str) -> str:
    return urlsplit(url).netloc.lower().removeprefix("www.")


def _path_and_query(url: str) -> tuple[str, str]:
    path, _, query = _HOST.sub("", url).partition("?")
    return path, query


def _query(query: str, ignored: re.Pattern[str]) -> str:
    kept = query and urlencode(sorted(pair for pair in parse_qsl(query) if not ignored.fullmatch(pair[0])))
    return f"?{kept}" if kept else ""
