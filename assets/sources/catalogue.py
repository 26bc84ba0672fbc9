"""The catalogue: what all the sources hold, under stable ids."""

from collections.abc import Mapping

import pyarrow.compute as pc

from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from crawlers.importers.tables.table import read_table
from crawlers.parsing.sizes import size_rank
from crawlers.settings import KEYED_KINDS, Limits, SourceSettings
from warehouse.catalogue.build import TABLES, build_catalogue, gather
from warehouse.history.tables import Tables
from warehouse.home import Home
from warehouse.tables.catalogue import GARMENTS, PEOPLE, PHOTO_FILES, WEARS


@stage(*TABLES, group="catalogue", from_sources=True)
def catalogue(run: Run) -> Output:
    """Resolve people and references across every source's accepted snapshots, and derive the history."""
    tables = build_catalogue(stored_records(run.home, run.settings.sources, run.settings.limits), size_rank)
    garments, people, photos = tables[GARMENTS], tables[PEOPLE], tables[PHOTO_FILES]
    metadata = {
        "active garments": pc.sum(garments["active"]).as_py() or 0,
        "styles": pc.count_distinct(garments["style_id"]).as_py(),
        "people": people.num_rows,
        "wears": tables[WEARS].num_rows,
        "photos": photos.num_rows,
    }
    is_empty = not (garments.num_rows or people.num_rows or photos.num_rows)
    needs = "Needs a source with garments, people or photos: name one in dressform.toml."
    return Output(tables, metadata, needs=needs if is_empty else None)


def stored_records(home: Home, sources: Mapping[str, SourceSettings], limits: Limits) -> Tables:
    """Every source's stored rows, with people matched to each other as the user's aliases.csv says."""
    path, columns = home.root / "aliases.csv", {"id": ("alias id",), "same_as": ("body id",)}
    rows = read_table(path, path.name, columns, ("id",), limits).rows if path.exists() else []
    overrides = [(row.origin, row.cells.get("id", ""), row.cells.get("same_as")) for row in rows]
    return gather(home, {name: dict(source) for name, source in sources.items()}, KEYED_KINDS, overrides)
