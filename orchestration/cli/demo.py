"""`dressform demo`."""

import click

from orchestration.cli.run import print_paths, run_with_progress
from orchestration.demo_home import DEMO_HOME, prepare_demo
from warehouse.home import HOME_VARIABLE, Home

SHOPPERS = [(160, 88, 72, 110), (174, 112, 98, 104)]
"""Height, bust, waist and hips in cm of two bodies that the shop has never seen."""


@click.command()
@click.option(
    "--home",
    "folder",
    metavar="DIR",
    envvar=HOME_VARIABLE,
    default=DEMO_HOME,
    show_default=True,
    help="The folder for the demo's site and results.",
)
def command(folder: str) -> None:
    """Crawl a synthetic shop on loopback, run every stage, and recommend."""
    from orchestration.demo.truth import DEFAULT
    from orchestration.web.shopper.advice import Shopper, advise
    from orchestration.web.shopper.printing import print_advice

    home = Home.find(folder)
    click.echo("The demo's shop, people and photos are synthetic. Preparing its site.")
    prepare_demo(home, seed=0, size=DEFAULT)
    run_with_progress(home)
    with home.connect() as connection:
        for body in SHOPPERS:
            click.echo()
            print_advice(advise(connection, Shopper(*body), "dress", 5))
    click.echo()
    print_paths(home)
    click.echo(f"{'UI':<10} dressform ui --home {folder}")
