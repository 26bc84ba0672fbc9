"""What passes between a crawl and its Scrapy process."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Trouble = Literal["gone", "passing", "forbidden", "refused"]
"""A 404 or 410; worth a later try; closed by robots.txt; anything else that a later try would not mend."""


@dataclass(frozen=True, slots=True)
class Manners:
    """How a whole crawl behaves. The fields are those of `WebSource`."""

    user_agent: str
    delay: float | None
    concurrency: int
    timeout: float
    retries: int
    named_hosts: tuple[str, ...]  # as `host` or `host:port`; these alone may be private


@dataclass(frozen=True, slots=True)
class Validators:
    """What lets a server answer 304. They hold only at `url`, the end of any redirects."""

    url: str
    etag: str | None = None
    modified: str | None = None


@dataclass(slots=True)
class Order:
    """One address to download."""

    url: str
    limit: int  # in bytes, after decompression
    validators: Validators | None = None
    crawled: bool = True  # False for an API or a file that the settings name, which robots.txt is not for
    file: Path | None = None  # takes the body, in place of memory


@dataclass(slots=True)
class Answer:
    """A download that succeeded."""

    url: str
    validators: Validators
    content_type: str = ""
    body: bytes = field(default=b"", repr=False)
    unchanged: bool = False


@dataclass(slots=True)
class Failure:
    """A download that did not. The reason never repeats the address, which may hold a name."""

    url: str
    reason: str
    trouble: Trouble = "refused"
    status: int | None = None
