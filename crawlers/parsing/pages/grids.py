"""A page's tables as rectangles of text, with the words that introduce each."""

import re
from functools import lru_cache
from itertools import islice

from lxml import etree

from crawlers.parsing.pages.document import Element, fragment, prose_of, text_of

Grid = tuple[tuple[str, ...], ...]

TABLES = etree.XPath("descendant-or-self::table | descendant-or-self::*/@role[.='table' or .='grid']/..")
_ROWS = etree.XPath("descendant::*[self::tr or @role='row']")
_MERGED_CELLS = etree.XPath("*[@colspan or @rowspan]")
_TITLES = etree.XPath("caption | descendant::tr[not(*[2])]")
_BEFORE = etree.XPath("ancestor-or-self::*[position() < 4]/preceding-sibling::*[1][not(.//tr)]")
_MAX_GRID = 40  # rows or columns; no chart has more
_CONTEXT_CHARACTERS = 200
_MAX_HEADING_CHARACTERS = 60
_WRAPPER_DEPTH = 6  # levels above a table in which its tab or its size guide is looked for


def grid_of(table: Element) -> Grid:
    """The cells' texts. A merged cell is repeated, and a header of two rows ("Bust" over "cm") is joined."""
    return _grid_in(etree.tostring(table, method="html", encoding="unicode", with_tail=False))


@lru_cache(maxsize=256)  # a brand's products share a few charts
def _grid_in(markup: str) -> Grid:
    elements = _ROWS(fragment(markup))
    if len(elements) > _MAX_GRID or any(len(row) > _MAX_GRID for row in elements):
        return ()
    rows: list[dict[int, str]] = [{} for _ in elements]
    for top, element in enumerate(elements):
        column = 0
        if not rows[top] and len(element) > 1 and not _MERGED_CELLS(element):
            rows[top] = dict(enumerate(map(text_of, element)))
            continue
        for cell in element if len(element) > 1 else ():  # a row of one cell is a title or a footnote
            while column in rows[top]:
                column += 1
            across, down = _span(cell, "colspan"), _span(cell, "rowspan")
            for row in rows[top : top + down]:
                row.update(dict.fromkeys(range(column, column + across), text_of(cell)))
    width = max(map(len, rows), default=0)
    grid = [tuple(row[at] for at in sorted(row)) for row in rows if len(row) == width > 1]
    if len(grid) > 2 and len(set(grid[0])) < width and not re.search(r"\d", "".join(grid[0] + grid[1])):
        grid[:2] = [tuple(a if a == b else f"{a} {b}".strip() for a, b in zip(*grid[:2], strict=True))]
    return tuple(grid)


def transposed(grid: Grid) -> Grid:
    return tuple(zip(*grid, strict=True))


def context_of(table: Element) -> str:
    """What introduces a table: its caption, its title row, or the text just before it."""
    titles = _TITLES(table) or _BEFORE(table)[-1:]
    return " ".join(map(text_of, titles))[-_CONTEXT_CHARACTERS:]


def headings_of(table: Element, context: str) -> list[str]:
    """The words that may say whose chart it is: the names of the tab that holds it, then a short heading."""
    line = context.rpartition("\n")[2]
    wrappers = [table, *islice(table.iterancestors(), _WRAPPER_DEPTH // 2)]
    own = [each for each in wrappers if each.tag not in ("body", "html") and each.find(".//h1") is None]
    names = [
        each.get(name, "") for each in own for name in ("id", "aria-label", "aria-labelledby", "data-tab")
    ]
    return [text for text in [*names, line] if 0 < len(text) <= _MAX_HEADING_CHARACTERS]


def guide_text(table: Element) -> str:
    """The prose of the outermost size guide that holds a table, which may say what was measured."""
    wrappers = islice(table.iterancestors(), _WRAPPER_DEPTH)
    guides = [each for each in wrappers if "size" in f"{each.get('class')} {each.get('id')}".lower()]
    return prose_of(guides[-1])[: 5 * _CONTEXT_CHARACTERS] if guides else ""


def _span(cell: Element, name: str) -> int:
    stated = cell.get(name, "").strip()[:3]
    return min(max(int(stated), 1), _MAX_GRID) if stated.isdecimal() else 1
