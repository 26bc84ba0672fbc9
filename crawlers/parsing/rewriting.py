"""A text with parts replaced, which can still say where each of its characters came from."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from crawlers.parsing.units import plain
from crawlers.parsing.vocabulary import Vocabulary

# Runs of spaces, doubled foot marks (5'9''), combining accents, and any other non-ASCII mark.
_IRREGULAR = re.compile(
    r"(?P<space>(?:[^\S\r\n]|[\ufeff\u200b]){2,}|[^\S \r\n]|[\ufeff\u200b])|(?P<lines>[\r\n][\s\ufeff]*)"
    r"|['’‘′´`]{2}|\w[\u0300-\u036f]+|`|[^\x00-\x7f\w•]|[¼-¾⅐-⅞]"
)


class Rewritten:
    """`text` is the source with each (start, end, replacement) edit made. Edits are in order and disjoint."""

    def __init__(self, source: str, edits: Iterable[tuple[int, int, str]]) -> None:
        pieces: list[str] = []
        self._ends = [0]  # where each replacement ends in `text`
        self._source_ends = [0]  # and where what it replaced ends in the source
        for start, end, replacement in edits:
            pieces += [source[self._source_ends[-1] : start], replacement]
            self._ends.append(self._ends[-1] + len(pieces[-2]) + len(replacement))
            self._source_ends.append(end)
        self.text = "".join([*pieces, source[self._source_ends[-1] :]])

    def source_offset(self, offset: int) -> int:
        """The source's offset for an offset in `text` that is not inside a replacement."""
        at = bisect_right(self._ends, offset) - 1
        return self._source_ends[at] + offset - self._ends[at]


def in_english(text: str, vocabulary: Vocabulary) -> Rewritten:
    """The text with the known words of notes about people in English. Other words keep their case."""
    phrases = vocabulary.translations(text, "notes", "measurements", "sizes")
    return Rewritten(text, (edit for edit in phrases if text[edit[0] : edit[1]].lower() != edit[2]))


def plain_edits(text: str) -> Iterator[tuple[int, int, str]]:
    """The edits that do what `units.plain` does, except that line breaks are kept."""
    for match in _IRREGULAR.finditer(text):
        start = match.start()
        replacement = " " if match["space"] else "\n" if match["lines"] else plain(match[0])
        if "/" in replacement and text[start - 1 : start].isdecimal():  # 35½
            replacement = f" {replacement}"
        yield start, match.end(), replacement
