"""The catalogue: what all the sources hold, under stable ids."""

from collections.abc import Mapping

import pyarrow.compute as pc

from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
from crawlers.importers.tables.table import read_table
from crawlers.parsing.sizes import size_rank
from crawlers.settings import KEYED_KINDS, Limits, SourceSettings
from warehouse.catalogue.build import TABLES, build_catalogue, gather, save_reject_counts
from warehouse.catalogue.reject_reasons import much_rejected
from warehouse.history.tables import Tables
from warehouse.home import Home
from warehouse.privacy.tombstones import Tombstones
from warehouse.tables.catalogue import (
    CATALOGUE_REJECTS,
    CRAWL_RUNS,
    GARMENTS,
    PEOPLE,
    PHOTO_FILES,
    PURCHASES,
    WEARS,
)


@stage(
    *TABLES,
    group="catalogue",
    from_sources=True,
    checks={"few_rejects": "No input table had much of it rejected."},
)
def catalogue(run: Run) -> Output:
    """Resolve people and references across every source's accepted snapshots, and derive the history."""
    stored = stored_records(run.home, run.settings.sources, run.settings.limits)
    tables = build_catalogue(stored, size_rank)
    save_reject_counts(run.home, tables[CRAWL_RUNS])
    garments, people, photos = tables[GARMENTS], tables[PEOPLE], tables[PHOTO_FILES]
    metadata = {
        "active garments": pc.sum(garments["active"]).as_py() or 0,
        "styles": pc.count_distinct(garments["style_id"]).as_py(),
        "people": people.num_rows,
        "wears": tables[WEARS].num_rows,
        "purchases": tables[PURCHASES].num_rows,
        "photos": photos.num_rows,
    }
    is_empty = not (garments.num_rows or people.num_rows or photos.num_rows)
    needs = "Needs a source with garments, people or photos: name one in dressform.toml."
    faults = much_rejected(tables[CATALOGUE_REJECTS], stored["input_tables"])
    check = Check(
        not faults, " ".join([*faults, "See the table `rejects`."]) if faults else "Few rows were rejected."
    )
    return Output(tables, metadata, checks={"few_rejects": check}, needs=needs if is_empty else None)


def stored_records(home: Home, sources: Mapping[str, SourceSettings], limits: Limits) -> Tables:
    """Every source's stored rows, with people matched to each other as the user's aliases.csv says."""
    path, columns = home.root / "aliases.csv", {"id": ("alias id",), "same_as": ("body id",)}
    rows = read_table(path, path.name, columns, ("id",), limits).rows if path.exists() else []
    overrides = [(row.origin, row.cells.get("id", ""), row.cells.get("same_as")) for row in rows]
    is_forgotten = Tombstones.of(home).has_id
    overrides = [row for row in overrides if not any(is_forgotten(f"b{id[1:]}") for id in row[1:] if id)]
    return gather(home, {name: dict(source) for name, source in sources.items()}, KEYED_KINDS, overrides)
