"""Record that somebody has said whether a change to per-photo code changed its results.

The per-photo caches take hours to fill, so they are keyed by a `VERSION` that is raised by hand, in the
module of each stage that calls `map_photos`. After changing code that such a stage imports:

- if its results changed, raise its `VERSION` and run `python -m tests.per_photo_code`;
- if they are the same, run `python -m tests.per_photo_code --same-results`.

Then commit per_photo_code.txt. It has a line for each stage's version and for each file's hash, and Git
merges it by keeping the lines of both sides, so it never conflicts.
"""

import sys
from pathlib import Path

import click

import assets
from assets.runtime.fingerprints import code_fingerprints
from assets.runtime.per_image import map_photos
from assets.runtime.stage import Stage
from warehouse.registry import declared_in

RECORD = Path(__file__).with_suffix(".txt")


def version_lines():
    """Each per-photo stage's line in the record, by the name of its module."""
    modules = {stage.function.__module__ for stage in declared_in(assets, Stage)}
    return {
        name: f"{name} VERSION {sys.modules[name].VERSION}"
        for name in modules
        if map_photos in (value for value in vars(sys.modules[name]).values() if callable(value))
    }


def file_lines(module):
    """A line for each file that computes a result. SQL only chooses the rows, which key the cache."""
    return {
        f"{path} {value}"
        for path, value in code_fingerprints(module).items()
        if path.startswith(("models/", "assets/"))
        and not path.startswith("assets/runtime/")
        and not path.endswith(".sql")
    }


def unrecorded(record=RECORD):
    """The changed files of each stage whose `VERSION` is unchanged, and the stages with a new `VERSION`."""
    recorded = set(record.read_text().splitlines())
    changed, raised = {}, []
    for module, version in sorted(version_lines().items()):
        if version not in recorded:
            raised.append(module)
        elif lines := file_lines(module) - recorded:
            changed[module] = sorted(line.split()[0] for line in lines)
    return changed, raised


@click.command(help=__doc__)
@click.option("--same-results", is_flag=True, help="Each stage that kept its VERSION gives the same results.")
@click.option("--record", type=Path, default=RECORD, hidden=True)
def main(same_results, record):
    changed, _ = unrecorded(record)
    if changed and not same_results:
        listed = "".join(f"\n  {module}: {', '.join(paths)}" for module, paths in changed.items())
        raise click.ClickException(
            f"The code of these stages changed, and their VERSION did not:{listed}\n"
            "Raise the VERSION of those whose results changed. If any are left, pass --same-results."
        )
    versions = version_lines()
    lines = {*versions.values(), *(line for module in versions for line in file_lines(module))}
    record.write_text("".join(f"{line}\n" for line in sorted(lines)))


if __name__ == "__main__":
    main()
