"""After any `forget`, on a home with several sources, nothing of her is left and nothing else has changed."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from random import Random

import pytest

from crawlers.settings import FilesSource
from crawlers.spiders.archive import FILE, Archive, Page, Validators, hash_of
from tests.crawlers.spiders.sites import product
from tests.traces import files_holding
from warehouse.history.store import SourceHistory
from warehouse.records import Garment, Judgement, Person, Photo, Purchase, Reject, Snapshot, Wear, model_key

# These are also in every menu, brand, description and address.
WORDS = ("Summer", "Rose", "Ivy")
RARE = ("Ljubenka", "Zelda Quill", "Ottilie Vance", "Mirela")
SHOPS, FILES = ("north", "south"), ("ours", "theirs")
MENU = "<ul>" + "".join(f'<li><a href="/c/{word.lower()}">{word}</a></li>' for word in WORDS) + "</ul>"
PERSON_COLUMNS = ("body_id", "other_body_id")


@dataclass(frozen=True)
class Woman:
    name: str
    body: tuple

    def described(self, key):
        return Person(key, self.name, *self.body[:3], hips_cm=self.body[3])

    @property
    def note(self):
        return "Our model {} is {} cm tall, bust {} cm, waist {} cm, hips {} cm.".format(
            self.name, *self.body
        )


def women(random):
    """One of each rare name, and two strangers of each word. The fraction of a bust is hers alone."""
    names = random.sample([*RARE, *WORDS, *WORDS], 10)
    heights = {name: random.sample(range(150, 190, 9), 2) for name in dict.fromkeys(names)}
    return [
        Woman(
            name,
            (
                heights[name].pop(),
                random.randrange(80, 110) + (n + 0.37) / 100,
                random.randrange(60, 90),
                100,
            ),
        )
        for n, name in enumerate(names)
    ]


def garments(random, source):
    return [
        Garment(
            f"/p/{word.lower()}-{source}-{n}", "dress", name=f"{word} Dress", brand=f"{word} & Co", colour=word,
            description=f"{word} is here, in a {word} print.", content_hash=f"{source}{n}",
        )
        for n, word in enumerate(random.choices(WORDS, k=5))
    ]  # fmt: skip


def add_photo(runner, snapshot, woman, key, garment):
    sha256 = runner.home.photos.put(f"photo of {woman.body}".encode())
    snapshot.photos.append(Photo(f"/{sha256[:8]}.jpg", sha256, key, garment))


def shop(runner, random, source, everybody):
    """A crawl, its pages with whom each describes, and each woman's key."""
    snapshot, pages, keys = Snapshot(garments=garments(random, source)), {}, {}
    for garment, woman in zip(snapshot.garments, [*random.choices(everybody, k=4), None], strict=True):
        pages[f"https://{source}.test{garment.key}"] = (
            product(garment.name, body=MENU + f"<p>{woman.note if woman else ''}</p>"),
            woman,
        )
        if woman:
            key = keys[woman] = model_key(woman.name, *woman.body)
            snapshot.people.append(woman.described(key))
            snapshot.wears.append(Wear(key, garment.key, "10"))
            add_photo(runner, snapshot, woman, key, garment.key)
    return snapshot, pages, keys


def files(runner, random, source, everybody):
    """A user's tables. Both sources number their people from 1, so their keys collide."""
    snapshot = Snapshot(garments=garments(random, source), authoritative=True)
    keys = {woman: str(n) for n, woman in enumerate(random.sample(everybody, 6), 1)}
    for woman, key in keys.items():
        one, other = (each.key for each in random.sample(snapshot.garments, 2))
        snapshot.people.append(woman.described(key))
        snapshot.rejects.append(
            Reject(f"people.csv, row {key}", "bra", woman.name, "it is not a bra size", key)
        )
        snapshot.judgements.append(Judgement(person=key, better=one, worse=other, judge=f"judge {key}"))
        if source == "ours" and random.random() < 0.6:
            snapshot.purchases += [Purchase(key, one), Purchase(key, other, fit="small")]
        else:
            snapshot.wears.append(Wear(key, one))
            add_photo(runner, snapshot, woman, key, one)
    return snapshot, {}, keys


def read_all(runner, sources, week):
    for name, (snapshot, _, _) in sources.items():
        assert runner.crawled(week, snapshot, name).status == "accepted"
        if name in FILES:
            runner.sources[name] = FilesSource(kind="files", people="people.csv")


def archived(runner):
    rows = set()
    for name in SHOPS:
        with closing(sqlite3.connect(SourceHistory.of(runner.home, name).archive / FILE)) as archive:
            rows |= set(archive.execute("SELECT url, body FROM versions"))
    return rows


def catalogue(runner, without=lambda table, row: False):
    return {
        name: sorted(str(row | {"last_seen": None}) for row in rows.to_pylist() if not without(name, row))
        for name, rows in runner.rebuild().items()
    }


@pytest.mark.parametrize(
    "seed", [*range(2), *(pytest.param(n, marks=pytest.mark.soak) for n in range(2, 40))]
)
def test_nothing_of_her_is_left_and_nothing_else_changes(runner, seed):
    random = Random(seed)
    everybody = women(random)
    sources = {
        name: (shop if name in SHOPS else files)(runner, random, name, everybody) for name in (*SHOPS, *FILES)
    }
    read_all(runner, sources, 0)
    for name in SHOPS:
        with Archive(SourceHistory.of(runner.home, name).archive) as archive:
            archive.set_products(dict.fromkeys(sources[name][1], "sitemap"))
            for url, (html, _) in sources[name][1].items():
                archive.store(
                    Page(url, url, "text/html", html.encode(), hash_of(html.encode())), Validators(url), None
                )
    known = [woman for woman in everybody if any(woman in keys for _, _, keys in sources.values())]
    forgotten = random.sample(known, random.choice([1, 1, 3]))
    her_keys = {
        w: [(name, keys[w]) for name, (_, _, keys) in sources.items() if w in keys] for w in forgotten
    }
    body_ids = {row[:2]: row[2] for row in runner.sql("SELECT source, source_key, body_id FROM body_aliases")}
    ids = {body_ids[key] for keys in her_keys.values() for key in keys}
    images = {row[0] for row in runner.sql("SELECT image_id, body_id FROM image_links") if row[1] in ids}
    rows = {(source, f"people.csv, row {key}") for keys in her_keys.values() for source, key in keys}

    def is_hers(table, row):
        if table == "catalogue_rejects":
            return (row["source"], row["origin"]) in rows
        return row.get("image_id") in images or any(row.get(column) in ids for column in PERSON_COLUMNS)

    expected = catalogue(runner, without=is_hers)
    her_pages = {url for _, pages, _ in sources.values() for url, (_, w) in pages.items() if w in forgotten}
    expected_pages = {page for page in archived(runner) if page[0] not in her_pages}
    traces = [each[2:] for each in ids] + [str(w.body[1]) for w in forgotten]
    traces += [w.name for w in forgotten if w.name in RARE]
    assert all(files_holding(runner.home.store, str(w.body[1])) for w in forgotten)

    runner.forget(
        *(
            w.name if w.name in RARE and random.random() < 0.5 else body_ids[random.choice(her_keys[w])]
            for w in forgotten
        )
    )

    assert archived(runner) == expected_pages
    for week in (1, None):
        assert catalogue(runner) == expected
        assert {trace: found for trace in traces if (found := files_holding(runner.home.store, trace))} == {}
        if week:  # The sources still hold her.
            read_all(runner, sources, week)
