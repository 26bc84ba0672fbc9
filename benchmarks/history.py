"""How history, identity and the catalogue scale, on synthetic records: python -m benchmarks.history"""

import time
from collections.abc import Callable
from datetime import UTC, date, datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from assets.sources.catalogue import stored_records
from benchmarks.harness import print_rows
from crawlers.context import SourceContext
from crawlers.parsing.sizes import size_rank
from crawlers.refresh import accept_or_refuse
from crawlers.settings import FilesSource, Limits
from warehouse.catalogue.build import build_catalogue
from warehouse.history.store import SourceHistory
from warehouse.home import Home
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Garment, Person, Purchase, Snapshot, model_key

CUSTOMERS, PURCHASES, GARMENTS = 85_000, 150_000, 5_800  # about the size of the Rent the Runway data
NAMESAKES = 2_000


def customers(scale: int) -> Snapshot:
    random, count = Random(0), CUSTOMERS * scale
    people = [
        Person(f"c{n}", None, random.gauss(165, 6), weight_kg=random.uniform(50, 90)) for n in range(count)
    ]
    purchases = [
        Purchase(
            f"c{random.randrange(count)}",
            f"g{n % GARMENTS}",
            size="8",
            date=date(2026, 1, 1 + n % 28),
            row=f"orders.csv, row {n}",
        )
        for n in range(PURCHASES * scale)
    ]
    garments = [Garment(f"g{n}", "dress") for n in range(GARMENTS)]
    return Snapshot(people, garments, purchases=purchases, authoritative=True)


def namesakes(scale: int) -> Snapshot:
    """Models who are all called Emma."""
    random = Random(0)
    bodies = ([round(random.gauss(mean, 8)) for mean in (172, 98, 80, 104)] for _ in range(NAMESAKES * scale))
    return Snapshot(
        [
            Person(model_key("Emma", *body), "Emma", body[0], body[1], body[2], hips_cm=body[3])
            for body in bodies
        ]
    )


def cpu_seconds(make: Callable[[int], Snapshot], scale: int) -> float:
    """The CPU time, over all threads, of accepting a snapshot into a new home and building the catalogue."""
    snapshot, limits = make(scale), Limits()
    sources = {"ours": FilesSource(kind="files", people="people.csv")} if snapshot.authoritative else {}
    with TemporaryDirectory() as folder:
        home = Home(Path(folder))
        history = SourceHistory.of(home, "ours")
        context = SourceContext(
            "ours", home.root, history.archive, home.photos, limits, None, Tombstones.of(home), print
        )
        started = time.process_time()
        accept_or_refuse(history, snapshot, context, datetime.now(UTC), accept_drop=False)
        build_catalogue(stored_records(home, sources, limits), size_rank)
        return time.process_time() - started


if __name__ == "__main__":
    cpu_seconds(namesakes, 1)  # The first call also starts DuckDB.
    cases = {
        f"{CUSTOMERS:,} customers, {PURCHASES:,} purchases": customers,
        f"{NAMESAKES:,} namesakes": namesakes,
    }
    times = {name: (cpu_seconds(make, 1), cpu_seconds(make, 10)) for name, make in cases.items()}
    rows = ((name, f"{one:.1f}", f"{ten:.1f}", f"{ten / one:.1f}") for name, (one, ten) in times.items())
    print_rows(("Input", "CPU seconds", "At ten times the size", "Ratio"), rows)
