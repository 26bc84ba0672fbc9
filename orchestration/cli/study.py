"""`dressform study`."""

from pathlib import Path

import click

from orchestration.cli.options import category_option, home_option
from warehouse.home import Home


@click.command()
@home_option
@click.option(
    "--output",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    default="study.html",
    show_default=True,
    help="The page to write.",
)
@category_option("Default: dress.")
@click.option(
    "--questions", type=click.IntRange(1, 200), default=15, show_default=True, help="Questions on each form."
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    default=0,
    show_default=True,
    help="A different seed draws different questions.",
)
def command(home: Home, output: Path, category: str | None, questions: int, seed: int) -> None:
    """Write a blind judging form for people to fill in."""
    with home.connect() as connection:
        from orchestration.web.study import study_page

        page = study_page(connection, home, category or "dress", questions, seed)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(page, encoding="utf-8")
    click.echo(
        f"Wrote {output}. Send it to seven judges, put the files that they save in a folder, and add:\n\n"
        '[sources.study]\nkind = "files"\njudgements = "THAT_FOLDER"'
    )
