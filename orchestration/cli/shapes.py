"""`dressform shapes`."""

from pathlib import Path

import click

from orchestration.cli.options import category_option, home_option, json_option
from orchestration.cli.output import print_json, print_table
from warehouse.home import Home


@click.command()
@home_option
@click.argument("photo", type=click.Path(path_type=Path, readable=False))
@category_option("Default: the most prominent garment.")
@json_option
def command(home: Home, photo: Path, category: str | None, as_json: bool) -> None:
    """Show which body shapes wear the garment in a photo. The photo is not stored."""
    from orchestration.web.shopper.garment import shapes_for_photo

    with home.connect() as connection:
        rows = shapes_for_photo(connection, home, photo, category)
    (print_json if as_json else print_table)(list(rows[0]), [list(row.values()) for row in rows])
