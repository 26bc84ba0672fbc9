"""Deciding a product's category from its name, the sections that the shop files it under, and its tags."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from crawlers.parsing.vocabulary import BUILT_IN, Found, Language, Vocabulary, folded_words
from warehouse.categories import Category

EXCLUDED = "none"  # shoes, bags, swimwear and whatever else is not recommended
_OWN = "own"  # the language code under which a source's `categories` setting is added to the vocabulary
_SECTIONS = ("ignore", "categories", "hints", "connectors")
_CLAUSE_BREAK = re.compile(r"\s[-–—|/]\s|[(,:]")  # "Wrap Dress - Navy", "Tee (2 pack)"
_ALTERNATIVES = re.compile(r"[&,+/]|\b(?:and|und|et|y|e)\b", re.I)  # "Coats & Jackets"
_MAX_CHARACTERS = 300  # of a name or a section; the noun comes early


class _Noun(NamedTuple):
    """The word that says what a text is about."""

    category: str
    certain: bool  # False for a hint, such as `maxi`, which may be a dress or a skirt
    is_head: bool  # it stands where its language puts the main noun, as in "Wrap Skirt" but not "Top Pick"
    is_own: bool


class Categories:
    """The vocabulary's garment words, overridden by a source's own `categories` setting."""

    def __init__(self, own: Mapping[str, str], vocabulary: Vocabulary = BUILT_IN) -> None:
        self._own = {_setting_key(phrase): category for phrase, category in own.items()}
        phrases = {category: [p for p in own if own[p] == category] for category in own.values()}
        languages = [(_OWN, Language(categories=phrases, plurals=["s", "es"])), *vocabulary.languages]
        self._vocabulary = Vocabulary(languages, vocabulary.digest) if own else vocabulary
        self._of_section = lru_cache(maxsize=4096)(self._read_section)

    def of(self, sections: Sequence[str], name: str, tags: Iterable[str] = ()) -> Category | None:
        """The category, or None for a product that is excluded or that no word describes."""
        found = self.decide(sections, name, tags)
        return None if found == EXCLUDED else found

    def decide(self, sections: Sequence[str], name: str, tags: Iterable[str] = ()) -> str | None:
        """A category, EXCLUDED, or None if no word says. `sections` go from most to least specific.

        A shop files loosely and names precisely, so a "Half Wrap Skirt" under dresses is a skirt. The section
        wins if the user has mapped it, if it is not clothing (a "Low Top" under shoes), or if the name only
        has a hint or a noun out of place.
        """
        unmapped = [section for section in sections if _setting_key(section) not in self._own]
        filed = [noun for section in sections if (noun := self._of_section(section))]
        section = next((noun for noun in filed if noun.certain), None)
        named = self._noun(name)
        if any(self._is_intimate(text) for text in [name, *unmapped]):
            return EXCLUDED
        if section and (section.is_own or section.category == EXCLUDED):
            return section.category
        if named and named.certain and (named.is_head or not section):
            return named.category
        if section or (filed and filed[0].category == EXCLUDED):
            return (section or filed[0]).category
        tagged = {noun.category for tag in tags if (noun := self._of_section(tag)) and noun.certain}
        if len(tagged) == 1 and not (named and filed):
            return tagged.pop()
        hint = named or next(iter(filed), None)
        return hint.category if hint else None

    def _read_section(self, section: str) -> _Noun | None:
        """The noun of a section that names one category. "Tops & Dresses" names none."""
        if category := self._own.get(_setting_key(section)):
            return _Noun(category, certain=True, is_head=True, is_own=True)
        parts = _ALTERNATIVES.split(section[:_MAX_CHARACTERS])
        nouns = [noun for part in parts if (noun := self._noun(part, generic=len(parts) > 1))]
        if len({noun.category for noun in nouns}) != 1 or nouns[0].category == "any":
            return None
        return max(nouns, key=lambda noun: noun.certain)

    def _noun(self, text: str, *, generic: bool = False) -> _Noun | None:
        """The main noun of the first clause that has one, else the first hint.

        In English the last noun is the main one: a shirt dress is a dress, and a dress shirt is a top. In
        French it is the first. With `generic`, a word such as "clothing" counts as the category `any`.
        """
        hint = None
        for clause in _CLAUSE_BREAK.split(text[:_MAX_CHARACTERS]):
            for is_connector, run in groupby(
                self._words(clause), lambda w: w.senses[0].section == "connectors"
            ):
                words = [w for w in run if w.senses[0].meaning not in ("ignore", "" if generic else "any")]
                if is_connector or not words:
                    continue
                nouns = [word for word in words if word.senses[0].section == "categories"]
                first = bool(nouns) and nouns[0].senses[0].language in self._vocabulary.noun_first
                word = nouns[0] if first else (nouns or words)[-1]
                after = next(self._vocabulary.find(rest := clause[word.end :].strip(), "connectors"), None)
                is_last = not folded_words(rest) or (after is not None and after.start == 0)
                # The "Robe" that ends "Military Robe" is English, not the French for a dress.
                is_head = (
                    (after is not None or not is_last or not clause[: word.start].strip())
                    if first
                    else is_last
                )
                language, _, category = word.senses[0]
                category = EXCLUDED if category == "intimate" else category
                noun = _Noun(category, bool(nouns), is_head, language == _OWN)
                if noun.certain:
                    # The belt of a "Maxi with Belt" is not what is being sold.
                    return hint if hint and category == EXCLUDED else noun
                hint = hint or noun
        return hint

    def _words(self, text: str) -> list[Found]:
        """The known phrases in a text, and the compounds that end in a known noun, in order."""
        found = list(self._vocabulary.find(text, *_SECTIONS))
        for word in re.finditer(r"[^\W\d_]{6,}", text):
            is_known = any(each.start <= word.start() < each.end for each in found)
            if not is_known and (sense := self._vocabulary.find_in_compound(word[0], "categories")):
                found.append(Found(word.start(), word.end(), (sense,)))
        return sorted(found)

    def _is_intimate(self, text: str) -> bool:
        """Swimwear, underwear and nightwear are excluded wherever they are mentioned, as in "Bikini Top"."""
        return _mentions_intimates(self._vocabulary, text[:_MAX_CHARACTERS])


@lru_cache(maxsize=4096)
def _mentions_intimates(vocabulary: Vocabulary, text: str) -> bool:
    senses = [found.senses[0] for found in vocabulary.find(text, *_SECTIONS)]
    starts = (vocabulary.find_in_compound(word, "categories", at_start=True) for word in text.split())
    return any(sense and sense.meaning == "intimate" for sense in [*senses, *starts])


def _setting_key(phrase: str) -> str:
    return " ".join(re.findall(r"\w+", phrase.casefold()))
