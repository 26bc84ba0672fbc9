"""`dressform styles`."""

import click

from crawlers.parsing.units import UnitError, parse_bra
from orchestration.cli.options import (
    category_option,
    home_option,
    json_option,
    measurement_options,
    require_measurements,
)
from orchestration.cli.output import print_json, print_table
from warehouse.errors import UserError
from warehouse.home import Home

_BODY = "$height, $bust, $waist, $hips, weight := $weight, band := $band, cup := $cup"

_SHOWN = ("category", "rank", "style_cluster", "posterior", "representative", "origin", "author", "licence")


@click.command()
@home_option
@measurement_options
@click.option("--bra", metavar="SIZE", help="Such as 34C, 75B or 12DD.")
@category_option("Default: all of them.")
@click.option("--top", type=click.IntRange(1), default=5, show_default=True, help="Outfits in each category.")
@json_option
def command(
    home: Home, bra: str | None, category: str | None, top: int, as_json: bool, **stated: float | None
) -> None:
    """Show what stylish people of a body's shape wear."""
    from warehouse.asking import ask

    require_measurements(stated)
    try:
        band, cup = parse_bra(bra) if bra else (None, None)
    except UnitError as error:
        raise UserError(f"--bra: {error}.") from None
    body = stated | {"band": band, "cup": cup}
    with home.connect() as connection:
        styles = ask(
            connection,
            f"FROM styles_for({_BODY}, category := $category, top := $top)",
            **body,
            category=category,
            top=top,
        )
        (shape,) = ask(connection, f"FROM shape_type_of({_BODY})", **body)
        label = " (synthetic data)" if ask(connection, "FROM sources WHERE synthetic") else ""
    if as_json:
        return print_json(list(styles[0]) if styles else [], (list(row.values()) for row in styles))
    click.secho(f"Shape type {shape['shape_type']}: {shape['shape_name']}{label}", bold=True)
    if not styles:
        return click.echo("The style map has too few photos of people of this shape type.")
    rounded = (row | {"posterior": round(row["posterior"], 2)} for row in styles)
    return print_table(_SHOWN, ([row[column] for column in _SHOWN] for row in rounded))
