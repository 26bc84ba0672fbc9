"""Comparing descriptions of people: their names, however they are spelt, and their measurements."""

import re
import unicodedata

from warehouse.records import Person

# Two statements of one body differ by rounding to inches, or by a new tape. Among the release's models,
# namesakes differ by 4 cm or more in height, or by 8 cm in a girth.
HEIGHT_TOLERANCE_CM = 2.6
TOLERANCES_CM = {"height_cm": HEIGHT_TOLERANCE_CM, "bust_cm": 5.1, "waist_cm": 5.1, "hips_cm": 5.1}

WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")


def folded(name: str) -> str:
    """A name without case, accents, spaces or punctuation: `Mae-Lee ` and `MaeLee` are one."""
    text = unicodedata.normalize("NFKD", name).casefold()
    # Numbers stay apart, so that 1.12 is not 11.2.
    return re.sub(r"(?<=\d)[\W_]+(?=\d)|([\W_])", lambda mark: "" if mark[1] else "-", text)


def called(key: str) -> str:
    """The name within a source's key for a person; empty for an unnamed model."""
    return re.sub(r"\|[\d.?-]*$", "", key)


def is_full_name(name: str) -> bool:
    """Whether a name can pick out one person among strangers, as a first name cannot."""
    return len(re.findall(r"(?:^|\s)[^\W\d_]\S", name)) > 1


def gaps(one: Person, other: Person) -> list[float]:
    """The differences in the measurements that both state, each as a share of its tolerance."""
    pairs = ((getattr(one, field), getattr(other, field), limit) for field, limit in TOLERANCES_CM.items())
    return [abs(first - second) / limit for first, second, limit in pairs if first and second]


def same_body(one: Person, other: Person) -> bool:
    """Whether nothing in their measurements tells two descriptions apart."""
    return all(gap <= 1 for gap in gaps(one, other))
