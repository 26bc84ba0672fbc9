"""The demo's synthetic celebrities, and the hidden rule for their outfits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from orchestration.demo.people import BUILDS, Person, draw_people
from orchestration.demo.wardrobe import COLOURS, EDITS, PATTERNS, Cut, Piece

_CUTS = {
    "dress": [
        Cut("dress", "scoop neck", "cap sleeves", "knee length", "belted waist", "pencil skirt"),
        Cut("dress", "crew neck", "puff sleeves", "knee length", "drop waist", "tiered skirt"),
        Cut("dress", "v neck", "bell sleeves", "maxi length", "empire waist", "straight cut"),
        Cut("dress", "boat neck", "short sleeves", "midi length", "wrap waist", "flared skirt"),
        Cut("dress", "square neck", "long sleeves", "midi length", "shirred waist", "pleated skirt"),
    ],
    "top": [
        Cut("top", "scoop neck", "short sleeves", flare="fitted cut"),
        Cut("top", "crew neck", "puff sleeves", flare="boxy cut"),
        Cut("top", "v neck", "bell sleeves", flare="swing hem"),
        Cut("top", "boat neck", "long sleeves", flare="fitted cut"),
        Cut("top", "square neck", "long sleeves", flare="peplum hem"),
    ],
    "outerwear": [
        Cut("outerwear", sleeves="long sleeves", length=f"{length} length", flare=flare)
        for length, flare in (
            ("hip", "fitted cut"),
            ("cropped", "boxy cut"),
            ("knee", "straight cut"),
            ("hip", "boxy cut"),
            ("tunic", "straight cut"),
        )
    ],
    "pants": [Cut("pants", flare=f"{leg} leg") for leg in ("slim", "wide", "straight", "bootcut", "wide")],
    "skirt": [
        Cut("skirt", length=f"{length} length", flare=f"{flare} skirt")
        for length, flare in (
            ("knee", "pencil"),
            ("knee", "tiered"),
            ("maxi", "flared"),
            ("midi", "flared"),
            ("midi", "pleated"),
        )
    ],
}
_HUES = ("Scarlet", "Mustard", "Emerald", "Cobalt", "Violet")

LOOKS = {
    (category, build): Piece(cut, COLOURS[_HUES[(index + turn) % 5]], PATTERNS[(index + 2 * turn) % 5])
    for turn, (category, cuts) in enumerate(_CUTS.items())
    for index, (build, cut) in enumerate(zip(BUILDS, cuts, strict=True))
}
"""The hidden rule: the cut, colour and print that each build favours in each category."""

RULE_CHANCE = 0.85
"""The chance that an outfit has the look of its wearer's build, rather than another build's."""
WRONG_SHAPE_SHARE = 0.1  # the share of profiles that state another build's shape
_DUPLICATE_SHARE = 0.08
_DENIM = (70, 88, 116)
_NEUTRALS = ((240, 238, 234), (44, 44, 50), (130, 130, 138), _DENIM)


@dataclass(frozen=True)
class Outfit:
    path: str
    category: str
    look: str  # the build that favours this look, which is usually the wearer's
    pieces: tuple[Piece, ...]  # all that she wears, innermost first
    copy: str | None  # how a second upload of the photo was edited, where there is one

    @property
    def copied_path(self) -> str:
        return self.path.replace(".jpg", "-2.jpg")


@dataclass(frozen=True)
class Celebrity:
    person: Person
    age: int
    stated_shape: str
    outfits: tuple[Outfit, ...] = ()

    @property
    def path(self) -> str:
        return f"/en/{self.person.slug}/"


def draw_celebrities(photographed: int, others: int, names: Iterator[str], random: Random) -> list[Celebrity]:
    """Celebrities with a photo in each category, others with only a profile, and one who is 16."""
    people = draw_people(photographed, 1.5, names, random) + draw_people(others + 1, 3, names, random)
    celebrities = [
        Celebrity(
            person,
            age=random.randint(21, 64),
            stated_shape=_other_build(person, random)
            if random.random() < WRONG_SHAPE_SHARE
            else person.build,
            outfits=tuple(_outfit(person, category, random) for category in _CUTS if index < photographed),
        )
        for index, person in enumerate(people)
    ]
    celebrities[-1] = replace(celebrities[-1], age=16)
    random.shuffle(celebrities)
    return celebrities


def with_trousers(piece: Piece) -> tuple[Piece, ...]:
    """A shop model's outfit: the garment that she shows, with jeans unless it is a dress."""
    return (
        (piece,) if piece.cut.category == "dress" else (Piece(Cut("pants", flare="slim leg"), _DENIM), piece)
    )


def _other_build(person: Person, random: Random) -> str:
    return random.choice([build for build in BUILDS if build != person.build])


def _outfit(person: Person, category: str, random: Random) -> Outfit:
    look = person.build if random.random() < RULE_CHANCE else _other_build(person, random)
    piece = LOOKS[category, look]
    shade = random.uniform(0.8, 1.1)
    red, green, blue = (min(255, round(shade * part + random.uniform(-12, 12))) for part in piece.colour)
    piece = replace(piece, colour=(red, green, blue))
    upper, lower = random.sample(_NEUTRALS, 2)
    top = Piece(Cut("top", random.choice(("crew neck", "v neck")), flare="fitted cut"), upper)
    pants = Piece(Cut("pants", flare=random.choice(("slim leg", "straight leg"))), lower)
    tucked = replace(top, cut=replace(top.cut, length="cropped length"))
    pieces = {
        "dress": (piece,),
        "top": (pants, piece),
        "outerwear": (tucked, pants, piece),
        "pants": (tucked, piece),
        "skirt": (tucked, piece),
    }
    copy = random.choice(EDITS) if random.random() < _DUPLICATE_SHARE else None
    return Outfit(f"/commons/{person.slug}-{category}.jpg", category, look, pieces[category], copy)
