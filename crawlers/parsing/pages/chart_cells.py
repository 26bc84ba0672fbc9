"""Reading a grid of text as a size chart, either way round, in any language of the vocabulary."""

import re
from dataclasses import dataclass
from functools import lru_cache

from crawlers.parsing.options import is_size
from crawlers.parsing.pages.grids import Grid, transposed
from crawlers.parsing.sizes import chart_cell
from crawlers.parsing.units import CM_PER, UnitError, parse_range
from crawlers.parsing.vocabulary import Vocabulary
from warehouse.records import Basis, Size

# These match headings that have been translated into lower-case English.
_GIRTH = re.compile(r"bust|chest|waist|hip|pit to pit")
_GARMENT_ONLY = re.compile(r"length|sleeve|hem|shoulder|rise|pit to pit|width")
_DIMENSION = re.compile(rf"{_GIRTH.pattern}|{_GARMENT_ONLY.pattern}|inseam|inside leg|thigh")
_HALVED = re.compile(r"half|1/2|½|pit to pit|width|across")
_INCHES = re.compile(r"\binch(es)?\b|[(\[] ?(ins?|\")\.? ?[)\]]|\bin\.?$|[\"″]$", re.I)
_CENTIMETRES = re.compile(r"\bcms?\b|\dcm|centimet", re.I)
_OF_THE_GARMENT = re.compile(
    r"(garment|product|item|actual|finished) (measure|dimension|size)|\bflat\b|are of (the )?garment"
)
_OF_THE_BODY = re.compile(r"(?<!not )\bbody\b|to fit|\byour\b")
_SYSTEM = re.compile(r"\b(?:us|uk|au|eu|fr|it|jp)\b")
_MIN_GIRTH_CM = 55  # a chart whose smaller girths are under this is in inches, or measured across
# One line of a chart that is typed into a description: "S: Bust 86cm, Waist 68cm".
_TYPED_ROW = re.compile(r"^\W{0,3}(?P<size>[^:=\n]{1,20}?) ?(?:[:=]| -) ?(?P<cells>.{5,300})$", re.M)
_TYPED_CELL = re.compile(
    r"(?P<heading>[^\W\d][^\d:,;|/]{1,30}?)[ :]{1,3}(?P<value>\d[\d.,\s-]{0,12}(?<=\d) ?(?:cm|\"|in\b)?)"
)


@dataclass(frozen=True)
class Chart:
    headings: str  # all of them, in English
    labels: tuple[tuple[str, ...], ...]  # each size column's labels for the rows
    systems: tuple[str, ...]  # each size column's system, such as "us", or ""
    cells: tuple[tuple[int, Size], ...]  # with their row numbers
    faults: tuple[tuple[str, str, str], ...]  # the field, value and reason of each impossible cell
    in_inches: bool


@lru_cache(maxsize=1024)  # a brand's products share a few charts
def read_chart(grid: Grid, context: str, guide: str, vocabulary: Vocabulary) -> Chart | None:
    """The chart in a grid, if it is one. `context` introduces it, and `guide` is the prose around it."""
    for printed, *rows in (grid, transposed(grid)) if len(grid) > 1 else ():
        lines = "\n".join(" ".join(text.split()) for text in (context, guide, *printed))
        about, around, *header = vocabulary.translate(("measurements", "sizes"), lines).split("\n")
        for at in range(1, len(header)):  # French has one word for size and waist
            if re.match(r"size\b", header[at]) and re.match(r"5[6-9]\b|[6-9]\d\b", rows[0][at]) and at > 1:
                header[at] = header[at].replace("size", "waist")
        measured = [at for at, heading in enumerate(header) if _DIMENSION.search(heading)]
        named = [
            at
            for at, heading in enumerate(header)
            if at not in measured and not re.search("height|weight", heading)
            if "size" in heading or 2 * sum(is_size(row[at], vocabulary) for row in rows) > len(rows)
        ]
        is_one_model = len(rows) == 1 and re.search("height|model", " ".join(header))
        is_a_specification = len(rows) == 1 and not _GIRTH.search(
            " ".join(header)
        )  # a sofa's width and length
        if measured and named and not (is_one_model or is_a_specification):
            labels = tuple(tuple(" ".join(row[at].split()) for row in rows) for at in named)
            systems = tuple(system[0] if (system := _SYSTEM.search(header[at])) else "" for at in named)
            about = f"{about} {header[0]}"
            columns = {at: (printed[at], header[at]) for at in measured}
            cells, faults, unit = _cells(columns, rows, labels[0], about, _basis(header, about, around))
            return Chart(" ".join(header), labels, systems, tuple(cells), tuple(faults), unit == "in")
    return None


def typed_grid(description: str, vocabulary: Vocabulary) -> Grid:
    """The grid in two or more lines of text such as "S: Bust 86cm, Waist 68cm"."""
    rows = {
        line["size"]: {cell["heading"].strip(): cell["value"] for cell in _TYPED_CELL.finditer(line["cells"])}
        for line in _TYPED_ROW.finditer(description)
        if is_size(line["size"], vocabulary)
    }
    rows = {re.sub(r"(?i)^size ", "", size): cells for size, cells in rows.items() if cells}
    headings = list(next(iter(rows.values()), {}))
    body = [(size, *(cells.get(heading, "") for heading in headings)) for size, cells in rows.items()]
    return (("Size", *headings), *body) if len(body) > 1 else ()


def _basis(header: list[str], about: str, around: str) -> Basis:
    """What was measured, by the table's own title, else by its size guide, else by its columns."""
    if bool(_OF_THE_GARMENT.search(about)) != bool(_OF_THE_BODY.search(about)):
        return "garment" if _OF_THE_GARMENT.search(about) else "body"
    says_garment = (
        _OF_THE_GARMENT.search(each) and not _OF_THE_BODY.search(each) for each in around.split(".")
    )
    if any(says_garment) and not re.search("(?<!not )body measure", around):
        return "garment"
    return "garment" if _GARMENT_ONLY.search(" ".join(header)) else "body"


def _cells(
    columns: dict[int, tuple[str, str]],
    rows: list[tuple[str, ...]],
    labels: tuple[str, ...],
    about: str,
    basis: Basis,
) -> tuple[list[tuple[int, Size]], list[tuple[str, str, str]], str]:
    """The cells, the faults and the unit. `columns` has each dimension's printed and English heading."""
    header = {at: english for at, (_, english) in columns.items()}
    girths = [at for at, heading in header.items() if _GIRTH.search(heading) and "hem" not in heading]
    numbers = [n for row in rows for at in girths or header for n in re.findall(r"\d{1,4}", row[at])[:1]]
    low = sorted(map(int, numbers))[len(numbers) // 4] if numbers else _MIN_GIRTH_CM
    flat, halved, first = "flat" in about, any(_HALVED.search(header[at]) for at in girths), min(header)
    stated = _unit(about) or _unit(header[first]) or _unit(rows[0][first])
    unit = stated or ("in" if low < _MIN_GIRTH_CM / (2 if flat or halved else 1) else "cm")
    across = low * CM_PER[unit] < _MIN_GIRTH_CM  # some shops lay a garment flat and still give its girth
    cells, faults = [], []
    for at in sorted(header, key=lambda at: _unit(header[at]) == "in"):
        heading, own_unit = header[at].replace("pit to pit", "bust"), _unit(header[at]) or unit
        for number, (label, row) in enumerate(zip(labels, rows, strict=True)):
            if not (label and re.search(r"\d", row[at])):
                continue
            try:
                text = row[at].replace("\n", " / ")
                if at in girths and (_HALVED.search(header[at]) or (flat and across)):
                    text = "{:.2f}-{:.2f}cm".format(*(2 * end for end in parse_range(text, own_unit)))
                cells.append((number, chart_cell("", label, heading, text, own_unit, basis)))
            except UnitError as error:
                faults.append((f"{columns[at][0]} of size {label}", row[at], str(error)))
    return cells, faults, unit


def _unit(text: str) -> str | None:
    """The unit that a heading names, unless it names both."""
    inches, centimetres = bool(_INCHES.search(text)), bool(_CENTIMETRES.search(text))
    return None if inches == centimetres else "in" if inches else "cm"
