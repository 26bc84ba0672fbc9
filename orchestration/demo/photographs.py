"""Takes every picture that a site needs, on all cores."""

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


def take_photographs(site: Site, public: Path) -> None:
    with closing(Workers(ComputeSettings(), "cpu")) as workers:
        for _ in workers.map(partial(_shoot, public), _sittings(site)):
            pass
    copies = [(s.picture(s.colours[0], "front"), s.copy, s.copied_picture()) for s in site.styles]
    copies += [(o.path, o.copy, o.copied_path) for star in site.celebrities for o in star.outfits]
    for original, edit, copy in copies:
        if edit:
            with Image.open(public / original.lstrip("/")) as picture:
                _save(edited(picture, edit), public, copy)


def _sittings(site: Site) -> Iterator[Batch]:
    """One batch of shots for each style, and one for each person."""
    # Only this process poses bodies, which spares each worker the import of PyTorch.
    from orchestration.demo.pictures.posing import dress_form, posed, shapes

    form = dress_form()
    for style in site.styles:
        yield [
            {
                "path": style.picture(colour, view),
                "take": partial(garment_picture, form, style.piece(colour), view),
            }
            for colour in style.colours
            for view in ("front", "back")
        ]

    wardrobes: dict[Person, dict[str, tuple[Piece, ...]]] = {
        celebrity.person: {outfit.path: outfit.pieces for outfit in celebrity.outfits}
        for celebrity in site.celebrities
        if celebrity.outfits
    }
    celebrities = set(wardrobes)
    for style in site.styles:
        for model in style.photographed:
            pieces = with_trousers(style.piece(style.colours[0]))
            wardrobes.setdefault(model, {})[style.worn_picture(model)] = pieces
    for (person, outfits), betas in zip(
        wardrobes.items(), shapes([p.measurements for p in wardrobes]), strict=True
    ):
        randoms = [Random(f"{site.seed} {path}") for path in outfits]
        yield [
            {
                "path": path,
                "take": partial(person_picture, figure, person, pieces, person in celebrities, random),
            }
            for (path, pieces), figure, random in zip(
                outfits.items(), posed(betas, randoms), randoms, strict=True
            )
        ]


def _shoot(public: Path, shots: Batch) -> Batch:
    for shot in shots:
        _save(shot["take"](), public, shot["path"])
    return []


def _save(picture: Image.Image, public: Path, path: str) -> None:
    file = public / path.lstrip("/")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(jpeg(picture))
