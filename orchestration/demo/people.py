"""The demo's synthetic people: five builds, with skin and hair that are independent of build."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from random import Random

Colour = tuple[int, int, int]

BUILDS = {
    "hourglass": (168, 98, 70, 102),
    "rectangle": (174, 82, 69, 88),
    "round": (162, 114, 104, 113),
    "triangle": (160, 86, 74, 109),
    "inverted triangle": (177, 106, 84, 94),
}
"""Each build's mean height, bust, waist and hips, in cm."""

SKIN_TONES = (
    (244, 208, 188),
    (234, 192, 162),
    (226, 178, 140),
    (204, 153, 112),
    (176, 124, 86),
    (146, 97, 66),
    (116, 76, 53),
    (88, 58, 44),
)
HAIR_COLOURS = ((30, 25, 26), (58, 39, 31), (96, 60, 38), (146, 70, 38), (196, 156, 96), (176, 174, 176))
HAIRSTYLES = ("long", "bob", "bun", "curls", "waves")
_CUPS = {"hourglass": "D", "rectangle": "A", "round": "DD", "triangle": "B", "inverted triangle": "C"}

_FIRST_NAMES = """
Ada Amara Anika Asha Beatriz Bianca Camille Carmen Chiara Dalia Daria Elena Esme Farah Freya Gemma Greta
Hana Helena Imani Ines Jamila Juno Kaia Keiko Lara Leila Lucia Maeve Malia Mina Nadia Naomi Noor Odile
Oriana Paloma Priya Rania Rosa Sana Selma Signe Talia Thandi Uma Vera Wanjiru Ximena Yara Yuki Zara Zofia
"""
# Surnames are sewing terms, so that nobody here is mistaken for a real person.
_SURNAMES = """
Bobbin Buckram Cambric Chambray Damask Dimity Gusset Grosgrain Muslin Organza Picot Placket Selvedge
Taffeta Thimble Toile Tulle Voile
"""


@dataclass(frozen=True)
class Person:
    name: str
    build: str
    height: int
    bust: int
    waist: int
    hips: int
    skin: Colour
    hair: Colour
    hairstyle: str

    @property
    def slug(self) -> str:
        return slug(self.name)

    @property
    def measurements(self) -> tuple[int, int, int, int]:
        return self.height, self.bust, self.waist, self.hips

    @property
    def weight_kg(self) -> int:
        """Her height times her mean girth squared, as for a cylinder, scaled to give usual weights."""
        height, *girths = self.measurements
        return round(height * (sum(girths) / 3) ** 2 / 21_000)

    @property
    def bra(self) -> tuple[int, str]:
        return 2 * round((self.bust / 2.54 - 3) / 2), _CUPS[self.build]


def slug(name: str) -> str:
    return name.lower().replace(" ", "-")


def unused_names(random: Random) -> Iterator[str]:
    """Full names, none twice. First names repeat only once all have been used."""
    firsts, surnames = _FIRST_NAMES.split(), _SURNAMES.split()
    random.shuffle(firsts)
    families = {first: random.sample(surnames, len(surnames)) for first in firsts}
    for turn in count():
        for first in firsts:
            yield f"{first} {families[first][turn]}"


def draw_people(number: int, spread_cm: float, names: Iterator[str], random: Random) -> list[Person]:
    """People of each build in turn, with girths that differ from its mean by about `spread_cm`."""
    people = []
    for index in range(number):
        build = list(BUILDS)[index % len(BUILDS)]
        height, *girths = BUILDS[build]
        fullness = random.gauss(0, 0.8 * spread_cm)
        bust, waist, hips = (round(girth + fullness + random.gauss(0, 0.6 * spread_cm)) for girth in girths)
        people.append(
            Person(
                next(names),
                build,
                round(random.gauss(height, 1 + spread_cm)),
                bust,
                waist,
                hips,
                # Eight tones and five builds share no factor, so each build gets every tone.
                skin=SKIN_TONES[index % len(SKIN_TONES)],
                hair=random.choices(HAIR_COLOURS, weights=(5, 4, 3, 2, 2, 1))[0],
                hairstyle=random.choice(HAIRSTYLES),
            )
        )
    return people
