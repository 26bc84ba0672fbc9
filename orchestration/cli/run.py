"""`dressform run`."""

import logging
from collections.abc import Sequence

import click

from orchestration.cli.options import home_option
from warehouse.errors import UserError
from warehouse.home import Home


class _Progress(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        minutes, seconds = divmod(round(record.relativeCreated / 1000), 60)
        click.echo(f"{click.style(f'{minutes:3d}:{seconds:02d}', dim=True)}  {record.getMessage()}", err=True)


def run_with_progress(home: Home, select: str | None = None, accept_drop: Sequence[str] = ()) -> bool:
    """Run the pipeline, and say whether it published. A failed step or a refused source exits with 1."""
    from assets.runtime.run import LOG
    from assets.settings import load_settings
    from orchestration.webhook import notify

    progress = _Progress()
    LOG.addHandler(progress)
    try:
        load_settings(home)  # A mistake in the file is reported before the slow imports.
        from orchestration.execute import execute

        outcome = execute(home, select, accept_drop=accept_drop)
    except UserError as mistake:
        notify(home, None, [str(mistake)])
        raise
    finally:
        LOG.removeHandler(progress)
    for warning in outcome.warnings:
        click.echo(f"{click.style('Warning:', fg='yellow')} {warning}", err=True)
    for error in outcome.errors:
        click.echo(f"{click.style('Error:', fg='red')} {error}", err=True)
    if outcome.errors:
        if outcome.published:
            click.echo("The rest was published.", err=True)
        raise SystemExit(1)
    return outcome.published


def print_paths(home: Home) -> None:
    click.echo(f"Warehouse  {home.warehouse}\nParquet    {home.tables}\nReport     {home.report}")


@click.command()
@home_option
@click.option(
    "--select",
    metavar="ASSETS",
    help="Only these, separated by commas: `bodies`, `bodies*` with all that follows, `group:photos`.",
)
@click.option(
    "--accept-drop",
    metavar="SOURCE",
    multiple=True,
    help="Accept, for this crawl only, that the source really lost many products.",
)
def command(home: Home, select: str | None, accept_drop: tuple[str, ...]) -> None:
    """Read the sources, refresh what changed, and publish."""
    if run_with_progress(home, select, accept_drop):
        print_paths(home)
