"""Giving a category, from its photos, to each product that no word describes.

A reader marks such a product as UNDECIDED, so that its records are made and its photos downloaded as usual.
Before the snapshot is checked, `settle` gives each a real category or turns it into a reject.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from crawlers.parsing.pages.product import Product
from warehouse.categories import CATEGORY_CHOICES
from warehouse.records import Garment, Reject, Snapshot

Classifier = Callable[[set[str]], Mapping[str, str | None]]
"""From the hashes of stored photos to each one's category, or None. A hash is missing if it was not seen."""

UNDECIDED = "undecided"
NO_CATEGORY_IN_PHOTO = f"no word or photo says that it is a {CATEGORY_CHOICES}; `categories` can say so"
_MAX_PHOTOS = 2  # of such a product, since in a general store most of them are not clothing


def await_photo(product: Product) -> bool:
    """Mark a product with no category as UNDECIDED, if it may be womenswear and has a photo."""
    may_be_wanted = not (
        product.is_excluded or product.describes_minor or product.audience in ("men", "children")
    )
    if may_be_wanted and product.pictures:
        product.category = UNDECIDED
        product.pictures = sorted(product.pictures, key=lambda picture: picture.worn)[:_MAX_PHOTOS]
    return product.category == UNDECIDED


def settle(snapshot: Snapshot, classify: Classifier) -> set[str]:
    """Decide or reject every UNDECIDED garment, and return the hashes of the photos that were dropped.

    A style takes a category if some of its photos show that one, and none shows another.
    """
    waiting = {garment.key: garment for garment in snapshot.garments if garment.category == UNDECIDED}
    photos: dict[str | None, set[str]] = defaultdict(set)
    for photo in snapshot.photos:
        if photo.garment in waiting:
            photos[waiting[photo.garment].style].add(photo.sha256)
    shown = classify(set().union(*photos.values())) if photos else {}
    answers = {style: {shown.get(sha256) for sha256 in hashes} - {None} for style, hashes in photos.items()}
    decided = {style: str(*found) for style, found in answers.items() if len(found) == 1}

    def settled(garments: list[Garment]) -> list[Garment]:
        return [
            replace(each, category=decided[each.style]) if each.category == UNDECIDED else each
            for each in garments
            if each.category != UNDECIDED or each.style in decided
        ]

    snapshot.garments, snapshot.reread = settled(snapshot.garments), settled(snapshot.reread)
    rejected = {key: garment for key, garment in waiting.items() if garment.style not in decided}
    # A garment whose photos could not be seen this time keeps the category that it had.
    snapshot.failed |= {key for key, each in rejected.items() if not photos[each.style] & shown.keys()}
    for garment in {garment.style: garment for garment in rejected.values()}.values():
        origin = garment.page or garment.style or garment.key
        snapshot.rejects.append(Reject(origin, "category", garment.name, NO_CATEGORY_IN_PHOTO))
    return _drop(snapshot, set(rejected)) if rejected else set()


def _drop(snapshot: Snapshot, garments: set[str]) -> set[str]:
    """Remove some garments' sizes, wears and photos, and the models who wore nothing else."""
    wearers = {wear.person for wear in snapshot.wears}
    photos = {photo.sha256 for photo in snapshot.photos}
    snapshot.sizes = [size for size in snapshot.sizes if size.garment not in garments]
    snapshot.wears = [wear for wear in snapshot.wears if wear.garment not in garments]
    snapshot.photos = [photo for photo in snapshot.photos if photo.garment not in garments]
    # A model's key has a `|`, which tells her from a person whom the user listed.
    unworn = {key for key in wearers - {wear.person for wear in snapshot.wears} if "|" in key}
    snapshot.people = [person for person in snapshot.people if person.key not in unworn]
    return photos - {photo.sha256 for photo in snapshot.photos}
