"""Parsers for the cells that several tables share. Each raises UnitError for text that it cannot read."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from crawlers.importers.tables.file_table import FileTable
from crawlers.parsing.pages.offers import read_availability
from crawlers.parsing.units import UnitError, plain
from crawlers.parsing.vocabulary import Vocabulary

T = TypeVar("T")

MIN_SAMPLE = 3  # with fewer values, a wrong one is a typo and says nothing of its column

_YES = "true, yes, y, t, x, ✓, ✔, ja, j, wahr, waar, oui, vrai, si, sí, sì, verdadero, vero, sim, verdadeiro"
_NO = "false, no, n, f, ✗, ✘, nein, falsch, nee, onwaar, non, faux, falso, não, nao"
_YES_OR_NO = dict.fromkeys(_YES.split(", "), True) | dict.fromkeys(_NO.split(", "), False)
_COUNT = re.compile(r"[>+]? ?(-?\d[\d.,' ]*)\+?(?: ?(?:left|pcs|units?|in stock|available))?")  # -2, 3 left
# "no longer available"
_NEGATED = re.compile(r"\b(?:not|no|none|nil|never)\b")
_WITHDRAWN = ("draft", "archived", "inactive", "hidden", "disabled", "deleted")
_MONTH = (  # the start of a month's name, in the languages of the vocabulary
    r"(?:jan|ene|gen|f[eé][bv]|m[aä]r|mr[tz]|a[bpv]r|ma[giy]|mei|ju[iln]|giu|lug|aug|ago|ao[uû]|se[pt]"
    r"|o[cktu]t|nov|d[eéi][cz])[^\W\d]*\.?"
)
# What a spreadsheet makes of the size 8-10: 2026-10-08, 08/10/2026, 8-Oct, Oct-08, or the day count 46303.
_DATE_FOR_SIZE = re.compile(
    rf"\d{{4}}-\d\d-\d\d.*|\d\d?[-/.]\d\d?[-/.]\d{{4}}.*|\d\d?[-./ ]+{_MONTH}(?:[- ]\d+)?"
    r"|(?:0?\d|1[0-8])[/.](?:0?\d|1[0-8])[/.](?:2[4-9]|3\d)"  # 10/12/26, but not the sizes 10/12/14
    rf"|{_MONTH}[- ]\d+|[34]\d{{4}}",
    re.IGNORECASE,
)


def keyword(text: str) -> str:
    """A cell as lower-case words, for comparing with a list of them."""
    return plain(text).lower().replace("_", " ").removesuffix(".")


def one_of(meanings: Mapping[str, T] | Sequence[T]) -> Callable[[str], T]:
    """A parser for a column that holds one of a few words, in any case."""
    named = meanings if isinstance(meanings, Mapping) else {str(word): word for word in meanings}
    known = {keyword(word): meaning for word, meaning in named.items()}

    def parse(text: str) -> T:
        if (word := keyword(text)) not in known:
            raise UnitError(f"expected one of {', '.join(dict.fromkeys(map(str, known.values()))).lower()}")
        return known[word]

    return parse


def yes_or_no(text: str) -> bool | None:
    """True for a yes or a count above zero, False for a no or any other count, and None for other text."""
    if count := _COUNT.fullmatch(word := keyword(text)):
        return not count[1].startswith("-") and bool(re.search("[1-9]", count[1]))
    return _YES_OR_NO.get(word)


def size_text(text: str) -> str:
    if _DATE_FOR_SIZE.fullmatch(text):
        raise UnitError(
            "a spreadsheet has turned this size into a date: format the column as text, and retype it"
        )
    return re.sub(r"^(\d+)[.,]0+$", r"\1", " ".join(text.split()))


def sku_text(text: str) -> str:
    if re.fullmatch(r"\d([.,]\d+)?E\+\d\d", text):
        raise UnitError("a spreadsheet has rounded this code: format the column as text, and export it again")
    return re.sub(r"^(\d+)\.0$", r"\1", text.removeprefix("'"))


def read_stock(table: FileTable, vocabulary: Vocabulary) -> list[bool | None]:
    """Whether each row is in stock, from the columns `in_stock`, `sold_out` and `status`.

    Stock that is stated but cannot be read is rejected, and counts as none: nothing that may be sold out
    is recommended. A column in which most cells cannot be read is refused.
    """

    def in_stock(text: str) -> bool:
        if (stated := yes_or_no(text)) is not None:
            return stated
        stated = read_availability(plain(text), vocabulary)
        if stated is None and keyword(text) not in _WITHDRAWN:
            raise UnitError("expected yes, no, sold out or a count, so it is taken to be out of stock")
        return bool(stated) and not _NEGATED.search(keyword(text))

    def not_sold_out(text: str) -> bool:
        return in_stock(text) if (sold_out := yes_or_no(text)) is None else not sold_out

    stock: list[bool | None] = [None] * len(table.numbers)
    for name, parser in (("sold_out", not_sold_out), ("in_stock", in_stock)):
        values = table.parse(name, parser)
        stated = [(index, values[index]) for index, cell in enumerate(table.column(name)) if cell]
        if len(stated) >= MIN_SAMPLE and 2 * sum(value is None for _, value in stated) > len(stated):
            raise table.refusal(name, "does not say what is in stock. Write yes, no, sold out or a count")
        for index, value in stated:
            stock[index] = bool(value) and stock[index] is not False
    # A status such as `new` says nothing of stock, so only one that takes a garment off sale counts.
    off_sale = table.parse(
        "status", lambda text: keyword(text) in _WITHDRAWN or read_availability(text, vocabulary) is False
    )
    return [False if is_off else value for value, is_off in zip(stock, off_sale, strict=True)]
