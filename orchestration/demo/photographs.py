"""Renders every picture of a demo site, on all cores."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random

from PIL import Image

from assets.runtime.workers import Batch, ComputeSettings, Workers
from orchestration.demo.celebrities import with_trousers
from orchestration.demo.people import Person
from orchestration.demo.pictures.studio import edited, garment_picture, jpeg, person_picture
from orchestration.demo.truth import Site
from orchestration.demo.wardrobe import Piece


def render_photos(site: Site, public: Path) -> None:
    with closing(Workers(ComputeSettings(), "cpu")) as workers:
        for _ in workers.map(partial(_render_batch, public), _photo_batches(site)):
            pass
    copies = [(s.picture(s.colours[0], "front"), s.copy, s.copied_picture()) for s in site.styles]
    copies += [(o.path, o.copy, o.copied_path) for star in site.celebrities for o in star.outfits]
    for original, edit, copy in copies:
        if edit:
            with Image.open(public / original.lstrip("/")) as picture:
                _save(edited(picture, edit), public, copy)


def _photo_batches(site: Site) -> Iterator[Batch]:
    """One batch for each style and for each person. A row has a `path`, and a function to `render` it."""
    # Only this process poses bodies, which spares each worker the import of PyTorch.
    from orchestration.demo.pictures.posing import dress_form, posed, shapes

    form = dress_form()
    for style in site.styles:
        yield [
            {
                "path": style.picture(colour, view),
                "render": partial(garment_picture, form, style.piece(colour), view),
            }
            for colour in style.colours
            for view in ("front", "back")
        ]

    outfits_of: dict[Person, dict[str, tuple[Piece, ...]]] = {
        celebrity.person: {outfit.path: outfit.pieces for outfit in celebrity.outfits}
        for celebrity in site.celebrities
        if celebrity.outfits
    }
    celebrities = set(outfits_of)
    for style in site.styles:
        for model in style.photographed:
            pieces = with_trousers(style.piece(style.colours[0]))
            outfits_of.setdefault(model, {})[style.worn_picture(model)] = pieces
    for (person, outfits), betas in zip(
        outfits_of.items(), shapes([p.measurements for p in outfits_of]), strict=True
    ):
        randoms = [Random(f"{site.seed} {path}") for path in outfits]
        yield [
            {
                "path": path,
                "render": partial(person_picture, figure, person, pieces, person in celebrities, random),
            }
            for (path, pieces), figure, random in zip(
                outfits.items(), posed(betas, randoms), randoms, strict=True
            )
        ]


def _render_batch(public: Path, batch: Batch) -> Batch:
    for row in batch:
        _save(row["render"](), public, row["path"])
    return []


def _save(picture: Image.Image, public: Path, path: str) -> None:
    file = public / path.lstrip("/")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(jpeg(picture))
