"""`dressform recommend`."""

from pathlib import Path

import click

from orchestration.cli.options import (
    GIRTHS_AND_HEIGHT,
    category_option,
    home_option,
    json_option,
    measurement_options,
    require_measurements,
)
from warehouse.errors import UserError
from warehouse.home import Home


@click.command()
@home_option
@measurement_options
@click.option(
    "--photo",
    type=click.Path(path_type=Path, readable=False),
    help="A standing, full-length photo. With --height, it stands in for the girths that are not given.",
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
    **stated: float | None,
) -> None:
    """Recommend garments and sizes for a body. Nothing about her is stored."""
    from orchestration.web.shopper.advice import Shopper, advise
    from orchestration.web.shopper.printing import print_advice, print_advice_as_json

    if photo and stated["height"] is None:
        raise UserError("Give --height too, since a photo has no scale.")
    if not photo:
        require_measurements(stated, ", or else --photo and --height")
    with home.connect() as connection:
        if photo:
            from orchestration.web.shopper.photo import shopper_from_photo

            shopper, contradicts = shopper_from_photo(home, photo, stated)
            if contradicts:
                click.echo(
                    "Warning: the photo shows a body far from what you state, which was kept.", err=True
                )
        else:
            shopper = Shopper({name: stated[name] or 0 for name in GIRTHS_AND_HEIGHT})
        advice = advise(connection, shopper, category, top, source)
        if page:
            from orchestration.web.shopper.page import shopper_page

            page.parent.mkdir(parents=True, exist_ok=True)
            page.write_text(shopper_page(connection, home, advice), encoding="utf-8")
    (print_advice_as_json if as_json else print_advice)(advice)
    if page:
        click.echo(f"Wrote {page}", err=True)
