"""The catalogue: what all the sources hold, under stable ids."""

import pyarrow.compute as pc

from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from warehouse.catalogue.build import TABLES, build_catalogue
from warehouse.tables.catalogue import GARMENTS, PEOPLE, PHOTO_FILES, WEARS


@stage(*TABLES, group="catalogue", from_sources=True)
def catalogue(run: Run) -> Output:
    """Resolve people and references across every source's accepted snapshots, and derive the history."""
    tables = build_catalogue(run.home, run.settings.sources, run.settings.limits)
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
