"""Reading a grid of text as a size chart, either way round, in any language of the vocabulary."""

import re
from dataclasses import dataclass
from functools import lru_cache

from crawlers.parsing.audience import are_child_sizes
from crawlers.parsing.options import is_size
from crawlers.parsing.pages.chart_cells import GIRTH, read_cells
from crawlers.parsing.pages.grids import Grid, transposed
from crawlers.parsing.vocabulary import Vocabulary
from warehouse.records import Basis, Size

# These match text that has been translated into lower-case English.
_GARMENT_ONLY = re.compile(r"length|sleeve|hem|shoulder|rise|pit to pit|width")
_DIMENSION = re.compile(rf"{GIRTH.pattern}|{_GARMENT_ONLY.pattern}|inseam|inside leg|thigh")
_OF_THE_GARMENT = re.compile(  # "garment measurements", "laid flat"
    r"(garment|product|item|actual|finished) (measure|dimension|size)|\bflat\b|are of (the )?garment"
)
_OF_THE_BODY = re.compile(r"(?<!not )\bbody\b|to fit|\byour\b")  # "body measurements", "to fit bust"
_SYSTEM = re.compile(r"\b(?:us|uk|au|eu|fr|it|jp)\b")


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
        header = _with_girths_named(header, rows)
        measured, sized = _columns(header, rows, vocabulary)
        headings = " ".join(header)
        # A single row may describe a model, or give the width and length of something like a sofa.
        is_chart = len(rows) > 1 or (GIRTH.search(headings) and not re.search("height|model", headings))
        if not (measured and sized and is_chart):
            continue
        labels = tuple(tuple(" ".join(row[at].split()) for row in rows) for at in sized)
        systems = tuple(system[0] if (system := _SYSTEM.search(header[at])) else "" for at in sized)
        about = " ".join([about, header[0], *(each for each in header[1:] if "flat" in each)])
        cells = read_cells(
            {at: (printed[at], header[at]) for at in measured},
            rows,
            labels[0],
            f"flat {about}" if re.search(r"\bflat\b", around) else about,
            _basis(header, about, around),
            is_for_adults=not are_child_sizes(labels[0], vocabulary),
        )
        return Chart(headings, labels, systems, *cells)
    return None


def _with_girths_named(header: list[str], rows: list[tuple[str, ...]]) -> list[str]:
    """The headings, with a girth's own name where the chart uses a word that could mean something else."""
    # French has one word for size and waist. A later column of numbers from 56 to 99 is the waist.
    header = [
        heading.replace("size", "waist")
        if at > 1 and re.match(r"size\b", heading) and re.match(r"5[6-9]\b|[6-9]\d\b", rows[0][at])
        else heading
        for at, heading in enumerate(header)
    ]
    if len(rows) == 1 or GIRTH.search(" ".join(header)):
        return header
    # A T-shirt's chart gives only its width and its length.
    return [re.sub(r"^(?:body )?width\b", "chest width", heading) for heading in header]


def _columns(
    header: list[str], rows: list[tuple[str, ...]], vocabulary: Vocabulary
) -> tuple[list[int], list[int]]:
    """The positions of the columns that hold measurements, and of those that hold size labels."""
    measured, sized = [], []
    for at, heading in enumerate(header):
        if _DIMENSION.search(heading) and any(re.search(r"\d", row[at]) for row in rows):
            measured.append(at)
        elif not re.search("height|weight", heading) and (
            "size" in heading or 2 * sum(is_size(row[at], vocabulary) for row in rows) > len(rows)
        ):
            sized.append(at)
    return measured, sized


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
