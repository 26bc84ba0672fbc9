"""`dressform probe`."""

import json
from typing import TYPE_CHECKING, Any

import click

from orchestration.cli.options import home_option, json_option
from orchestration.cli.output import plain_text, print_table
from warehouse.errors import UserError
from warehouse.home import Home

if TYPE_CHECKING:
    from assets.settings import Settings


@click.command()
@home_option
@click.argument("url_or_file")
@click.option(
    "--source",
    "name",
    metavar="NAME",
    help="Use this source's settings. Default: the one that names the host or file.",
)
@json_option
def command(home: Home, url_or_file: str, name: str | None, as_json: bool) -> None:
    """Show what would be read from a product page, a product export or a table. Nothing is stored."""
    from assets.settings import settings_or_defaults
    from crawlers.importers.probe import is_table

    settings = settings_or_defaults(home)
    if is_table(url_or_file):
        read = _probe_table(url_or_file, name, settings, home)
    else:
        read = _probe_page(url_or_file, name, settings, home)
    if as_json:
        click.echo(json.dumps(read, indent=2))
    else:
        _show(read)


def _probe_table(file: str, name: str | None, settings: "Settings", home: Home) -> dict[str, Any]:
    from crawlers.importers.probe import probe_table, setting_for
    from crawlers.settings import FilesSource

    sources = {key: source for key, source in settings.sources.items() if isinstance(source, FilesSource)}
    if name and name not in sources:
        raise UserError(
            f"There is no `files` source called `{name}`. Choose from: {', '.join(sources) or 'none so far'}."
        )
    naming = (source for source in sources.values() if setting_for(file, source, home.root))
    return probe_table(file, sources[name] if name else next(naming, None), home.root, settings.limits)


def _probe_page(url_or_file: str, name: str | None, settings: "Settings", home: Home) -> dict[str, Any]:
    from crawlers.parsing.vocabulary import Vocabulary
    from crawlers.spiders.probe import probe
    from crawlers.spiders.settings import ShopSource

    shops = {key: source for key, source in settings.sources.items() if isinstance(source, ShopSource)}
    if name and name not in shops:
        raise UserError(
            f"There is no shop called `{name}`. Choose from: {', '.join(shops) or 'none so far'}."
        )
    return probe(url_or_file, shops, name, settings.contact, settings.limits, Vocabulary.of_home(home.root))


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
        value = [_size(size, detail) for size, detail in value.items()]
    if isinstance(value, list):
        return ", ".join(value) or "-"
    return "-" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


def _size(size: str, detail: str | bool | None) -> str:
    """A size with its SKU, or marked if it is sold out."""
    if isinstance(detail, str):
        return f"{size}: {detail}"
    return f"{size} (sold out)" if detail is False else size
