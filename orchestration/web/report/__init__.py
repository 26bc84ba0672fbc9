"""The report: one page on the bodies, the models and the crawls, which needs no network.

Each file in `queries/` gives the templates a list of rows under its own name, and limits how many.
"""

from pathlib import Path

from duckdb import DuckDBPyConnection

from orchestration.web.pages import render
from orchestration.web.pages.pictures import Pictures
from orchestration.web.report.biplot import biplots
from orchestration.web.report.figures import MEASURES, METHODS, PAPERS, Figures
from warehouse.home import Home

QUERIES = Path(__file__).with_name("queries")


def write_report(connection: DuckDBPyConnection, folder: Path, home: Home) -> None:
    """Write the page into `folder`, from the warehouse that `connection` is in."""
    rows = {
        file.stem: connection.sql(file.read_text(encoding="utf-8")).to_arrow_table().to_pylist()
        for file in QUERIES.glob("*.sql")
    }
    pictures = Pictures(home, rows["style_clusters"] + rows["representatives"])
    drawn = {
        "pictures": pictures,
        "figures": Figures(rows["evaluation"]),
        "biplots": biplots(rows["embeddings"]),
    }
    page = render(__name__, **rows, **drawn, methods=METHODS, measures=MEASURES, papers=PAPERS)
    (folder / home.report.name).write_text(page, encoding="utf-8")
    pictures.save(folder)
