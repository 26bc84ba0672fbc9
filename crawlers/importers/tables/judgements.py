"""The `judgements` table: which of two garments suits a person, or the answers that a study page saved."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from crawlers.importers.tables.cells import one_of
from crawlers.importers.tables.file_table import FileTable
from warehouse.records import Judgement

# The cells that an answer on each form must have.
_FORMS = {
    "garment_pair": ("person", "better", "worse"),
    "body_similarity": ("person", "other_person", "answer"),
    "versatility": ("garment", "answer"),
    "self_evaluation": ("item", "better", "worse"),
    "style_rating": ("item", "answer"),
}


def read_judgements(tables: Iterable[FileTable]) -> list[Judgement]:
    """Every file's judgements. A judge who saved a study twice counts once, with her last answers."""
    answers = [answer for table in tables for answer in _answers(table)]
    last_saved = dict(sorted((vote.judge, saved_at) for saved_at, vote in answers if vote.judge))
    distinct: dict[Judgement, Judgement] = {}
    for saved_at, vote in answers:
        if not (vote.from_study and vote.judge):
            distinct[vote] = vote
        elif saved_at == last_saved[vote.judge]:
            distinct.setdefault(replace(vote, row=None), vote)
    return list(distinct.values())


def _answers(table: FileTable) -> Iterator[tuple[str, Judgement]]:
    """Each judgement, with the ISO time at which its file was saved, or else an empty text."""
    forms = table.parse("form", one_of(tuple(_FORMS)))
    for index, row in enumerate(table.rows):
        cells = row.cells
        if not (form := forms[index] if "form" in cells else "garment_pair"):
            continue
        if lacking := next((name for name in _FORMS[form] if name not in cells), None):
            table.reject(index, lacking, f"the row has no `{lacking}`")
        elif "better" in cells and cells["better"] == cells.get("worse"):
            table.reject(index, "worse", "the better and the worse garment are the same")
        else:
            saved_at = cells.pop("saved_at", "")
            from_study = "form" in table.headings
            yield saved_at, Judgement(**cells | {"form": form}, from_study=from_study, row=row.origin)
