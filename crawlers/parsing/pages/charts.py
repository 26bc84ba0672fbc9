"""Finding a product's own size chart among a page's tables, and the tables that list models."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from crawlers.parsing.audience import are_child_sizes, audience_in
from crawlers.parsing.options import is_size
from crawlers.parsing.pages.chart_columns import Chart, read_chart
from crawlers.parsing.pages.document import Document, Element
from crawlers.parsing.pages.grids import (
    TABLES,
    Grid,
    context_of,
    grid_of,
    guide_text,
    headings_of,
    transposed,
)
from crawlers.parsing.pages.product import Product, Rules
from crawlers.parsing.pages.typed_charts import typed_grid
from crawlers.parsing.sizes import birdsnest_chart, size_label
from crawlers.parsing.vocabulary import Vocabulary
from warehouse.records import Basis, Reject, Size

_SCRIPT = re.compile(r"\bvar\s{1,9}measurements\s{0,9}=\s{0,9}(?=\{)")  # var measurements = {
_NUMBER_RANGE = re.compile(r"(\d\d?) ?[-–/] ?(\d\d?)")  # a row for sizes "0-2"
_LETTER_AND_NUMBERS = re.compile(r"([A-Za-z]{1,6}|[0-6]XL?) ?[ (/] ?(\d\d?(?: ?[-–/] ?\d\d?)?)\)?")  # S (4-6)
_MAX_TABLES = 100  # on a page


class _Candidate(NamedTuple):
    chart: Chart
    audience: str | None
    category: str | None
    covers: list[list[str]]  # for each row, the sizes on offer that it is for


def add_chart(product: Product, document: Document, within: list[Element], rules: Rules) -> list[str]:
    """Give the product its chart, and return a model note for each row of any table of models.

    The tables that were read are emptied, so that no garment's measurement is later taken for a model's.
    """
    vocabulary, notes, found = rules.vocabulary, [], []
    for table in [table for block in within for table in TABLES(block)][:_MAX_TABLES]:
        grid, context = grid_of(table), context_of(table)
        rows = _model_rows(grid, context, vocabulary)
        chart = None if rows or not grid else read_chart(grid, context, guide_text(table), vocabulary)
        found += [(chart, headings_of(table, context))] if chart else []
        notes += rows
        if rows or chart:
            table.clear(keep_tail=True)
    if not found:
        grid, introduction = typed_grid(product.description or "", vocabulary)
        chart = read_chart(grid, introduction, "", vocabulary)
        found = [(chart, [])] if chart else []
    offered = tuple(dict.fromkeys(variant.size for variant in product.variants if variant.size))
    candidates = [_candidate(chart, headings, offered, rules) for chart, headings in found]
    _merge(product, _own_charts(candidates, product), document.url)
    if (
        not product.chart
        and "measurements" in document.source
        and (script := _SCRIPT.search(document.source))
    ):
        product.chart, rejects = birdsnest_chart("", document.source[script.end() :], document.url)
        product.rejects += rejects
    return notes


def _candidate(chart: Chart, headings: list[str], offered: tuple[str, ...], rules: Rules) -> _Candidate:
    """A chart with whom and what it is for, and its rows matched by the size column that fits best."""
    is_for_children = are_child_sizes(chart.labels[0], rules.vocabulary)
    named = filter(None, (audience_in(heading, rules.vocabulary) for heading in headings))
    audience = "children" if is_for_children else next(named, None)
    by_column = [_covered(*column, offered) for column in zip(chart.labels, chart.systems, strict=True)]
    covers = max(by_column, key=lambda rows: len({size for row in rows for size in row}))
    # Each word is taken as an alternative, so that a row of tabs such as "Dresses Pants" names no category.
    category = rules.categories.of([", ".join(heading.split()) for heading in headings], "")
    if any(covers):  # rows that are not on offer take their labels from the same column, unless it has ranges
        labels = chart.labels[by_column.index(covers)]
        chart = chart if any(len(row) > 1 for row in covers) else replace(chart, labels=(labels,))
    return _Candidate(chart, audience, category, covers)


@lru_cache(maxsize=1024)
def _covered(labels: tuple[str, ...], system: str, offered: tuple[str, ...]) -> list[list[str]]:
    """For each row of a size column, the sizes on offer that it is for."""
    return [[size for size in offered if _covers(label, system, size)] for label in labels]


def _covers(label: str, system: str, size: str) -> bool:
    """Whether the row `label` is for a size.

    "M" is for "Medium" and "M 40/42", "0-2" is for "0" and "2", and "S (4-6)" is for "S", "4" and "6".
    """
    if parts := _LETTER_AND_NUMBERS.fullmatch(label):
        return size_label(label) == size_label(size) or any(
            _covers(each, system, size) for each in parts.groups()
        )
    if size_label(label) == size_label(size) or (
        system and size_label(f"{system} {label}") == size_label(size)
    ):
        return True
    if (ends := _NUMBER_RANGE.fullmatch(label)) and re.fullmatch(r"0|[1-9]\d?", size):
        return int(ends[1]) <= int(size) <= int(ends[2])
    return label.isalpha() and re.match(rf"{re.escape(label)} \(?\d", size) is not None


def _own_charts(candidates: list[_Candidate], product: Product) -> list[_Candidate]:
    """The charts that may be the product's. A size guide often has one for each department and category."""
    audience = product.audience or "women"
    adults = (None, "unisex", audience) if audience != "unisex" else (None, "unisex", "women")
    left = [
        each
        for each in candidates
        if each.audience in adults or (audience, each.audience) == ("unisex", "men")
    ]
    other_girth = "bust" if audience == "men" else "chest"
    preferences: list[Callable[[_Candidate], bool]] = [
        lambda each: any(each.covers),
        lambda each: each.audience != "men" or audience == "men",
        lambda each: each.category in (None, product.category),
    ]
    for is_preferred in preferences:
        left = list(filter(is_preferred, left)) or left
    # Unlabelled charts for men and women differ in whether they say chest or bust.
    own_girth = [each for each in left if other_girth not in each.chart.headings]
    has_own = any(re.search("bust|chest", each.chart.headings) for each in own_girth)
    return own_girth if has_own else left


def _merge(product: Product, candidates: list[_Candidate], url: str) -> None:
    """Add the charts' cells to the markup's. The first value for a size and dimension is kept."""
    cells: dict[tuple[str, str | None, Basis], Size] = {}
    for cell in product.chart:
        cells.setdefault((size_label(cell.size), cell.dimension, cell.basis), cell)
    # Centimetres are less rounded than inches.
    for chart, _, _, covers in sorted(candidates, key=lambda each: each.chart.in_inches):
        row_sizes = [
            [label] if size_label(label) in map(size_label, sizes) or (label and not sizes) else sizes
            for label, sizes in zip(chart.labels[0], covers, strict=True)
        ]
        for label, sizes in zip(chart.labels[0], row_sizes, strict=True):
            product.chart_rows = {size: label for size in sizes if size != label} | product.chart_rows
        last_rows = {}
        keys = [[(size, size_label(size)) for size in sizes] for sizes in row_sizes]
        for row, cell in chart.cells:
            for size, label in keys[row]:
                if (key := (label, cell.dimension, cell.basis)) not in cells:
                    cells[key], last_rows[key] = cell if cell.size == size else replace(cell, size=size), row
                elif last_rows.get(key) == row - 1:  # S may span the rows for 8 and 10
                    cells[key], last_rows[key] = _spanning(cells[key], cell), row
        product.rejects += [Reject(url, *fault) for fault in chart.faults]
    product.chart = list(cells.values())


def _spanning(cell: Size, other: Size) -> Size:
    ends = [end for each in (cell, other) for end in (each.min_cm, each.max_cm) if end is not None]
    return replace(cell, min_cm=min(ends), max_cm=max(ends))


@lru_cache(maxsize=256)
def _model_rows(grid: Grid, context: str, vocabulary: Vocabulary) -> list[str]:
    """A table of models as one note for each, such as "Model: Ava\\nHeight: 175cm"."""
    for header, *rows in (grid, transposed(grid)) if len(grid) > 1 else ():
        english = vocabulary.translate(("notes", "measurements"), " | ".join(header))
        first = english.partition("|")[0].strip(" :")
        of_models = first.startswith("model") or first in {"name", ""} or "model" in context.lower()
        if of_models and len(header) > 2 and "height" in english and not is_size(rows[0][0], vocabulary):
            named = first in {"model", "models", "model name", "name", ""}
            lines = (
                [f"{a.strip(' :')}: {b}" for a, b in zip(header, row, strict=True)][named:] for row in rows
            )
            titles = (f"Model: {row[0] if named else ''}" for row in rows)
            return ["\n".join([title, *facts]) for title, facts in zip(titles, lines, strict=True)]
    return []
