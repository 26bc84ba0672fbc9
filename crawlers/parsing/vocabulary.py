"""The words that the parsers know, from `vocabulary.toml`, and finding them in a text.

The file has a table for each language. Each of a language's sections maps a meaning, such as `waist`, to the
phrases that have it. The parsers' own grammar is English, so they translate a text's known phrases first.
"""

import hashlib
import re
import tomllib
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator, TypeAdapter, ValidationError

from warehouse.categories import CATEGORIES
from warehouse.errors import UserError

FILE_NAME = "vocabulary.toml"
_WORD = re.compile(r"[^\W\d_][^\W\d_]*(?:[\u0300-\u036f]+[^\W\d_]*)*")  # letters, with any combining accents
_WITHIN_A_PHRASE = re.compile(r"[ \xa0_'’‐‑-]{1,3}")  # between the words of "one size" or "T-shirt"
_INFLECTED = {"categories", "hints"}  # the sections whose phrases take a language's plural endings

Phrases = Annotated[
    list[str], BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value)
]


class Language(BaseModel, extra="forbid"):
    """One language's table in the file. docs/vocabulary.md describes each field."""

    noun_first: bool = False
    compounds: bool = False
    plurals: Phrases = []
    connectors: Phrases = []
    ignore: Phrases = []
    categories: dict[str, Phrases] = {}
    hints: dict[str, Phrases] = {}
    audience: dict[str, Phrases] = {}
    departments: dict[str, Phrases] = {}
    sizes: dict[str, Phrases] = {}
    measurements: dict[str, Phrases] = {}
    options: dict[str, Phrases] = {}
    notes: dict[str, Phrases] = {}
    stock: dict[str, Phrases] = {}

    def section(self, name: str) -> dict[str, list[str]]:
        found = getattr(self, name)
        return found if isinstance(found, dict) else {name: found}


class Sense(NamedTuple):
    """What a phrase means in one language."""

    language: str
    section: str
    meaning: str


class Found(NamedTuple):
    """A known phrase at text[start:end]. A user's senses come first, then the others in the file's order."""

    start: int
    end: int
    senses: tuple[Sense, ...]


class Vocabulary:
    """The languages of one or more files. Where files disagree about a phrase, the first one wins."""

    def __init__(self, languages: Iterable[tuple[str, Language]], digest: str) -> None:
        self.languages = list(languages)
        self.digest = digest  # changes when any word does
        self.noun_first = {code for code, language in self.languages if language.noun_first}
        self.compounding = {code for code, language in self.languages if language.compounds}
        self._index = cache(self._build_index)

    @staticmethod
    def of_home(root: Path) -> "Vocabulary":
        """The built-in words, extended by the `vocabulary.toml` in a home if it has one."""
        path = root / FILE_NAME
        return _extended(path.read_bytes(), path) if path.is_file() else BUILT_IN

    def find(self, text: str, *sections: str) -> Iterator[Found]:
        """The phrases of some sections in a text, from left to right. The longest phrase wins."""
        senses, prefixes = self._index(sections)
        tokens = list(_WORD.finditer(text))
        words, resume = [fold(token[0]) for token in tokens], 0
        for at, phrase in enumerate(words):
            if at < resume or not (phrase in senses or phrase in prefixes):
                continue
            last, longest = at, None
            while True:
                if phrase in senses:
                    longest = last, senses[phrase]
                last += 1
                if phrase not in prefixes or last == len(tokens):
                    break
                if not _WITHIN_A_PHRASE.fullmatch(text, tokens[last - 1].end(), tokens[last].start()):
                    break
                phrase = f"{phrase} {words[last]}"
            if longest:
                yield Found(tokens[at].start(), tokens[longest[0]].end(), longest[1])
                resume = longest[0] + 1

    def find_in_compound(self, word: str, *sections: str, at_start: bool = False) -> Sense | None:
        """The sense of the longest known end (or start) of a compound, as `kleid` is of `Sommerkleid`."""
        senses, word = self._index(sections)[0], fold(word)[-40:]
        cuts = range(3, len(word) - 2)  # each part has three letters or more
        parts = (word[:cut] for cut in reversed(cuts)) if at_start else (word[cut:] for cut in cuts)
        return next(
            (s for part in parts for s in senses.get(part, ()) if s.language in self.compounding), None
        )

    def translations(self, text: str, *sections: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and English meaning of each known phrase.

        A word such as `Taille` differs between languages, so each line is read in one: the language that has
        the most phrases in that line, then the most in the whole text, then the first in the file.
        """
        phrases = list(self.find(text, *sections))
        if all(found.senses[0].language == "en" for found in phrases):  # there is no language to choose
            yield from ((start, end, senses[0].meaning.replace("_", " ")) for start, end, senses in phrases)
            return
        overall, breaks = _languages_of(phrases), [each.start() for each in re.finditer("\n", text)]
        order = list(dict.fromkeys(code for code, _ in self.languages))
        for _, group in groupby(phrases, lambda found: bisect(breaks, found.start)):
            here = _languages_of(line := list(group))
            language = max(order, key=lambda code: (here[code], overall[code]))
            for start, end, senses in line:
                # Shops mix English words, such as `Italian` or `one size`, into any language.
                known = [sense for code in (language, "en") for sense in senses if sense.language == code]
                if known:
                    yield start, end, known[0].meaning.replace("_", " ")

    @lru_cache(maxsize=8192)  # noqa: B019 (a process has one or two vocabularies)
    def translate(self, sections: str | tuple[str, ...], text: str) -> str:
        """The text in lower case, with known phrases in English: `Größe 38 kurz` is `size 38 petite`."""
        pieces, done = [], 0
        names = (sections,) if isinstance(sections, str) else sections
        for start, end, meaning in self.translations(text, *names):
            pieces += [text[done:start], meaning]
            done = end
        return "".join([*pieces, text[done:]]).lower()

    def _build_index(self, sections: tuple[str, ...]) -> tuple[dict[str, tuple[Sense, ...]], set[str]]:
        """Each folded phrase's senses, and the leading words of every phrase that has several."""
        exact: list[tuple[str, Sense]] = []
        plural: list[tuple[str, Sense]] = []
        for code, language in self.languages:
            endings = [end.strip() for same, each in self.languages if same == code for end in each.plurals]
            for section in sections:
                for meaning, phrases in language.section(section).items():
                    for phrase in filter(None, map(folded_words, phrases)):
                        exact.append((phrase, sense := Sense(code, section, meaning)))
                        plural += [(phrase + end, sense) for end in endings if section in _INFLECTED]
        senses: dict[str, tuple[Sense, ...]] = {}
        for phrase, sense in exact + plural:
            senses[phrase] = (*senses.get(phrase, ()), sense)
        return senses, {phrase[: gap.start()] for phrase in senses for gap in re.finditer(" ", phrase)}


@lru_cache(maxsize=65536)
def fold(word: str) -> str:
    """A word in lower case and without accents: `Größe` is `grosse`."""
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word.casefold()))


def folded_words(text: str) -> str:
    """A text's words, folded and separated by single spaces. Digits and punctuation are dropped."""
    return " ".join(map(fold, _WORD.findall(text)))


def _languages_of(phrases: Iterable[Found]) -> Counter[str]:
    return Counter(code for found in phrases for code in {sense.language for sense in found.senses})


def _read(contents: bytes, path: Path) -> list[tuple[str, Language]]:
    try:
        languages = TypeAdapter(dict[str, Language]).validate_python(
            tomllib.loads(contents.decode("utf-8-sig"))
        )
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise UserError(f"{path}: `{where}`: {first['msg']}. See docs/vocabulary.md.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}.") from None
    return list(languages.items())


@lru_cache(maxsize=4)
def _extended(contents: bytes, path: Path) -> Vocabulary:
    own = _read(contents, path)
    for section in (name for name, field in Language.model_fields.items() if field.default == {}):
        known = {meaning for _, language in BUILT_IN.languages for meaning in language.section(section)}
        known |= {*CATEGORIES} if section in _INFLECTED else set()
        for code, language in own:
            if unknown := sorted(language.section(section).keys() - known):
                choices = ", ".join(sorted(known))
                raise UserError(f"{path}: [{code}.{section}] has no `{unknown[0]}`. It can have: {choices}.")
    return Vocabulary([*own, *BUILT_IN.languages], hashlib.sha256(_CONTENTS + contents).hexdigest())


_CONTENTS = Path(__file__).with_name("vocabulary.toml").read_bytes()
BUILT_IN = Vocabulary(_read(_CONTENTS, Path(FILE_NAME)), hashlib.sha256(_CONTENTS).hexdigest())
