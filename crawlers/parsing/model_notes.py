"""Finding a shop's notes about its models in free text, such as "Ava is 175cm and wears size 8".

The hard part is that garments have a bust and a waist too. The text is split into phrases. A phrase that
mentions a person opens a passage. The passage continues to the end of its sentence, and then over any
sentences that hold only measurements, but ends where the garment is mentioned. `model_measurements` reads
each passage's values, and passages that do not contradict each other are joined into one model's note.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from crawlers.parsing.model_measurements import GIRTHS, HEIGHT, LABEL, SIZE, VALUE, WEARS, read_measurements
from crawlers.parsing.units import plain
from warehouse.records import Person, model_key


@dataclass(frozen=True, slots=True)
class ModelNote:
    """One model's name and measurements, and the size that she wears."""

    name: str | None = None
    height_cm: float | None = None
    bust_cm: float | None = None
    waist_cm: float | None = None
    hips_cm: float | None = None
    size: str | None = None
    weight_kg: float | None = None
    bra_band: int | None = None
    cup: str | None = None

    def stated(self) -> dict[str, Any]:
        return {name: value for name in self.__slots__ if (value := getattr(self, name)) is not None}

    def person(self) -> Person:
        facts = self.stated()
        facts.pop("size", None)
        key = model_key(self.name, self.height_cm, self.bust_cm, self.waist_cm, self.hips_cm)
        return Person(key, **facts)

    def is_part_of(self, other: "ModelNote") -> bool:
        return self == other or all(getattr(other, name) == value for name, value in self.stated().items())


_CLOTHES = r"garment|product|item|piece|style|dress|top|skirt|shirt|blouse|tee|jacket|coat|pants?|jeans"
_NOT_NAMES = (  # capitalised words that stand where a name might
    rf"{_CLOTHES}|{WEARS}|{LABEL}|models?|mannequin|modelo|modella|our|the|this|that|a|an|and|she|her|he|it|"
    r"who|i|we|you|my|is|are|was|has|in|on|at|of|for|with|by|here|also|meet|size[sd]?|sizing|fit|fits|tall|"
    r"stands|measures?|measurements?|stats|statistics|info|information|details?|notes?|specs?|profile|name|"
    r"description|dimensions|features|about|usual\w*|normal\w*|typical\w*|approx\w*|petite|plus|curve|"
    r"regular|standard|female|studio|left|right|front|back|side|image|photo|picture|small|medium|large|"
    r"x*[sml]|aus?|uk|usa?|eu|nz|one|two|first|second|other|length|fabric|care|guide|das|le|la|ist|mide"
)
# A name is one to three capitalised words and perhaps an initial: "Ava", "Mae-Lee Stone", "Ava S".
_WORD = rf"(?!(?i:{_NOT_NAMES})\b(?!-))[A-ZÀ-ÖØ-ÞĀ-Ž][^\W\d_]+(?:(?:-|'(?![sS]\b))[^\W\d_]+)*\b"
_NAME = rf"\b(?P<name>{_WORD}(?: {_WORD}){{0,2}}(?: [A-Z]\b(?![\w:']| ?\d))?)"
_ROUGHLY = r"(?:at |about |around |approx\w*\.? )?"
# In order: "Model: Ava", "Ava wears", "Ava is 175cm", "Ava's height", "Ava: height 175", "Shown on Ava".
_NAME_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?i:model(?:'?s)?(?: name)?(?: \d)?(?: is)?|(?:{WEARS})(?: here)? (?:by|on)|meet)[ :(-]+{_NAME}",
        rf"{_NAME} (?i:(?:\([^)]*\) )?(?:(?:usually|normally|also) )?(?:wears(?! well)|is wearing|"
        rf"models|is modell?ing))",
        rf"{_NAME} (?i:(?:is|stands|measures) (?:{_ROUGHLY}{HEIGHT}|five|six|an? "
        rf"(?:size|AU|UK|US)|size|our model))",
        rf"{_NAME}(?i:'s? (?:measurements|stats|height|bust|size))",
        rf"^{_NAME}(?i: ?[:(-]? ?(?:(?:height|ht)\W*{HEIGHT}|{HEIGHT}.*(?:size|bust|wear)))",
        rf"\b(?i:{WEARS})\b.* on {_NAME}",
    )
]
_NAMED_BY_HEIGHT = re.compile(rf"^{_NAME}(?i: ?[:(-] ?{HEIGHT} ?(?:cm)?$)")  # "Ava - 175cm"
_ONLY_A_NAME = re.compile(rf"{_NAME}\W*")
_FOLLOWS_A_NAME = re.compile(rf"(?:(?:height|ht)\W*|who is )?{HEIGHT}|wear(?:s|ing)|(?:our|the) model", re.I)
_MODEL_WORD = re.compile(  # "our model", but not "model number" or "this model is available"
    r"\b(?:(?<!this )model(?:s|o|a|la)?|this model(?= (?:is \d|is wearing|wears|stands))|mannequin)\b"
    r"(?!\W*(?:(?:no|number|code)\b|(?-i:[A-Z]{2}[A-Z-]*\d{3})))",
    re.I,
)
_WEARER_CUE = re.compile(  # "she", "size worn", "pictured in"
    rf"\b(?:she|her|size (?:{WEARS})|(?:{WEARS})(?: here)?(?: in| on| is| size|:))(?!\w)|^wear(?:s|ing)", re.I
)
_STATED_HEIGHT = re.compile(rf"(?:height|ht)\W*{HEIGHT}(?! ?- ?\d)", re.I)  # "Height: 175", not "160-170"
_ONE_GIRTH = re.compile(rf"(?:bust|chest|waist|hips?)\W*{VALUE}", re.I)  # "Bust: 84cm"
_AMOUNT = r"\d[\d.,]* ?(?:cms?|\"|in|inch(?:es)?)"
_ABOUT_THE_GARMENT = re.compile(  # "dress measures", "length 104cm", "laid flat", "size 10 has"
    rf"\b(?:{_CLOTHES})(?:'?s)?\W+(?:measure\w*|dimensions|length|"
    rf"(?:has an? [\d.]+\S* )?(?:bust|chest|waist|hips?)\b)"
    rf"|\b(?:garment|product|item)s?\W*$|\b(?:which|that|it) (?:measures|has)"
    rf"|\b(?:length|long|hem|sleeve|rise|width)\b(?:(?!size)\D){{0,30}}{_AMOUNT}|\blength\W*(?:\d|$)"
    rf"|{_AMOUNT} (?:long|in length|length|from)\b|\b(?:laid|lying|lay|measured) flat|\bflat measure"
    r"|\bsize (?:guide|chart)|\b(?:to fit|fits|suits)\b|\bsize \w+\W+(?:measure\w*|has)\b"
    r"|\bmeasurements?\W+(?:are )?(?:for|of|from|in|taken|based|shown|size)\b(?! "
    r"(?:the |our )?model| cm| inch)",
    re.I,
)
_ABOUT_A_SIZE = re.compile(  # "bust 98cm in a size 10" is the garment's, unless its sentence names the model
    r"\b(?:in|on|for) (?:an? |the )?size\b|\(size\b|^size \w+\W+(?:bust|chest|waist|hip)", re.I
)
_INTRODUCES_MEASUREMENTS = re.compile(r"measure|stats|height|\b(?:she|her)\b|model\W*$", re.I)
_HAS_FACTS = re.compile(rf"\d|size|{WEARS}", re.I)
_ONLY_MEASUREMENTS = re.compile(  # "Bust 84cm, waist 61cm", with no other words
    rf"(?:[\W_]|{VALUE}|{SIZE}|(?:{LABEL}|{WEARS}|measure\w*|stats|body|sizes?|dress|usual\w*|"
    r"normal\w*|approx\w*|tall|is|an?|and|with|in|cms?|inch(?:es)?|x|(?:hair|eyes?)\W+\w+)(?![^\W\d])|\d)++",
    re.I,
)
_PHRASE_BREAK = re.compile(  # `stop` ends a sentence or line; a comma, dash or "and" ends only a phrase
    r"(?P<stop>[\r\n•]\s*|[.!?](?:\s+|(?<=[a-z\d].)"
    r"(?=[A-Z][a-z])))|[,;]\s+|\s[|–—-]\s+|\s(?i:and|while|whereas)\s+"
)
_MAY_HAVE_A_NOTE = re.compile(  # a cheap test that spares most texts the patterns above
    rf"model|mannequin|height|tall|{WEARS}|is [1456]|is five|stands|measures|'s |’s |she |her |[:(-] ?[156]"
)
_MAY_OPEN_A_NOTE = re.compile(rf"{_MAY_HAVE_A_NOTE.pattern}|measurem|size", re.I)
_MAX_LEAD_IN_WORDS = 6  # before the cue, as in "This dress is worn by"; more belong to the description
_MAX_HEADING_WORDS = 4  # as in "About our studio model"
_MAX_PHRASE_CHARACTERS = 1000  # longer text is not a sentence, and the rest of it is not scanned
MAX_NOTES = 200  # per page, since every note is compared with every other


@dataclass
class _Passage:
    """The stretch text[start:end] that describes one model."""

    name: str | None
    start: int
    end: int
    lead: str  # the phrase that opened it
    certain: bool  # False if only a height opened it, which may be a piece of furniture's
    first_sentence_end: int | None = None  # None until a second sentence follows
    previous_sentence_end: int = 0


@lru_cache(maxsize=1024)  # a shop has a few models, and repeats the same note on every page
def read_model_notes(text: str) -> tuple[ModelNote, ...]:
    """The models that a text describes, in order."""
    return tuple(merge_notes([ModelNote(**facts) for facts, _ in _group_by_model(text)]))


def strip_model_notes(text: str) -> str:
    """The text without its model notes, which would leak the wearer into the garment's features."""
    spans = sorted((s.start, s.end) for _, passages in _group_by_model(text) for s in passages)
    if not spans:
        return text
    for start, end in reversed(spans):
        before, after = text[:start], re.sub(r"^[.!?,;)]*[ \t]*", "", text[end:])
        before = re.sub(r"(?i)(?:[,;(|–—-]|\band|\bwhile)? *$", "", before)
        text = f"{before} {after}"
    return "\n".join(line.strip() for line in text.splitlines() if re.search(r"\w", line))


def merge_notes(notes: list[ModelNote]) -> list[ModelNote]:
    """One note per model. Notes with one name are joined if they agree; unnamed repeats are dropped."""
    joined: list[ModelNote] = []
    for note in dict.fromkeys(notes[:MAX_NOTES]):
        for at, other in enumerate(joined):
            same_name = note.name and note.name == other.name
            if same_name and other.is_part_of(both := replace(other, **note.stated())):
                joined[at] = both
                break
        else:
            joined.append(note)
    return [
        n for n in joined if n.name or not any(n is not other and n.is_part_of(other) for other in joined)
    ]


def _group_by_model(text: str) -> list[tuple[dict[str, Any], list[_Passage]]]:
    models: list[tuple[dict[str, Any], list[_Passage]]] = []
    latest: list[tuple[dict[str, Any], list[_Passage]]] = []
    for passage in _passages(text)[:MAX_NOTES] if _MAY_HAVE_A_NOTE.search(text.lower()) else ():
        facts = read_measurements(plain(re.sub(r"[\r\n]+", " ; ", text[passage.start : passage.end])))
        if not passage.certain and len(facts) < 2:
            continue
        if passage.name:
            facts["name"] = passage.name
        namesakes = [model for model in models if passage.name and model[0].get("name") == passage.name]
        agreeing = (m for m in namesakes + latest if all(m[0].get(k, v) == v for k, v in facts.items()))
        if (model := next(agreeing, None)) is None:
            models.append(model := ({}, []))
        model[0].update(facts)
        model[1].append(passage)
        latest = [model]
    return [model for model in models if set(model[0]) - {"name"}]


def _phrases(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each phrase's start and end, and whether it starts a sentence or a line."""
    start, starts_sentence = 0, True
    for gap in _PHRASE_BREAK.finditer(text):
        if gap.start() > start:
            yield start, min(gap.start(), start + _MAX_PHRASE_CHARACTERS), starts_sentence
            starts_sentence = False
        start, starts_sentence = gap.end(), starts_sentence or bool(gap["stop"])
    if start < len(text):
        yield start, min(len(text), start + _MAX_PHRASE_CHARACTERS), starts_sentence


def _passages(text: str) -> list[_Passage]:
    passages: list[_Passage] = []
    current: _Passage | None = None
    phrases = list(_phrases(text))
    for at, (start, end, starts_sentence) in enumerate(phrases):
        following = text[slice(*phrases[at + 1][:2])] if at + 1 < len(phrases) else ""
        if (
            not current
            and not _MAY_OPEN_A_NOTE.search(text, start, end)
            and not _FOLLOWS_A_NAME.match(following)
        ):
            continue
        phrase = plain(text[start:end])
        if opened := _opening(phrase, plain(following), current, starts_sentence):
            name, cue, certain = opened
            if len(phrase[:cue].split()) > _MAX_LEAD_IN_WORDS or _ABOUT_THE_GARMENT.search(phrase[:cue]):
                start, phrase = _source_offset(text, start, end, phrase, cue), phrase[cue:]
            for before, until, _ in [] if certain else reversed(phrases[max(0, at - len(GIRTHS)) : at]):
                if not _ONE_GIRTH.fullmatch(plain(text[before:until])):
                    break
                start = before  # girths listed just before the height belong to the same person
            passages.append(current := _Passage(name, start, start, phrase, certain))
        elif current and starts_sentence:
            current.first_sentence_end, current.previous_sentence_end = (
                current.first_sentence_end or current.end,
                current.end,
            )
            lead = text[current.start : current.first_sentence_end]
            if len(lead.split()) > _MAX_HEADING_WORDS and not (
                _INTRODUCES_MEASUREMENTS.search(lead) or _HAS_FACTS.search(lead)
            ):
                current = None
        if not current:
            continue
        garment = _ABOUT_THE_GARMENT.search(phrase)
        if current.first_sentence_end is None:
            current.end = _source_offset(text, start, end, phrase, garment.start()) if garment else end
        elif not garment and not _ABOUT_A_SIZE.search(phrase) and _ONLY_MEASUREMENTS.fullmatch(phrase):
            current.end = end
        else:
            # Girths listed with a length are the garment's, unless they were introduced as the model's.
            if garment and not starts_sentence:
                current.end = current.previous_sentence_end
            elif garment and "length" in garment[0].lower() and not _is_introduced(text, current):
                current.end = current.first_sentence_end
            current = None
        if garment:
            current = None
    return passages


def _is_introduced(text: str, passage: _Passage) -> bool:
    return bool(
        _INTRODUCES_MEASUREMENTS.search(passage.lead)
        or re.search("(?i)height", text[passage.start : passage.end])
    )


def _opening(
    phrase: str, following: str, current: _Passage | None, starts_sentence: bool
) -> tuple[str | None, int, bool] | None:
    """If the phrase opens a passage: the model's name, the cue's index, and whether it is surely a person."""
    person = _MODEL_WORD.search(phrase)
    named = next(
        filter(None, (pattern.search(phrase) for pattern in (*_NAME_PATTERNS, _NAMED_BY_HEIGHT))), None
    )
    introduced = current and re.search(r"(?i)model\W*$", current.lead) and current.end - current.start < 20
    if not named and (introduced or _FOLLOWS_A_NAME.match(following)):
        named = _ONLY_A_NAME.fullmatch(phrase)
    if named:
        name = named["name"].title() if named["name"].isupper() else named["name"]
        certain = bool(person) or named.re is not _NAMED_BY_HEIGHT
        return name, min(match.start() for match in (named, person) if match), certain
    shown = _WEARER_CUE.search(phrase)
    if person:
        return None, min(match.start() for match in (person, shown) if match), True
    if shown and (starts_sentence or not current) and not _ABOUT_THE_GARMENT.search(phrase[: shown.end()]):
        return None, shown.start(), True
    if _STATED_HEIGHT.match(f"{phrase} {following}") and not current:
        return None, 0, False
    return None


def _source_offset(text: str, start: int, end: int, phrase: str, index: int) -> int:
    """The offset in `text` of the word at `index` in `phrase`, the normalised copy of text[start:end]."""
    words = [word.start() + start for word in re.finditer(r"\S+", text[start:end])]
    return [*words, end][min(phrase.count(" ", 0, index), len(words))]
