"""Publishing: build a whole release beside the live one, then swap one link."""

import json
import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from warehouse.database import build_database
from warehouse.errors import UserError
from warehouse.home import Home
from warehouse.integrity import RULES, find_failures
from warehouse.registry import published_tables, registry
from warehouse.sql import new_database
from warehouse.store.files import checksum, flush, link_atomically, write_atomically
from warehouse.store.results import Result

ReportWriter = Callable[[duckdb.DuckDBPyConnection, Path, Home], object]

CHECKSUMS = "checksums.json"
"""Written last. A release without it is unfinished, and one that differs from it was edited by a user."""


def publish(home: Home, write_report: ReportWriter) -> Path:
    """Publish the stored tables, and return the release's folder."""
    files = _checked_files(home)
    current = home.store / "current"
    public = (home.warehouse, home.tables, home.report.parent)
    for path in (current, *public):
        if path.exists() and not path.is_symlink():
            raise UserError(
                f"{path} is in the way of the link that Dressform keeps there. Move it elsewhere."
            )

    release = home.store / "releases" / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}"
    try:
        _build(release, home, files, write_report)
        link_atomically(current, release.relative_to(home.store))
        for path in public:
            if not path.is_symlink():
                path.symlink_to(current.relative_to(home.root) / path.name)
    finally:
        # The release before stays, for whoever is part-way through reading its Parquet files.
        remove_old_releases(home, keep=1)
    return release


def remove_old_releases(home: Home, keep: int = 0) -> list[Path]:
    """Remove all but the live release and the `keep` before it. Edited ones stay, and are returned."""
    live = (home.store / "current").resolve()
    edited = []
    for release in sorted((home.store / "releases").glob("*/"), reverse=True):
        complete = (release / CHECKSUMS).exists()
        if release.resolve() == live:
            continue
        if complete and keep:
            keep -= 1
        elif complete and _was_written_to(release, home):
            edited.append(release)
        else:
            (release / CHECKSUMS).unlink(missing_ok=True)
            shutil.rmtree(release)
    return edited


def _build(release: Path, home: Home, files: dict[str, Path], write_report: ReportWriter) -> None:
    tables, report = release / home.tables.name, release / home.report.parent.name
    tables.mkdir(parents=True)
    report.mkdir()
    for table in published_tables():
        shutil.copyfile(files[table.name], tables / f"{table.name}.parquet")
    with new_database() as connection:
        build_database(connection, release / home.warehouse.name, files)
        write_report(connection, report, home)
        connection.execute("CHECKPOINT; USE memory; DETACH warehouse")
    checksums = _checksums(release)
    for name in checksums:
        flush(release / name)
    write_atomically(release / CHECKSUMS, json.dumps(checksums).encode())


def _checksums(release: Path) -> dict[str, str]:
    files = (path for path in release.rglob("*") if path.is_file() and path.name != CHECKSUMS)
    return {str(path.relative_to(release)): checksum(path) for path in files}


def _was_written_to(release: Path, home: Home) -> bool:
    database = release / home.warehouse.name
    if database.exists():
        try:
            duckdb.connect(database, read_only=True).close()
        except (duckdb.IOException, duckdb.ConnectionException):
            return True  # Another program has it open for writing, and may yet change it.
    return not _checksums(release).items() <= json.loads((release / CHECKSUMS).read_bytes()).items()


def _checked_files(home: Home) -> dict[str, Path]:
    """Each table's file, once all are present and up to date, with unique keys and valid references."""
    results = home.results.by_table()
    if missing := [table.name for table in published_tables() if table.name not in results]:
        raise UserError(f"Cannot publish before these are made: {', '.join(missing)}. Run everything.")
    used = {result.stage: result for name, result in results.items() if name in registry()}
    outdated = [next(iter(result.outputs)) for result in used.values() if _is_outdated(result, results)]
    if outdated:
        selection = ",".join(f"{name}*" for name in outdated)
        raise UserError(
            f"Cannot publish tables made from outdated or damaged inputs: {', '.join(outdated)}. "
            f"Rerun them and what follows: dressform run --select '{selection}'"
        )
    files = {name: result.path(name) for name, result in results.items()}
    for table in published_tables():
        for rule, failures in find_failures(table, files).items():
            if failures.count and rule != "plausible":
                raise UserError(
                    f"Cannot publish `{table.name}`: {failures.count:,} rows, such as {failures.ids[0]}, "
                    f'break the rule "{RULES[rule]}" The last release stays; see the asset\'s `{rule}` check.'
                )
    return files


def _is_outdated(result: Result, results: dict[str, Result]) -> bool:
    return not result.is_intact() or any(
        name not in results or not read.items() <= results[name].outputs[name].items()
        for name, read in result.inputs.items()
    )
