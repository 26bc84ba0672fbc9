"""`dressform recommend`."""

from pathlib import Path
from typing import Any

import click

from orchestration.cli.options import (
    body_options,
    category_option,
    home_option,
    json_option,
    require_body,
    typed_in_inches,
)
from warehouse.errors import UserError
from warehouse.home import Home


@click.command()
@home_option
@body_options
@click.option(
    "--photo",
    type=click.Path(path_type=Path, readable=False),
    help="A standing, full-length photo, from which the girths that are not given are estimated.",
)
@category_option("Default: dress.")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="How many garments.")
@click.option("--source", metavar="NAME", help="Only this source's garments.")
@json_option
@click.option(
    "--html",
    "page",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Also write a page with the garments, heat maps and a mannequin.",
)
def command(
    home: Home,
    photo: Path | None,
    category: str | None,
    top: int,
    source: str | None,
    as_json: bool,
    page: Path | None,
    **stated: Any,
) -> None:
    """Recommend garments and sizes from a height and any other fact about a body. Nothing is stored."""
    from orchestration.web.shopper.advice import Shopper, advise
    from orchestration.web.shopper.printing import print_advice, print_advice_as_json
    from warehouse.store.migrations.format_1_release import adapt_macros

    if not photo:
        require_body(stated)
    elif stated["height"] is None:
        raise UserError("Give --height too, since a photo has no scale.")
    shopper = Shopper(**stated, imperial=typed_in_inches())
    with home.connect() as connection:
        adapt_macros(connection)
        if photo:
            from orchestration.web.shopper.photo import with_photo

            shopper = with_photo(shopper, home, photo)
        advice = advise(connection, shopper, category, top, source)
        if page:
            from orchestration.web.shopper.page import shopper_page

            page.parent.mkdir(parents=True, exist_ok=True)
            page.write_text(shopper_page(connection, home, advice), encoding="utf-8")
    (print_advice_as_json if as_json else print_advice)(advice)
    if page:
        click.echo(f"Wrote {page}", err=True)
