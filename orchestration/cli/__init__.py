"""The `dressform` command. Each module here that defines `command` is one subcommand."""

import atexit
import gc
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from models.errors import ModelError
from warehouse.errors import UserError


class _Commands(click.Group):
    """Imports only the subcommand that was asked for, and turns the user's mistakes into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.replace("_", "-") for module in iter_modules(__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(import_module(f"{__name__}.{cmd_name.replace('-', '_')}"), "command", None)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, ModelError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dressform")
def main() -> None:
    """Recommend clothes by body shape."""
    # Importing Dagster and torch creates about a million long-lived objects. Collecting garbage less often,
    # and not at all on exit, saves about a second of scanning them.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
