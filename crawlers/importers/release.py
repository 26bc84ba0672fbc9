"""The Birdsnest data that the ViBE authors published: four small files for each garment."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crawlers.context import SourceContext
from crawlers.importers.photo_downloads import add_downloads, is_url
from crawlers.importers.zip_files import Member, members
from crawlers.parsing.model_notes import strip_model_notes
from crawlers.parsing.sizes import birdsnest_chart
from crawlers.parsing.units import UnitError, parse_measurement
from crawlers.settings import ReleaseSource
from warehouse.categories import Category
from warehouse.errors import UserError
from warehouse.identity.names import folded, same_body
from warehouse.records import (
    Garment,
    Judgement,
    Person,
    Photo,
    Reject,
    Snapshot,
    View,
    Wear,
    model_key,
)

_CATEGORIES: dict[str, Category] = {"onepiece": "dress", "tops": "top"}
# Matches dataset/tops/img_url/linen-tee#white_imgsrc.txt
_GARMENT_FILE = re.compile(
    r"(?:^|/)(onepiece|tops)/(meta_descriptions|garment_measurement|model_measurement|img_url)"
    r"/([^/.][^/]*)_(?:meta|imgsrc)\.txt$"
)
_MODELS = "humans/model.json"
_BENCHMARK = "user_study_benchmark/AMT_response.txt"
_MEASUREMENTS = ("height", "bust", "waist", "hips")
_VIEWS: tuple[View, ...] = ("front", "back")


def read_release(source: ReleaseSource, context: SourceContext) -> Snapshot:
    with _located(source.path, context) as path, members(path, context.limits) as files:
        reader = _Reader(files, context.limits.page_bytes)
        reader.read_all()
    if not reader.snapshot.garments:
        raise UserError(
            f"{source.path} is not the ViBE release: it has no dataset/onepiece or dataset/tops. "
            "Name the zip or the folder of github.com/facebookresearch/VIBE."
        )
    if source.images:
        add_downloads(
            reader.linked, reader.snapshot, context, allow=[source.path] if is_url(source.path) else []
        )
    return reader.snapshot


@contextmanager
def _located(path: str, context: SourceContext) -> Iterator[Path]:
    if not is_url(path):
        yield context.existing(path, "path")
        return
    from crawlers.spiders.crawl import download_file

    downloaded = download_file(path, context)
    try:
        yield downloaded
    finally:
        if context.tombstones:
            downloaded.unlink()  # It may name someone forgotten, so it is fetched each time and not kept.


@dataclass
class _Reader:
    files: Mapping[str, Member]
    max_bytes: int
    snapshot: Snapshot = field(default_factory=lambda: Snapshot(authoritative=True))
    linked: list[Photo] = field(default_factory=list)  # photos to download, which have no hash yet
    people: dict[tuple[str, ...], Person] = field(default_factory=dict)

    def read_all(self) -> None:
        garments: dict[tuple[str, str], dict[str, str]] = {}
        for path in sorted(self.files):
            if found := _GARMENT_FILE.search(path):
                garments.setdefault((found[1], found[3]), {})[found[2]] = path
            elif path.endswith(_MODELS):
                self._read_models(path)
        for (folder, key), paths in garments.items():
            self._read_garment(key, _CATEGORIES[folder], paths)
        self.snapshot.people = list(self.people.values())
        for path in self.files:
            if path.endswith(_BENCHMARK):
                self._read_benchmark(path)

    def _read_garment(self, key: str, category: Category, paths: dict[str, str]) -> None:
        texts = {part: self._text(path) for part, path in paths.items()}
        slug, _, colour = key.partition("#")
        features = filter(None, map(str.strip, texts.get("meta_descriptions", "").splitlines()))
        description = strip_model_notes("\n".join(features)).strip()
        content_hash = hashlib.sha256(json.dumps([key, category, texts]).encode()).hexdigest()[:24]
        self.snapshot.garments.append(
            Garment(
                key,
                category,
                slug,
                _name(slug),
                None,
                colour or None,
                description or None,
                content_hash=content_hash,
            )
        )
        if chart := texts.get("garment_measurement", "").strip():
            with self._rejecting(path := paths["garment_measurement"]):
                # Some charts are the page's script, saved as one JSON string.
                script = json.loads(chart) if chart.startswith('"') else chart
                sizes, rejects = birdsnest_chart(key, script, path)
                self.snapshot.sizes += sizes
                self.snapshot.rejects += rejects
        if models := texts.get("model_measurement", "").strip():
            with self._rejecting(path := paths["model_measurement"]):
                for name, stated in json.loads(models).items():
                    size = str(stated.get("size") or stated.get("model size") or "").strip()
                    self.snapshot.wears.append(Wear(self._person(name, stated, path), key, size or None))
        urls = texts.get("img_url", "").split()
        self.linked += [
            Photo(url, "", garment=key, view=view) for url, view in zip(urls, _VIEWS, strict=False)
        ]

    def _read_models(self, path: str) -> None:
        with self._rejecting(path):
            for name, stated in json.loads(self._text(path)).items():
                key = self._person(name, stated, path)
                if stated.get("url"):
                    self.linked.append(Photo(stated["url"], "", person=key))

    def _person(self, name: str, stated: dict[str, Any], path: str) -> str:
        name = re.sub(r"_\d+$", "", name).strip()  # Emma_1 and Emma_2 are both called Emma.
        written = (name, *(str(stated.get(measurement) or "") for measurement in _MEASUREMENTS))
        if written not in self.people:
            values: dict[str, float] = {}
            faults = []
            for measurement, text in zip(_MEASUREMENTS, written[1:], strict=True):
                try:
                    if text:
                        values[measurement] = parse_measurement(measurement, text)
                except UnitError as error:
                    faults.append((measurement, text, str(error)))
            height, bust, waist, hips = map(values.get, _MEASUREMENTS)
            key = model_key(name, height, bust, waist, hips)
            self.people[written] = Person(key, name or None, height, bust, waist, hips_cm=hips)
            self.snapshot.rejects += [Reject(path, *fault, person=key) for fault in faults]
        return self.people[written].key

    def _read_benchmark(self, path: str) -> None:
        subjects: dict[str, str | None] = {}
        for number, line in enumerate(self._text(path).splitlines(), 1):
            words, row = line.split(), f"{path}, line {number}"
            if not words or words[0].startswith("#"):
                continue
            if words[0] not in subjects:
                subjects[words[0]] = self._subject(words[0])
            if len(words) != 3:
                self.snapshot.rejects.append(Reject(row, None, None, "expected a model and two garments"))
            elif person := subjects[words[0]]:
                self.snapshot.judgements.append(
                    Judgement("garment_pair", person, words[1], words[2], row=row)
                )
            else:
                reason = "no model has this name, or several do"
                self.snapshot.rejects.append(Reject(row, "person", words[0], reason, person=words[0]))

    def _subject(self, name: str) -> str | None:
        """The model whom the benchmark means. It writes names in lower case, and `thai` for Thais."""
        people, name = self.snapshot.people, folded(name)
        found = [person for person in people if folded(person.name or "") == name]
        found = found or [person for person in people if folded(person.name or "").startswith(name)]
        alike = all(person.name == found[0].name and same_body(person, found[0]) for person in found[1:])
        return found[0].key if found and alike else None

    def _text(self, path: str) -> str:
        if self.files[path].size > self.max_bytes:
            self.snapshot.rejects.append(Reject(path, None, None, "the file is over `limits.page_mb`"))
            return ""
        return self.files[path].read().decode("utf-8-sig", "replace")

    @contextmanager
    def _rejecting(self, path: str) -> Iterator[None]:
        try:
            yield
        except (ValueError, AttributeError):
            self.snapshot.rejects.append(Reject(path, None, None, "the file is not JSON of the usual form"))


def _name(slug: str) -> str:
    """`3/4 Sleeve Dress` from `34-sleeve-dress-1`. The shop numbers slugs that it has used before."""
    words = re.sub(r"\b34(?=-(sleeve|length))", "3/4", re.sub(r"(?<!-in)-\d+$", "", slug))
    return " ".join(word.capitalize() for word in words.split("-"))
