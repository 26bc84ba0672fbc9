"""`dressform probe`."""

import json
from typing import Any

import click

from orchestration.cli.options import home_option, json_option
from orchestration.cli.output import plain_text, print_table
from warehouse.errors import UserError
from warehouse.home import Home


@click.command()
@home_option
@click.argument("url_or_file")
@click.option(
    "--source", "name", metavar="NAME", help="Use this shop's settings. Default: the one at the URL's host."
)
@json_option
def command(home: Home, url_or_file: str, name: str | None, as_json: bool) -> None:
    """Show what the parsers read from one product page. Nothing is stored."""
    from assets.settings import settings_or_defaults
    from crawlers.spiders.probe import probe
    from crawlers.spiders.settings import ShopSource

    settings = settings_or_defaults(home)
    shops = {key: source for key, source in settings.sources.items() if isinstance(source, ShopSource)}
    if name and name not in shops:
        raise UserError(
            f"There is no shop called `{name}`. Choose from: {', '.join(shops) or 'none so far'}."
        )
    host = url_or_file.split("/")[2:3]
    at_host = (shop for shop in shops.values() if shop.url.split("/")[2:3] == host)
    read = probe(url_or_file, shops[name] if name else next(at_host, None), settings.contact, settings.limits)
    if as_json:
        click.echo(json.dumps(read, indent=2))
    else:
        _show(read)


def _show(read: dict[str, Any]) -> None:
    tables = {
        key: value
        for key, value in read.items()
        if value and isinstance(value, list) and isinstance(value[0], dict)
    }
    for key, value in read.items():
        if key not in tables:
            for at, line in enumerate((value or [None]) if key == "images" else _cell(value).splitlines()):
                click.echo(f"{'' if at else key:<13}{plain_text(line or '-')}")
    for key, rows in tables.items():
        click.echo(f"\n{key}")
        columns = [column for column in rows[0] if any(row[column] not in (None, [], {}) for row in rows)]
        print_table(columns, ([_cell(row[column]) for column in columns] for row in rows))


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{size} (sold out)" if in_stock is False else size for size, in_stock in value.items()]
    if isinstance(value, list):
        return ", ".join(value) or "-"
    return "-" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)
