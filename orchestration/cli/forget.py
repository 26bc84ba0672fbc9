"""`dressform forget`."""

import click

from orchestration.cli.options import home_option
from orchestration.cli.run import run_with_progress
from warehouse.home import Home


def _all_but_sources() -> str:
    """Forgetting waits for no crawl, and no site that is down can stop it."""
    import assets
    from assets.runtime.stage import Stage
    from warehouse.registry import declared_in

    return ",".join({f"group:{stage.group}" for stage in declared_in(assets, Stage)})


@click.command()
@click.argument("name_or_id")
@home_option
def command(name_or_id: str, home: Home) -> None:
    """Erase a person, and keep her out of later crawls.

    Deletes her rows, photos and stored pages, retrains, publishes, and removes the older releases.
    If it is cut short, run it again. Your own input files are listed, and never edited.
    """
    from assets.settings import load_settings
    from assets.sources.catalogue import stored_records
    from assets.sources.erasure import EDITED_RELEASES, erase_forgotten
    from assets.sources.input_files import mentions
    from warehouse.privacy.find import record_tombstone
    from warehouse.privacy.tombstones import Tombstones

    settings = load_settings(home)
    with home.locked(lambda message: click.echo(message, err=True)):
        body_id, photos = record_tombstone(
            home, name_or_id.strip(), stored_records(home, {}, settings.limits)
        )
        if body_id:
            click.echo(f"Recorded a tombstone for {body_id}, which every later import and crawl obeys.")
        erase_forgotten(home)
    if files := list(mentions(home, settings.sources, photos, settings.limits)):
        click.echo("\n  ".join(["Your own files still hold someone forgotten, and were not edited:", *files]))
    if Tombstones.of(home).progress != "done":
        try:
            run_with_progress(home, _all_but_sources())
        except SystemExit:
            click.echo("The live release still holds her. Put that right, and run this again.", err=True)
            raise
    for release in sorted(home.root.glob(f"{EDITED_RELEASES}/*/")):
        click.echo(f"Somebody wrote to {release}, which may hold her. Save what you need, then delete it.")
    click.echo("She is forgotten: the store and the published tables hold nothing of her.")
