"""A size chart that is typed into a description as lines of text, turned into a grid."""

import re

from crawlers.parsing.options import is_size
from crawlers.parsing.pages.grids import Grid
from crawlers.parsing.vocabulary import Vocabulary

_VALUE = r"(?P<value>\d[\d.,\s-]{0,12}(?<=\d) ?(?:cm|\"|in\b)?)"
# "S: Bust 86cm, Waist 68cm", or the other way round: "Bust: S 86cm, M 90cm"
_ROW = re.compile(r"\W{0,3}(?P<title>[^:=]{1,20}?) ?(?:[:=]| -) ?(?P<cells>.{5,300})")
_SIZE_FIRST = re.compile(r"(?P<title>[2-6]?X{0,3}[SML]) (?P<cells>[^\W\d].{5,300})")  # "S Bust:86cm"
_HEADING_FIRST = re.compile(rf"(?P<heading>[^\W\d][^\d:,;|/]{{0,30}}?)[ :=-]{{1,3}}{_VALUE}")  # Bust 86cm
_VALUE_FIRST = re.compile(rf"{_VALUE} ?(?P<heading>[^\W\d][^\d:,;|/]{{1,30}})")  # 34" bust
_MAX_LINE_CHARACTERS = 320
_MAX_HEADINGS = 20  # more than any chart has


def typed_grid(description: str, vocabulary: Vocabulary) -> tuple[Grid, str]:
    """The grid, and the line that introduces it. The grid is empty unless two sizes or more are charted.

    A line has one size's measurements, or one measurement in each size. A size may also stand alone, above
    a line for each of its measurements.
    """
    rows: dict[str, dict[str, str]] = {}
    size_above, introduction = None, ""
    for line in (line[:_MAX_LINE_CHARACTERS] for line in description.splitlines()):
        row = _SIZE_FIRST.fullmatch(line) or _ROW.fullmatch(line)
        cells = _cells(row["cells"]) if row else {}
        if is_size(line.strip(" :"), vocabulary):
            size_above = line.strip(" :")
        elif row and cells and is_size(row["title"], vocabulary):
            rows[row["title"]], size_above = cells, None
        elif row and len(cells) > 1 and all(is_size(size, vocabulary) for size in cells):
            for size, value in cells.items():
                rows.setdefault(size, {})[row["title"]] = value
        elif size_above and (cells := _cells(line)):
            rows.setdefault(size_above, {}).update(cells)
        else:
            size_above, introduction = None, introduction if rows else line
    headings = list(dict.fromkeys(heading for cells in rows.values() for heading in cells))[:_MAX_HEADINGS]
    # Sizes that stand beside a height or a model are those that models wear.
    about = vocabulary.translate(("notes", "measurements"), " ".join(headings)) if rows else ""
    if (
        len(rows) < 2
        or re.search("model|height", about)
        or re.match(r"(?i)\W*(?:our )?models\b", introduction)
    ):
        return (), ""
    body = [
        (re.sub(r"(?i)^size:? ", "", size), *(cells.get(heading, "") for heading in headings))
        for size, cells in rows.items()
    ]
    return (("Size", *headings), *body), introduction


def _cells(text: str) -> dict[str, str]:
    pattern = _VALUE_FIRST if text[:1].isdigit() else _HEADING_FIRST
    return {cell["heading"].strip(): cell["value"] for cell in pattern.finditer(text)}
