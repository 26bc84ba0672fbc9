"""Telling a product's category from the shop's words for it."""

import re
from collections.abc import Mapping
from functools import lru_cache

from warehouse.categories import Category

_USUAL = {
    "dress": "dress, sundress, shirtdress, minidress, gown, frock, kaftan, pinafore, kleid, kleider, vestido",
    "top": "top, blouse, shirt, tshirt, tee, sweater, sweatshirt, jumper, pullover, hoodie, tank, cami, "
    "camisole, singlet, tunic, polo, turtleneck, bodysuit, bluse, blusa",
    "outerwear": "outerwear, jacket, coat, overcoat, raincoat, trench, blazer, cardigan, cardi, "
    "cape, poncho, "
    "vest, gilet, parka, anorak, shacket, jacke",
    "pants": "pant, trouser, jean, legging, jegging, shorts, culotte, chino, jogger, sweatpant, "
    "slacks, tights",
    "skirt": "skirt, miniskirt, skort, jupe, falda",
    "jumpsuit": "jumpsuit, playsuit, romper, boilersuit, boiler suit, overalls, dungarees",
    "none": "shoe, boot, sandal, sneaker, heel, bag, handbag, belt, scarf, scarves, hat, sock, jewellery, "
    "jewelry, earring, necklace, accessory, accessories, gift card, hanger, bra, "
    "brief, knicker, thong, dressing gown",
}
# Wherever a shop files a product under these, it is left out, whatever else it is called.
_PRIVATE = (
    r"swim\w*|bikinis?|tankinis?|lingerie|underwear|intimates|shapewear|sleepwear|nightwear|p[ay]jamas?"
)
_CHILDREN = (
    r"kid|kids|child|children|childrens|childrenswear|baby(?! ?(?:doll|tee))|toddlers?|girls|boys|teens?"
)
_BARRED_SECTION = re.compile(rf"\b(?:{_PRIVATE}|{_CHILDREN})\b", re.I)
_BARRED_NAME = re.compile(rf"\b(?:{_PRIVATE})\b|^(?:kid|children|toddler|girl|boy)'?s\b", re.I)
_AFTER_THE_NOUN = re.compile(r"\s(?:with|in|by|for)\s|\s[-–—|]\s|[(,]", re.I)
_ALTERNATIVES = re.compile(r"[&,+]|\band\b")


class Categories:
    """The usual words, with a shop's own laid over them."""

    def __init__(self, own: Mapping[str, str]) -> None:
        self._own = {_words(phrase): category for phrase, category in own.items()}
        usual = {word: category for category, words in _USUAL.items() for word in words.split(", ")}
        self._known = usual | self._own
        phrases = "|".join(map(re.escape, sorted(self._known, key=len, reverse=True)))
        self._pattern = re.compile(rf"\b({phrases})(?:e?s)?\b")
        self._of_section = lru_cache(maxsize=1024)(self._of_section_uncached)

    def of(self, sections: list[str], name: str) -> Category | None:
        """The category by the first section that names just one, else by the product's name."""
        usual = (section for section in sections if _words(section) not in self._own)
        if _BARRED_NAME.search(name) or any(map(_BARRED_SECTION.search, usual)):
            return None
        found = next(filter(None, map(self._of_section, sections)), None)
        found = found or next(filter(None, map(self._head, _AFTER_THE_NOUN.split(name))), None)
        return None if found == "none" else found

    def _of_section_uncached(self, section: str) -> str | None:
        named = set(map(self._head, _ALTERNATIVES.split(section.lower()))) - {None}
        return self._own.get(_words(section)) or (named.pop() if len(named) == 1 else None)

    def _head(self, text: str) -> str | None:
        """The last noun decides: a shirt dress is a dress, and a dress shirt is a top."""
        nouns = self._pattern.findall(_words(text))
        return self._known[nouns[-1]] if nouns else None


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
