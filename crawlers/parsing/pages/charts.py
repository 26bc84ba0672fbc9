"""Reading a page's tables: size charts either way round, and tables of models."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from lxml import etree

from crawlers.parsing.options import is_size
from crawlers.parsing.pages.document import Document, Element, text_of
from crawlers.parsing.sizes import birdsnest_chart, chart_cell, size_label
from crawlers.parsing.units import CM_PER, UnitError, parse_range
from warehouse.records import Basis, Reject, Size

Grid = tuple[tuple[str, ...], ...]

_GIRTH = re.compile(r"bust|chest|waist|hip|pit to pit", re.I)
_GARMENT_ONLY = re.compile(r"length|sleeve|hem|shoulder|rise|pit to pit|width", re.I)
_DIMENSION = re.compile(rf"{_GIRTH.pattern}|{_GARMENT_ONLY.pattern}|inseam|inside leg|thigh", re.I)
_HALVED = re.compile(r"half|1/2|½|pit to pit|width|across", re.I)
_INCHES = re.compile(r"\binch(es)?\b|[(\[]\s*(ins?|\")\.?\s*[)\]]|\bin\.?$|[\"″]$", re.I)
_CENTIMETRES = re.compile(r"\bcms?\b|centimet", re.I)
_OF_THE_GARMENT = re.compile(
    r"(garment|product|item|actual|finished) (measure|dimension|size)|\bflat\b", re.I
)
_OF_THE_BODY = re.compile(r"\bbody\b|to fit|\byour\b", re.I)
_SCRIPT = re.compile(r"\bvar\s+measurements\s*=\s*(?=\{)")
_TITLES = etree.XPath("caption | descendant::tr[not(*[2])]")
_BEFORE = etree.XPath("ancestor-or-self::*[position() < 4]/preceding-sibling::*[1][not(.//tr)]")
_MAX_GRID = 40  # rows or columns; no chart has more
_MIN_GIRTH_CM = 55  # a chart whose smaller girths are under this is in inches, or measured across
_CONTEXT_CHARACTERS = 200


@dataclass(frozen=True)
class _Chart:
    labels: tuple[tuple[str, ...], ...]  # each size system's names for the rows
    cells: tuple[tuple[int, Size], ...]  # with their rows
    faults: tuple[tuple[str, str, str], ...]  # field, value, reason
    in_inches: bool


def take_tables(
    document: Document, within: list[Element], offered: set[str]
) -> tuple[list[Size], list[Reject], list[str]]:
    """The chart's cells, those that cannot be right, and a note for each row of a table of models.

    The tables that were read are emptied, so that no garment's measurement is later taken for a model's.
    """
    charts, notes = [], []
    for table in [table for block in within for table in block.iter("table")]:
        grid, context = _grid(table), _context(table)
        rows = _model_rows(grid, context)
        chart = None if rows else _chart(grid, context)
        if rows or chart:
            table.clear(keep_tail=True)
            notes += rows
            charts += [chart] if chart else []
    cells: dict[tuple[str, str | None, Basis], Size] = {}
    rejects = []
    for chart in sorted(charts, key=lambda chart: chart.in_inches):  # centimetres are the less rounded
        labels = max(chart.labels, key=lambda labels: len(offered.intersection(map(size_label, labels))))
        for row, cell in chart.cells:
            key = size_label(labels[row]), cell.dimension, cell.basis
            cells.setdefault(key, cell if cell.size == labels[row] else replace(cell, size=labels[row]))
        rejects += [Reject(document.url, *fault) for fault in chart.faults]
    if not cells and "measurements" in document.source and (script := _SCRIPT.search(document.source)):
        return *birdsnest_chart("", document.source[script.end() :], document.url), notes
    return list(cells.values()), rejects, notes


def _grid(table: Element) -> Grid:
    rows = [
        tuple([text_of(cell) if len(cell) else (cell.text or "").strip() for cell in row])
        for row in table.iter("tr")
    ]
    width = max(map(len, rows), default=0)
    if max(width, len(rows)) > _MAX_GRID:
        return ()
    return tuple(row for row in rows if len(row) == width > 1)  # the others are titles and footnotes


def _context(table: Element) -> str:
    """What introduces a table: its caption, its title row, or the text just before it."""
    titles = _TITLES(table) or _BEFORE(table)[-1:]
    return " ".join(map(text_of, titles))[-_CONTEXT_CHARACTERS:]


def _transposed(grid: Grid) -> Grid:
    return tuple(zip(*grid, strict=True))


@lru_cache(maxsize=256)
def _model_rows(grid: Grid, context: str) -> list[str]:
    for header, *rows in (grid, _transposed(grid)) if len(grid) > 1 else ():
        first = header[0].lower().strip(" :")
        of_models = first.startswith("model") or (first in {"name", ""} or "model" in context.lower())
        if of_models and len(header) > 2 and "height" in " ".join(header).lower() and not is_size(rows[0][0]):
            named = first in {"model", "models", "model name", "name", ""}
            return [
                f"Model: {row[0] if named else ''}\n"
                + "\n".join(
                    f"{label.strip(' :')}: {value}"
                    for label, value in list(zip(header, row, strict=True))[named:]
                )
                for row in rows
            ]
    return []


@lru_cache(maxsize=1024)  # a brand's products share a few charts
def _chart(grid: Grid, context: str) -> _Chart | None:
    for header, *rows in (grid, _transposed(grid)) if len(grid) > 1 else ():
        measured = [at for at, heading in enumerate(header) if _DIMENSION.search(heading)]
        systems = [
            at for at in range(len(header)) if at not in measured and _names_sizes(header[at], rows, at)
        ]
        is_one_model = len(rows) == 1 and re.search(r"(?i)height|model", " ".join(header))
        if measured and systems and not is_one_model:
            labels = tuple(tuple(row[at] for row in rows) for at in systems)
            return _read_cells(header, rows, measured, labels, context)
    return None


def _names_sizes(heading: str, rows: list[tuple[str, ...]], at: int) -> bool:
    return "size" in heading.lower() or 2 * sum(is_size(row[at]) for row in rows) > len(rows)


def _read_cells(
    header: tuple[str, ...],
    rows: list[tuple[str, ...]],
    measured: list[int],
    labels: tuple[tuple[str, ...], ...],
    context: str,
) -> _Chart:
    context = f"{context} {header[0]}"
    girths = [at for at in measured if _GIRTH.search(header[at]) and "hem" not in header[at].lower()]
    numbers = [
        number for row in rows for at in girths or measured for number in re.findall(r"\d+", row[at])[:1]
    ]
    low = sorted(map(int, numbers))[len(numbers) // 4] if numbers else _MIN_GIRTH_CM
    flat = "flat" in context.lower()
    halved = any(_HALVED.search(header[at]) for at in girths)
    stated = _unit(context) or _unit(header[measured[0]]) or _unit(rows[0][measured[0]])
    unit = stated or ("in" if low < _MIN_GIRTH_CM / (2 if flat or halved else 1) else "cm")
    across = low * CM_PER[unit] < _MIN_GIRTH_CM  # some shops lay a garment flat and still give its girth
    basis: Basis = "garment" if _GARMENT_ONLY.search(" ".join(header)) else "body"
    if bool(_OF_THE_GARMENT.search(context)) != bool(_OF_THE_BODY.search(context)):
        basis = "garment" if _OF_THE_GARMENT.search(context) else "body"
    cells, faults = [], []
    for at in sorted(measured, key=lambda at: _unit(header[at]) == "in"):
        heading, own_unit = re.sub("(?i)pit to pit", "bust", header[at]), _unit(header[at]) or unit
        for place, row in enumerate(rows):
            if not (labels[0][place] and re.search(r"\d", row[at])):
                continue
            try:
                text = row[at].replace("\n", " / ")
                if at in girths and (_HALVED.search(header[at]) or (flat and across)):
                    text = "{:.2f}-{:.2f}cm".format(*(2 * end for end in parse_range(text, own_unit)))
                cells.append((place, chart_cell("", labels[0][place], heading, text, own_unit, basis)))
            except UnitError as error:
                faults.append((f"{header[at]} of size {labels[0][place]}", row[at], str(error)))
    return _Chart(labels, tuple(cells), tuple(faults), unit == "in")


def _unit(text: str) -> str | None:
    """The unit that a heading names, unless it names both."""
    inches, centimetres = bool(_INCHES.search(text)), bool(_CENTIMETRES.search(text))
    return None if inches == centimetres else "in" if inches else "cm"
