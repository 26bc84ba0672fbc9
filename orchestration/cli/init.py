"""`dressform init`."""

from pathlib import Path

import click

from orchestration.cli.options import home_option
from warehouse.errors import UserError
from warehouse.home import Home
from warehouse.store.files import write_atomically

TEMPLATE = Path(__file__).with_name("dressform.toml")


@click.command()
@home_option
def command(home: Home) -> None:
    """Write a dressform.toml that shows every kind of source."""
    if home.settings_file.exists():
        raise UserError(f"{home.settings_file} already exists. Edit it, or choose another --home.")
    write_atomically(home.settings_file, TEMPLATE.read_bytes())
    click.echo(f"Wrote {home.settings_file}. Uncomment a source in it, then: dressform run")
