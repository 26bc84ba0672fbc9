"""The demo shop's catalogue, and the hidden rule for who wears what."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from math import log
from random import Random

from orchestration.demo.people import BUILDS, Person, slug
from orchestration.demo.wardrobe import COLOURS, EDITS, PATTERNS, Cut, Piece

FAVOURITES = {
    "dress": {
        "hourglass": ("scoop neck", "cap sleeves", "knee length", "belted waist", "pencil skirt"),
        "rectangle": ("crew neck", "puff sleeves", "mini length", "drop waist", "tiered skirt"),
        "round": ("v neck", "bell sleeves", "maxi length", "empire waist", "straight cut"),
        "triangle": ("boat neck", "sleeveless", "midi length", "wrap waist", "flared skirt"),
        "inverted triangle": ("square neck", "long sleeves", "knee length", "shirred waist", "pleated skirt"),
    },
    "top": {
        "hourglass": ("scoop neck", "cap sleeves", "hip length", "belted waist", "fitted cut"),
        "rectangle": ("crew neck", "puff sleeves", "cropped length", "shirred waist", "boxy cut"),
        "round": ("v neck", "bell sleeves", "tunic length", "empire waist", "swing hem"),
        "triangle": ("boat neck", "sleeveless", "cropped length", "wrap waist", "fitted cut"),
        "inverted triangle": ("square neck", "long sleeves", "hip length", "seamless waist", "peplum hem"),
    },
}
"""The hidden rule: the features that each build favours. It is invented, and is not style advice."""

OWN_FEATURE_CHANCE = 0.6
"""The chance that a feature comes from the build that a style was designed for, and not from any build."""
CHOICE_NOISE = 0.5
"""Scale of the Gumbel noise on a model's count of favoured features, so that some wearers break the rule."""
WEARER_SHARE = 0.1  # the share of all models that wears each style

SIZES = {str(size): (62 + 2.5 * size, 45 + 2.5 * size, 68 + 2.5 * size) for size in range(6, 26, 2)}
"""The bust, waist and hips that each size is made for, in cm."""
_EASE_CM = {"pencil skirt": 3, "fitted cut": 3, "straight cut": 12, "boxy cut": 14, "swing hem": 12}
_LENGTH_CM = {"cropped": 48, "hip": 60, "tunic": 74, "mini": 86, "knee": 100, "midi": 116, "maxi": 136}
_BRANDS = ("Warp and Weft", "Second Bobbin", "Tailors Chalk", "Bias Binding")
_FABRICS = ("linen", "cotton poplin", "viscose", "crepe", "jersey", "silk")
_OCCASIONS = ("the office", "weekends", "evenings out", "travel", "warm days")
_STYLE_NAMES = """
Alder Aster Birch Bramble Briar Canyon Cedar Clover Comet Coral Cove Dune Ember Fern Fjord Garnet Glade
Harbour Hazel Heath Indigo Isle Juniper Lagoon Larch Lark Linden Lotus Maple Marsh Meadow Mesa Myrtle Opal
Orchard Pebble Pine Poppy Prairie Quartz Reed Ridge River Rowan Saffron Sorrel Tansy Thistle Tide Willow
"""
_COLLECTIONS = ("Day", "Studio", "Garden", "Coast", "City", "Atelier")


@dataclass
class Style:
    """One product page: a cut and a pattern, in one or more colourways."""

    name: str
    brand: str
    cut: Cut
    pattern: str
    colours: list[str]
    description: str
    price: int
    sold_out: set[tuple[str, str]]  # each colour and size that is out of stock
    wearers: list[Person] = field(default_factory=list)
    photographed: list[Person] = field(default_factory=list)
    """The wearers who have a photo on the page, in the first colourway."""
    copy: str | None = None  # how the page's second copy of its first picture was edited, where it has one
    resembles: str | None = None  # the name of the style from which this one differs only in its sleeves

    @property
    def path(self) -> str:
        return f"/products/{slug(self.name)}"

    def piece(self, colour: str) -> Piece:
        return Piece(self.cut, COLOURS[colour], self.pattern)

    def picture(self, colour: str, view: str) -> str:
        return f"/images/{slug(f'{self.name} {colour} {view}')}.jpg"

    def worn_picture(self, model: Person) -> str:
        return f"/images/{slug(self.name)}-look-{self.photographed.index(model) + 1}.jpg"

    def copied_picture(self) -> str:
        return self.picture(self.colours[0], "front zoom")

    def chart(self) -> dict[str, tuple[int, ...]]:
        """The garment's own bust, waist, hips and length in each size, in cm."""
        ease, length = _EASE_CM.get(self.cut.flare, 6), _LENGTH_CM[self.cut.length.split()[0]]
        return {
            size: (*(round(girth + ease) for girth in girths), length + step)
            for step, (size, girths) in enumerate(SIZES.items())
        }

    def sku(self, colour: str, size: str) -> str:
        return slug(f"{self.name} {colour} {size}")

    def spare_cm(self, wearer: Person, size: str) -> float:
        """How much larger than her a size is charted: the mean over bust, waist and, in a dress, hips."""
        girths = wearer.measurements[1 : 4 if self.cut.category == "dress" else 3]
        return (sum(SIZES[size][: len(girths)]) - sum(girths)) / len(girths)

    def size_for(self, model: Person) -> str:
        return min(SIZES, key=lambda size: abs(self.spare_cm(model, size)))


def suitability(build: str, cut: Cut) -> int:
    """The hidden rule without its noise: how many of a cut's five features the build favours."""
    return len(set(cut.features) & set(FAVOURITES[cut.category][build]))


def stock_shop(styles_each: int, models: list[Person], photos_each: int, random: Random) -> list[Style]:
    """Design `styles_each` dresses and as many tops, and choose who wears and is pictured in each."""
    styles = []
    for category in FAVOURITES:
        designs = _design(category, random)
        styles += [next(designs) for _ in range(styles_each)]
    for style in styles:
        # An exponential's negative logarithm is a Gumbel draw.
        appeal = {
            m: suitability(m.build, style.cut) - CHOICE_NOISE * log(random.expovariate(1)) for m in models
        }
        wearers = min(6, max(2, round(WEARER_SHARE * len(models))))
        style.wearers = sorted(models, key=appeal.__getitem__, reverse=True)[:wearers]
    for model, shot in product(models, range(photos_each)):
        category = list(FAVOURITES)[shot % len(FAVOURITES)]
        style = max(
            (style for style in styles if style.cut.category == category and model not in style.photographed),
            key=lambda s: (model in s.wearers, suitability(model.build, s.cut) - 2 * len(s.photographed)),
        )
        style.photographed.append(model)
        if model not in style.wearers:
            style.wearers.append(model)
    for index, style in enumerate(styles[::6]):
        style.copy = EDITS[index % len(EDITS)]
    return styles


def _design(category: str, random: Random) -> Iterator[Style]:
    """Styles for each build in turn. Every tenth is a look-alike of the one before."""
    names = [f"{name} {collection}" for name, collection in product(_STYLE_NAMES.split(), _COLLECTIONS)]
    random.shuffle(names)
    favourites = list(FAVOURITES[category].values())
    seen: set[tuple[Cut, str, str]] = set()
    last = None
    for index, name in enumerate(names):
        original = last if index % 10 == 9 else None
        if original:
            others = [sleeves for _, sleeves, *_ in favourites if sleeves != original.cut.sleeves]
            cut, pattern = replace(original.cut, sleeves=random.choice(others)), original.pattern
        else:
            own = favourites[index % len(BUILDS)]
            picks = (own if random.random() < OWN_FEATURE_CHANCE else random.choice(favourites) for _ in own)
            cut = Cut(category, *(pick[feature] for feature, pick in enumerate(picks)))
            pattern = random.choices(PATTERNS, weights=(3, 1, 1, 1, 2))[0]
        # A neckline does not show from behind, so it cannot be all that tells two garments apart.
        outline = replace(cut, neckline="")
        free = [colour for colour in COLOURS if (outline, pattern, colour) not in seen]
        colours = random.sample(free, 2 if index % 4 == 0 else 1)
        if original and original.colours[0] in free:
            colours = original.colours[:1]
        seen |= {(outline, pattern, colour) for colour in colours}
        last = Style(
            f"{name} {category.title()}",
            random.choice(_BRANDS),
            cut,
            pattern,
            colours,
            _describe(cut, pattern, random),
            price=random.randrange(89, 240, 10) if category == "dress" else random.randrange(39, 130, 10),
            sold_out={
                (colour, size)
                for colour, size in product(colours, SIZES)
                if index % 25 == 7 or random.random() < 0.06
            },
            resembles=original.name if original else None,
        )
        yield last


def _describe(cut: Cut, pattern: str, random: Random) -> str:
    features = random.sample(cut.features, len(cut.features))
    opening = f"A {pattern} {cut.category} in {random.choice(_FABRICS)}, for {random.choice(_OCCASIONS)}."
    return " ".join([opening, *(f"{feature.capitalize()}." for feature in features)])
