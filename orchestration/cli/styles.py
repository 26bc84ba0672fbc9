"""`dressform styles`."""

from typing import Any

import click

from orchestration.cli.options import body_options, category_option, home_option, json_option, require_body
from orchestration.cli.output import print_json, print_table
from warehouse.home import Home

_BODY = (
    "$height, $bust, $waist, $hips, "
    "weight := $weight, bra := $bra, usual_size := $usual_size, shape := $shape"
)

_SHOWN = ("category", "rank", "style_cluster", "posterior", "representative", "origin", "author", "licence")


@click.command()
@home_option
@body_options
@category_option("Default: all of them.")
@click.option("--top", type=click.IntRange(1), default=5, show_default=True, help="Outfits in each category.")
@json_option
def command(home: Home, category: str | None, top: int, as_json: bool, **body: Any) -> None:
    """Show what stylish people of a body's shape wear."""
    from warehouse.asking import ask
    from warehouse.store.migrations.format_1_release import adapt_macros

    require_body(body)
    with home.connect() as connection:
        adapt_macros(connection)
        (shape,) = ask(connection, f"FROM shape_type_of({_BODY})", **body)
        styles = ask(
            connection,
            f"FROM styles_for({_BODY}, category := $category, top := $top)",
            **body,
            category=category,
            top=top,
        )
        label = " (synthetic data)" if ask(connection, "FROM sources WHERE synthetic") else ""
    if as_json:
        return print_json(list(styles[0]) if styles else [], (list(row.values()) for row in styles))
    click.secho(f"Shape type {shape['shape_type']}: {shape['shape_name']}{label}", bold=True)
    if not styles:
        return click.echo("The style map has too few photos of people of this shape type.")
    rounded = (row | {"posterior": round(row["posterior"], 2)} for row in styles)
    return print_table(_SHOWN, ([row[column] for column in _SHOWN] for row in rounded))
