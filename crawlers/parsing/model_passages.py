"""Finding the passages of an English text that describe a model, such as "Ava is 175cm and wears size 8".

The hard part is that garments have a bust and a waist too. The text is split into phrases. A phrase that
mentions a person opens a passage. The passage continues to the end of its sentence, and then over any
sentences that hold only measurements, but ends where the garment is mentioned. Phrases and passages have a
maximum length, so the time taken is linear in the text's.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from crawlers.parsing.model_measurements import GIRTHS, HEIGHT, LABEL, REGION, SIZE, VALUE, WEARS

_CLOTHES = r"garment|product|item|piece|style|dress|top|skirt|shirt|blouse|tee|jacket|coat|pants?|jeans"
_NOT_NAMES = (  # capitalised words that stand where a name might
    rf"{_CLOTHES}|{WEARS}|{LABEL}|models?|mannequin|our|the|this|that|a|an|and|she|her|he|it|"
    r"who|i|we|you|my|is|are|was|has|in|on|at|of|for|with|by|here|also|meet|size[sd]?|sizing|fit|fits|tall|"
    r"stands|measures?|measurements?|stats|statistics|info|information|details?|notes?|specs?|profile|name|"
    r"description|dimensions|features|about|usual\w*|normal\w*|typical\w*|approx\w*|petite|plus|curve|"
    r"regular|standard|female|studio|left|right|front|back|side|image|photo|picture|small|medium|large|"
    r"x*[sml]|aus?|uk|usa?|eu|nz|one|two|first|second|other|length|fabric|care|guide|his|male|masculine|age"
)
# A name is one to three capitalised words and perhaps an initial: "Ava", "Mae-Lee Stone", "Ava S".
_WORD = rf"(?!(?i:{_NOT_NAMES})\b(?!-))[A-ZÀ-ÖØ-ÞĀ-Ž][^\W\d_]+(?:(?:-|'(?![sS]\b))[^\W\d_]+)*\b"
_NAME = rf"\b(?P<name>{_WORD}(?: {_WORD}){{0,2}}(?: [A-Z]\b(?![\w:']| ?\d))?)"
_AGE = r"(?:\d\d?|[a-z]{3,9})[ -]?(?:years?[ -]old|yrs|y/?o\b)"
_ROUGHLY = r"(?:at |about |around |approx\w*\.? )?"
# In order: "Model: Ava", "Ava wears", "Ava is 175cm", the French "Ava a 15 ans" half translated,
# "Ava's height", "Ava: height 175", "Shown on Ava".
_NAME_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?i:model(?:'?s)?(?: name)?(?: \d)?(?: is)?|(?:{WEARS})(?: here)? (?:by|on)|meet)[ :(-]+{_NAME}",
        rf"{_NAME} (?i:(?:\([^)]*\) )?(?:(?:usually|normally|also) )?(?:wears(?! well)|is wearing|"
        rf"models|is modell?ing))",
        rf"{_NAME} (?i:(?:is|stands|measures) (?:{_ROUGHLY}{HEIGHT}|five|six|an? "
        rf"(?:size|{REGION} ?\d)|size|our model|(?:only |just |aged )?{_AGE}))",
        rf"{_NAME} (?:a|has) {_AGE}",
        rf"{_NAME}(?i:'s? (?:measurements|stats|height|bust|size))",
        rf"^{_NAME}(?i: ?[:(-]? ?(?:(?:height|ht)\W*{HEIGHT}|{HEIGHT}.*(?:size|bust|wear)))",
        rf"\b(?i:{WEARS})\b.* on {_NAME}",
    )
]
_NAMED_BY_HEIGHT = re.compile(rf"^{_NAME}(?i: ?[:(-] ?{HEIGHT} ?(?:cm)?$)")  # "Ava - 175cm"
_ONLY_A_NAME = re.compile(rf"{_NAME}(?: is \d\d?)?\W*")  # or "Mia is 9", before "and wears"
_FOLLOWS_A_NAME = re.compile(  # the next phrase of "Ava, 175cm" or "Ava, our model"
    rf"(?:(?:height|ht)\W*|who is )?(?:{HEIGHT}|{_AGE})|aged? \d|\d\d?, (?:is|wears|stands)"
    r"|wear(?:s|ing)|(?:our|the) model",
    re.I,
)
_MODEL_WORD = re.compile(  # "our model", but not "model number" or "this model is available"
    r"\b(?:(?<!this )models?|this model(?= (?:is \d|is wearing|wears|stands))|mannequin)\b"
    r"(?!\W*(?:(?:no|number|code)\b|(?-i:[A-Z]{2}[A-Z-]*\d{3})))",
    re.I,
)
_WEARER_CUE = re.compile(  # "she", "size worn", "pictured in"
    rf"\b(?:s?he|her|size (?:{WEARS})|(?:{WEARS})(?: here)?(?: in| on| is| size|:))(?!\w)|^wear(?:s|ing)",
    re.I,
)
_STATED_HEIGHT = re.compile(rf"(?:height|ht)\W*{HEIGHT}(?! ?- ?\d)", re.I)  # "Height: 175", not "160-170"
_ONE_GIRTH = re.compile(rf"(?:bust|chest|waist|hips?)\W*{VALUE}", re.I)  # "Bust: 84cm"
_AMOUNT = r"\d[\d.,]{0,5} ?(?:cms?|\"|in|inch(?:es)?)"
_ABOUT_THE_GARMENT = re.compile(  # "dress measures", "length 104cm", "laid flat", "size 10 has"
    rf"\b(?:{_CLOTHES})(?:'?s)?\W+(?:measure\w*|dimensions|length|height|"
    rf"(?:has an? [\d.]+\S* )?(?:bust|chest|waist|hips?)\b)"
    rf"|\b(?:garment|product|item)s?\W*$|\b(?:which|that|it) (?:measures|has)"
    rf"|\b(?:length|long|hem|sleeve|rise|width)\b(?:(?!size)\D){{0,30}}{_AMOUNT}|\blength\W*(?:\d|$)"
    rf"|{_AMOUNT} (?:of )?(?:long|in length|length|from)\b|\b(?:laid|lying|lay|measured) flat|\bflat measure"
    r"|\bsize (?:guide|chart)|\b(?:to fit|fits|suits)\b|\bsize \w+\W+(?:measure\w*|has)\b"
    r"|\bmeasurements?\W+(?:are )?(?:for|of|from|in|taken|based|shown|size)\b(?! "
    rf"(?:the |our )?model| cm| inch|:? {HEIGHT})",
    re.I,
)
_ABOUT_A_SIZE = re.compile(  # "bust 98cm in a size 10" is the garment's, unless its sentence names the model
    r"\b(?:in|on|for) (?:an? |the )?size\b|\(size\b|^size \w+\W+(?:bust|chest|waist|hip)", re.I
)
# "Her measurements:", "Our model:"
_INTRODUCES_MEASUREMENTS = re.compile(r"measure|stats|height|\b(?:she|her)\b|model\W*$", re.I)
# "175cm", "wears a small"
_HAS_FACTS = re.compile(rf"\d|size|{WEARS}", re.I)
# Python 3.11's `re` raises SystemError for some texts if a possessive repeat (`++`) holds a capturing group.
_UNCAPTURED_SIZE = SIZE.replace("(?P<size>", "(?:")
_ONLY_MEASUREMENTS = re.compile(  # "Bust 84cm, waist 61cm", with no other words
    rf"(?:[\W_]|{VALUE}|{_UNCAPTURED_SIZE}|(?:{LABEL}|{WEARS}|measure\w*|stats|body|sizes?|dress|usual\w*|"
    r"normal\w*|approx\w*|tall|years?|old|is|of|an?|and|with|in|cms?|inch(?:es)?|x|"
    r"(?:hair|eyes?)\W+\w+)(?![^\W\d])|\d)++",
    re.I,
)
_PHRASE_BREAK = re.compile(  # `stop` ends a sentence or line; a comma, dash or "and" ends only a phrase
    r"(?P<stop>[\n•]\s*|[.!?](?:\s+|(?<=[a-z\d].)"
    r"(?=[A-Z][a-z])))|[,;]\s+|\s[|-]\s+|\s(?i:and|while|whereas)\s+"
)
_MAY_HAVE_A_NOTE = re.compile(  # a cheap test that spares most texts the patterns above
    rf"model|mannequin|height|tall|{WEARS}|is [1456]|is five|years?.old|stands|measures|"
    r"'s |she |her |[:(-] ?[156]"
)
# The same test for one phrase, which may be only "Measurements:".
_MAY_OPEN_A_NOTE = re.compile(rf"{_MAY_HAVE_A_NOTE.pattern}|measurem|size", re.I)
_ENDS_IN_MODEL = re.compile(r"model\W{0,9}$", re.I)  # "Our model:", before her name
_LEAD_IN = re.compile(  # the words before a cue that belong to the note: "Please note that our curve"
    rf"\b(?:(?:th(?:e|is) (?:{_CLOTHES})|{_AGE}|please|"
    rf"{HEIGHT}(?: ?cm)?|height|measurements|of|masculine|"
    r"child|kid|teen|junior|note|nb|that|our|the|this|an?|about|on|for|reference|is|as|here|fit|size|"
    r"sizing|curve|plus|petite|tall|studio|house|female|male|lovely|first|second|other|in|photo|"
    r"picture)\W{1,3})+$",
    re.I,
)
_OF_THE_MODEL = re.compile(  # a phrase that is part of the note: "who is 175cm", "usually a size 8"
    rf"\b(?:model|s?he|her|his|who|{WEARS}|size|height|weigh\w*|years?|aged?|{HEIGHT}|five)\b|{_AMOUNT}|\d-\d\d"
    r"|\b(?:bust|chest|waist|hips?|inseam|shoes?|bra|cup)\W{1,3}(?:is |of )?\d"
    r"|\d\w? (?:bust|chest|waist|hip)",
    re.I,
)
# the note in "Slip (worn in size 8) in silk"
_TO_CLOSING_BRACKET = re.compile(r"(?:[^()]|\([^()]*\))*(?=\))")
# The end of "Shown in size 10 with side pockets".
_GARMENT_TAIL = re.compile(r"(?<=\w) (?:with|featuring|features|made|cut|finished) .*", re.I)
_MAX_HEADING_WORDS = 4  # as in "About our studio model"
_MAX_PHRASE_CHARACTERS = 600  # longer text is not a sentence, and the rest of it is not scanned
_MAX_PASSAGE_CHARACTERS = 1000  # several times the longest real note
MAX_PASSAGES = 200  # per text, since every note is compared with every other


class _Phrase(NamedTuple):
    start: int
    end: int
    starts_sentence: bool  # or a line


@dataclass
class Passage:
    """The stretch text[start:end] that describes one model."""

    name: str | None
    start: int
    end: int
    opening: _Phrase  # the phrase that opened it, which may start before the passage
    certain: bool  # False if only a height opened it, which may be a piece of furniture's
    first_sentence_end: int | None = None  # None until a second sentence follows
    previous_sentence_end: int = 0


def find_passages(text: str) -> list[Passage]:
    """The passages of a text whose marks are ASCII and whose spaces are single, in order."""
    passages: list[Passage] = []
    current: Passage | None = None
    phrases = list(_phrases(text)) if _MAY_HAVE_A_NOTE.search(text.lower()) else []
    for at, phrase in enumerate(phrases):
        following = _continuation(text, phrase, phrases[at + 1]) if at + 1 < len(phrases) else ""
        if not (current or _MAY_OPEN_A_NOTE.search(text, *phrase[:2]) or _FOLLOWS_A_NAME.match(following)):
            continue
        if opened := _open(text, phrase, following, current):
            if len(passages) == MAX_PASSAGES:
                break
            phrase = phrase._replace(start=opened.start)
            for before in [] if opened.certain else reversed(phrases[max(0, at - len(GIRTHS)) : at]):
                if not _ONE_GIRTH.fullmatch(text, before.start, before.end):
                    break
                opened.start = before.start  # girths listed just before the height belong to the same person
            passages.append(current := opened)
        elif current and phrase.starts_sentence:
            current = _next_sentence(text, current)
        if current and not _extend(text, current, phrase):
            current = None
    return passages


def spans_about_the_model(text: str, passage: Passage) -> list[tuple[int, int]]:
    """The passage without its words about the garment, as in "Shown in size 10, with pockets"."""
    spans: list[tuple[int, int]] = []
    adjoins = False
    whole = text[passage.start : passage.end]
    if text[passage.start - 1 : passage.start] == "(" and (bracketed := _TO_CLOSING_BRACKET.match(whole)):
        whole = bracketed[0]
    for phrase in _phrases(whole):
        start, end = passage.start + phrase.start, passage.start + phrase.end
        words = text[start:end]
        is_note = not spans or _ONLY_MEASUREMENTS.fullmatch(words) or _OF_THE_MODEL.search(words)
        if is_note or (passage.name and passage.name.lower() in words.lower()):
            tail = _GARMENT_TAIL.search(words)
            if tail and not _OF_THE_MODEL.search(tail[0]):
                end = start + tail.start()
            spans.append((spans.pop()[0] if adjoins else start, end))
        adjoins = bool(spans) and spans[-1][1] == passage.start + phrase.end
    return spans


def _phrases(text: str) -> Iterator[_Phrase]:
    start, starts_sentence = 0, True
    for gap in _PHRASE_BREAK.finditer(text):
        if gap.start() > start:
            yield _Phrase(start, min(gap.start(), start + _MAX_PHRASE_CHARACTERS), starts_sentence)
            starts_sentence = False
        start, starts_sentence = gap.end(), starts_sentence or bool(gap["stop"])
    if start < len(text):
        yield _Phrase(start, min(len(text), start + _MAX_PHRASE_CHARACTERS), starts_sentence)


def _continuation(text: str, phrase: _Phrase, following: _Phrase) -> str:
    """The next phrase, unless it starts afresh. The "Lined" of "Lined. Our model is" is not a name."""
    words = text[following.start : following.end]
    is_afresh = text[phrase.end] in ".!?" or (following.starts_sentence and _MODEL_WORD.search(words))
    if words.isdecimal():  # an age, as in "Ava, 15, is", needs the verb after it
        words = text[following.start : following.end + len(", stands")]
    return "" if is_afresh else words


def _open(text: str, phrase: _Phrase, following: str, current: Passage | None) -> Passage | None:
    """A new, empty passage, if the phrase starts to speak of a person."""
    words = text[phrase.start : phrase.end].strip()
    person, shown = _MODEL_WORD.search(words), _WEARER_CUE.search(words)
    named = next(filter(None, (each.search(words) for each in (*_NAME_PATTERNS, _NAMED_BY_HEIGHT))), None)
    after_a_heading = (
        current and current.end - current.start < 20 and _ENDS_IN_MODEL.search(text, *current.opening[:2])
    )
    if not named and (after_a_heading or _FOLLOWS_A_NAME.match(following)):
        named = _ONLY_A_NAME.fullmatch(words)
    name, certain = None, True
    if named:
        name = (
            named["name"].title() if named["name"][:2].isupper() and len(named["name"]) > 2 else named["name"]
        )
        cue = min(match.start() for match in (named, person) if match)
        certain = bool(person) or named.re is not _NAMED_BY_HEIGHT
    elif person:
        cue = min(match.start() for match in (person, shown) if match)
    elif (
        shown
        and (phrase.starts_sentence or not current)
        and not _ABOUT_THE_GARMENT.search(words[: shown.end()])
    ):
        cue = shown.start()
    elif not current and _STATED_HEIGHT.match(f"{words} {following}"):
        cue, certain = 0, False
    else:
        return None
    lead_in = _LEAD_IN.search(words, max(0, cue - 60), cue)
    start = text.index(words, phrase.start) + (lead_in.start() if lead_in else cue)
    return Passage(name, start, start, phrase, certain)


def _next_sentence(text: str, passage: Passage) -> Passage | None:
    """The passage, if it may go on past the sentence that has just ended."""
    passage.previous_sentence_end = passage.end
    if passage.first_sentence_end is None:
        passage.first_sentence_end = passage.end
        first = text[passage.opening.start : passage.end]
        is_heading = len(first.split()) <= _MAX_HEADING_WORDS
        if not (is_heading or _INTRODUCES_MEASUREMENTS.search(first) or _HAS_FACTS.search(first)):
            return None
    return passage


def _extend(text: str, passage: Passage, phrase: _Phrase) -> bool:
    """Add as much of the phrase as is about the model. Returns whether the passage may go on."""
    words = text[phrase.start : phrase.end]
    garment = _ABOUT_THE_GARMENT.search(words)
    if phrase.end - passage.start > _MAX_PASSAGE_CHARACTERS:
        return False
    if passage.first_sentence_end is None:
        passage.end = phrase.start + (garment.start() if garment else len(words))
        return not garment
    if not garment and not _ABOUT_A_SIZE.search(words) and _ONLY_MEASUREMENTS.fullmatch(words):
        passage.end = phrase.end
        return True
    # Girths listed with a length are the garment's, unless they were introduced as the model's.
    is_hers = (
        _INTRODUCES_MEASUREMENTS.search(text, *passage.opening[:2])
        or "height" in text[passage.start : passage.end].lower()
    )
    if garment and not phrase.starts_sentence:
        passage.end = passage.previous_sentence_end
    elif garment and "length" in garment[0].lower() and not is_hers:
        passage.end = passage.first_sentence_end
    return False
