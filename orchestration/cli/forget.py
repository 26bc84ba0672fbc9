"""`dressform forget`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from orchestration.cli.options import home_option
from orchestration.cli.run import run_with_progress
from warehouse.errors import UserError
from warehouse.home import Home

if TYPE_CHECKING:
    from warehouse.privacy.plan import Plan


@click.command()
@click.argument("people", nargs=-1, metavar="NAME_OR_ID...")
@click.option(
    "--from",
    "list_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A text, CSV or Excel file with one name, key or id in each row.",
)
@click.option("--dry-run", is_flag=True, help="Say what would be erased, and erase nothing.")
@click.option(
    "--catalogue-photos",
    is_flag=True,
    help="Also erase the catalogue photos of the pages on which she was the model, since they may show her.",
)
@home_option
def command(
    people: tuple[str, ...], list_file: Path | None, dry_run: bool, catalogue_photos: bool, home: Home
) -> None:
    """Erase people, and keep them out of later imports and crawls.

    Give each as a name, a key, SOURCE/KEY or a body_id. An image_id erases one photo. This deletes their
    rows, photos and stored pages, retrains once, publishes, and removes the older releases. If it is cut
    short, run it again. Your own input files are listed, and never edited.
    """
    from assets.runtime.stage import all_stages
    from assets.settings import load_settings
    from assets.sources.catalogue import stored_records
    from assets.sources.erasure import EDITED_RELEASES, describe_erasure, erase_forgotten
    from assets.sources.input_files import mentions, people_listed_in
    from warehouse.privacy.plan import plan_erasure
    from warehouse.privacy.tombstones import Tombstones

    settings = load_settings(home)
    listed = people_listed_in(list_file, settings.limits) if list_file else []
    if not (wanted := [each.strip() for each in (*people, *listed) if each.strip()]):
        raise UserError("Give the name, key or id of somebody to forget, or a file of them with --from.")
    with home.locked(lambda message: click.echo(message, err=True)):
        stored = stored_records(home, settings.sources, settings.limits)
        plan = plan_erasure(home, stored, wanted, catalogue_photos=catalogue_photos)
        _section("Already forgotten:", plan.already_forgotten)
        _section("Would forget:" if dry_run else "Forgetting:", map(str, plan.subjects))
        if dry_run:
            _section("Would erase:", describe_erasure(home, plan.tombstones))
        else:
            if not plan.is_empty:
                plan.tombstones.advance("recorded")
            erase_forgotten(home)
    files = mentions(home, settings.sources, plan.tombstones, plan.photos, settings.limits)
    _section(
        "Your own files hold them too. The files are never edited, and later runs leave these people out:",
        files,
    )
    left = _say_what_stays(plan)
    if dry_run:
        click.echo("This was a dry run, so nothing was erased.")
        return
    if Tombstones.of(home).progress != "done":
        try:
            # Forgetting waits for no crawl, and a site that is down cannot stop it.
            run_with_progress(home, ",".join({f"group:{stage.group}" for stage in all_stages()}))
        except SystemExit:
            if Tombstones.of(home).progress != "done":
                click.echo("The live release still holds her. Put that right, and run this again.", err=True)
            raise
    releases = map(str, sorted(home.root.glob(f"{EDITED_RELEASES}/*/")))
    _section(
        "Somebody wrote to these releases, which may hold her. Save what you need, then delete them:",
        releases,
    )
    click.echo(
        "Forgotten: her records are gone from the store and the published tables."
        + (" Check what is listed above as staying." if left else "")
    )


def _say_what_stays(plan: "Plan") -> bool:
    """List what may be hers and is not erased, and say whether there was any."""
    photos = [f"{photo['image_id']}  {photo['origin']}" for photo in plan.possible_photos.to_pylist()]
    _section(
        "These catalogue photos are from her pages, and stay. Forget any that shows her by its id:", photos
    )
    _section(
        "These people have the same name, and stay. Forget any who is she by id:", map(str, plan.namesakes)
    )
    _section("These products or brands have the same name, and stay:", plan.named_products)
    return bool(photos or plan.namesakes or plan.named_products)


def _section(heading: str, lines: Iterable[str]) -> None:
    if listed := list(lines):
        click.echo("\n  ".join([heading, *listed]))
