"""Finding the notes about models in free text, and telling them from a garment's measurements.

The text is cut into phrases. One that speaks of a person opens a statement, which runs on until its
sentence ends and whatever follows is more than bare measurements, or until the garment is spoken of.
Statements that do not contradict each other describe one model.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from crawlers.parsing.model_measurements import GIRTHS, HEIGHT, LABEL, SIZE, VALUE, WEARS, read_facts
from crawlers.parsing.units import plain
from warehouse.records import Person, model_key


@dataclass(frozen=True, slots=True)
class ModelNote:
    """What a shop says of one model."""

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
        return Person(
            model_key(self.name, self.height_cm, self.bust_cm, self.waist_cm, self.hips_cm), **facts
        )

    def is_part_of(self, other: "ModelNote") -> bool:
        return self == other or all(getattr(other, name) == value for name, value in self.stated().items())


_CLOTHES = r"garment|product|item|piece|style|dress|top|skirt|shirt|blouse|tee|jacket|coat|pants?|jeans"
_NOT_NAMES = (
    rf"{_CLOTHES}|{WEARS}|{LABEL}|models?|mannequin|modelo|modella|our|the|this|that|a|an|and|she|her|he|it|"
    r"who|i|we|you|my|is|are|was|has|in|on|at|of|for|with|by|here|also|meet|size[sd]?|sizing|fit|fits|tall|"
    r"stands|measures?|measurements?|stats|statistics|info|information|details?|notes?|specs?|profile|name|"
    r"description|dimensions|features|about|usual\w*|normal\w*|typical\w*|approx\w*|petite|plus|curve|"
    r"regular|standard|female|studio|left|right|front|back|side|image|photo|picture|small|medium|large|"
    r"x*[sml]|aus?|uk|usa?|eu|nz|one|two|first|second|other|length|fabric|care|guide|das|le|la|ist|mide"
)
_WORD = rf"(?!(?i:{_NOT_NAMES})\b(?!-))[A-ZÀ-ÖØ-ÞĀ-Ž][^\W\d_]+(?:(?:-|'(?![sS]\b))[^\W\d_]+)*\b"
_NAME = rf"\b(?P<name>{_WORD}(?: {_WORD}){{0,2}}(?: [A-Z]\b(?![\w:']| ?\d))?)"
_ROUGHLY = r"(?:at |about |around |approx\w*\.? )?"
_NAMED = [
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
_NAMED_BY_HEIGHT = re.compile(rf"^{_NAME}(?i: ?[:(-] ?{HEIGHT} ?(?:cm)?$)")
_ONLY_A_NAME = re.compile(rf"{_NAME}\W*")
_AFTER_A_NAME = re.compile(rf"(?:(?:height|ht)\W*|who is )?{HEIGHT}|wear(?:s|ing)|(?:our|the) model", re.I)
_PERSON = re.compile(
    r"\b(?:(?<!this )model(?:s|o|a|la)?|this model(?= (?:is \d|is wearing|wears|stands))|mannequin)\b"
    r"(?!\W*(?:(?:no|number|code)\b|(?-i:[A-Z]{2}[A-Z-]*\d{3})))",
    re.I,
)
_SHOWN = re.compile(
    rf"\b(?:she|her|size (?:{WEARS})|(?:{WEARS})(?: here)?(?: in| on| is| size|:))(?!\w)|^wear(?:s|ing)", re.I
)
_STATED_HEIGHT = re.compile(rf"(?:height|ht)\W*{HEIGHT}(?! ?- ?\d)", re.I)
_A_GIRTH = re.compile(rf"(?:bust|chest|waist|hips?)\W*{VALUE}", re.I)
_AMOUNT = r"\d[\d.,]* ?(?:cms?|\"|in|inch(?:es)?)"
_GARMENT = re.compile(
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
# These belong to the garment too, unless their own sentence is about the model.
_OF_A_SIZE = re.compile(
    r"\b(?:in|on|for) (?:an? |the )?size\b|\(size\b|^size \w+\W+(?:bust|chest|waist|hip)", re.I
)
_ANNOUNCES = re.compile(r"measure|stats|height|\b(?:she|her)\b|model\W*$", re.I)
_FACTUAL = re.compile(rf"\d|size|{WEARS}", re.I)
_BARE = re.compile(
    rf"(?:[\W_]|{VALUE}|{SIZE}|(?:{LABEL}|{WEARS}|measure\w*|stats|body|sizes?|dress|usual\w*|"
    rf"normal\w*|approx\w*|"
    r"tall|is|an?|and|with|in|cms?|inch(?:es)?|x|(?:hair|eyes?)\W+\w+)(?![^\W\d])|\d)++",
    re.I,
)
_BREAK = re.compile(
    r"(?P<stop>[\r\n•]\s*|[.!?](?:\s+|(?<=[a-z\d].)"
    r"(?=[A-Z][a-z])))|[,;]\s+|\s[|–—-]\s+|\s(?i:and|while|whereas)\s+"
)
_CUE = re.compile(
    rf"model|mannequin|height|tall|{WEARS}|is [1456]|is five|stands|measures|'s |’s |she |her |[:(-] ?[156]"
)
_WORTH_READING = re.compile(rf"{_CUE.pattern}|measurem|size", re.I)
# A longer lead-in than "This dress is" is the description's, run together with the note.
_LEAD_IN_WORDS = 6
_HEADING_WORDS = 4  # as in "About our studio model"
# Past this, a run of text is no sentence, and scanning it would only cost time.
_LONGEST_PHRASE = 1000
MOST_MODELS = 200  # notes on one page; comparing more would only cost time


@dataclass
class _Statement:
    name: str | None
    start: int
    end: int
    lead: str  # the phrase that opened it
    certain: bool  # a height alone may be a wardrobe's
    lead_end: int | None = None  # where its first sentence ends, once another has followed
    last_sentence: int = 0


def read_model_notes(text: str) -> tuple[ModelNote, ...]:
    """The models that a text describes, in order."""
    return _read_short(text) if len(text) <= _LONGEST_PHRASE else _read(text)


def _read(text: str) -> tuple[ModelNote, ...]:
    return tuple(merge_notes([ModelNote(**facts) for facts, _ in _models(text)]))


_read_short = lru_cache(maxsize=4096)(
    _read
)  # a shop has a few models, and says the same of each on every page


def strip_model_notes(text: str) -> str:
    """The text without what it says of models, which would tell a garment's features who wore it."""
    spans = sorted((s.start, s.end) for _, statements in _models(text) for s in statements)
    if not spans:
        return text
    for start, end in reversed(spans):
        before, after = text[:start], re.sub(r"^[.!?,;)]*[ \t]*", "", text[end:])
        before = re.sub(r"(?i)(?:[,;(|–—-]|\band|\bwhile)? *$", "", before)
        text = f"{before} {after}"
    return "\n".join(line.strip() for line in text.splitlines() if re.search(r"\w", line))


def merge_notes(notes: list[ModelNote]) -> list[ModelNote]:
    """One note for each model: namesakes that agree are joined, and a mere part of another note goes."""
    joined: list[ModelNote] = []
    for note in dict.fromkeys(notes[:MOST_MODELS]):
        for at, other in enumerate(joined):
            if (
                note.name
                and note.name == other.name
                and other.is_part_of(both := replace(other, **note.stated()))
            ):
                joined[at] = both
                break
        else:
            joined.append(note)
    return [
        note
        for note in joined
        if note.name or not any(other is not note and note.is_part_of(other) for other in joined)
    ]


def _models(text: str) -> list[tuple[dict[str, Any], list[_Statement]]]:
    models: list[tuple[dict[str, Any], list[_Statement]]] = []
    latest: list[tuple[dict[str, Any], list[_Statement]]] = []
    for statement in _statements(text)[:MOST_MODELS] if _CUE.search(text.lower()) else ():
        facts = read_facts(plain(re.sub(r"[\r\n]+", " ; ", text[statement.start : statement.end])))
        if not statement.certain and len(facts) < 2:
            continue
        if statement.name:
            facts["name"] = statement.name
        namesakes = [model for model in models if statement.name and model[0].get("name") == statement.name]
        agreeing = (m for m in namesakes + latest if all(m[0].get(k, v) == v for k, v in facts.items()))
        if (model := next(agreeing, None)) is None:
            models.append(model := ({}, []))
        model[0].update(facts)
        model[1].append(statement)
        latest = [model]
    return [model for model in models if set(model[0]) - {"name"}]


def _phrases(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each phrase's start and end, and whether it starts a sentence or a line."""
    start, fresh = 0, True
    for gap in _BREAK.finditer(text):
        if gap.start() > start:
            yield start, min(gap.start(), start + _LONGEST_PHRASE), fresh
            fresh = False
        start, fresh = gap.end(), fresh or bool(gap["stop"])
    if start < len(text):
        yield start, min(len(text), start + _LONGEST_PHRASE), fresh


def _statements(text: str) -> list[_Statement]:
    statements: list[_Statement] = []
    current: _Statement | None = None
    phrases = list(_phrases(text))
    for at, (start, end, fresh) in enumerate(phrases):
        following = text[slice(*phrases[at + 1][:2])] if at + 1 < len(phrases) else ""
        if not current and not _WORTH_READING.search(text, start, end) and not _AFTER_A_NAME.match(following):
            continue
        phrase = plain(text[start:end])
        if opened := _opening(phrase, plain(following), current, fresh):
            name, cue, certain = opened
            if len(phrase[:cue].split()) > _LEAD_IN_WORDS or _GARMENT.search(phrase[:cue]):
                start, phrase = _offset(text, start, end, phrase, cue), phrase[cue:]
            for before, until, _ in [] if certain else reversed(phrases[max(0, at - len(GIRTHS)) : at]):
                if not _A_GIRTH.fullmatch(plain(text[before:until])):
                    break
                start = before  # a list of her measurements need not begin with her height
            statements.append(current := _Statement(name, start, start, phrase, certain))
        elif current and fresh:
            current.lead_end, current.last_sentence = current.lead_end or current.end, current.end
            lead = text[current.start : current.lead_end]
            if len(lead.split()) > _HEADING_WORDS and not (_ANNOUNCES.search(lead) or _FACTUAL.search(lead)):
                current = None
        if not current:
            continue
        garment = _GARMENT.search(phrase)
        if current.lead_end is None:
            current.end = _offset(text, start, end, phrase, garment.start()) if garment else end
        elif not garment and not _OF_A_SIZE.search(phrase) and _BARE.fullmatch(phrase):
            current.end = end
        else:
            # Bare girths that run into a length are the garment's, unless they were announced as hers.
            if garment and not fresh:
                current.end = current.last_sentence
            elif garment and "length" in garment[0].lower() and not _announced(text, current):
                current.end = current.lead_end
            current = None
        if garment:
            current = None
    return statements


def _announced(text: str, statement: _Statement) -> bool:
    return bool(
        _ANNOUNCES.search(statement.lead) or re.search("(?i)height", text[statement.start : statement.end])
    )


def _opening(
    phrase: str, following: str, current: _Statement | None, fresh: bool
) -> tuple[str | None, int, bool] | None:
    """If the phrase starts to speak of a person: her name, where it does so, and whether it is certain."""
    person = _PERSON.search(phrase)
    named = next(filter(None, (pattern.search(phrase) for pattern in (*_NAMED, _NAMED_BY_HEIGHT))), None)
    introduced = current and re.search(r"(?i)model\W*$", current.lead) and current.end - current.start < 20
    if not named and (introduced or _AFTER_A_NAME.match(following)):
        named = _ONLY_A_NAME.fullmatch(phrase)
    if named:
        name = named["name"].title() if named["name"].isupper() else named["name"]
        certain = bool(person) or named.re is not _NAMED_BY_HEIGHT
        return name, min(match.start() for match in (named, person) if match), certain
    shown = _SHOWN.search(phrase)
    if person:
        return None, min(match.start() for match in (person, shown) if match), True
    if shown and (fresh or not current) and not _GARMENT.search(phrase[: shown.end()]):
        return None, shown.start(), True
    if _STATED_HEIGHT.match(f"{phrase} {following}") and not current:
        return None, 0, False
    return None


def _offset(text: str, start: int, end: int, phrase: str, index: int) -> int:
    """Where the word at `index` of a plain phrase starts in the text that it came from."""
    words = [word.start() + start for word in re.finditer(r"\S+", text[start:end])]
    return [*words, end][min(phrase.count(" ", 0, index), len(words))]
