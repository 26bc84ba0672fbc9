"""Reading a shop's notes about its models from free text, and cutting them out of a description.

The text is normalised and translated into English. `model_passages` finds the passages about a model,
`model_measurements` reads their values, and passages that do not contradict each other become one note.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from typing import Any, Literal

from crawlers.parsing.ages import ADULT_YEARS, stated_ages
from crawlers.parsing.model_measurements import read_measurements
from crawlers.parsing.model_passages import MAX_PASSAGES, find_passages, spans_about_the_model
from crawlers.parsing.rewriting import Rewritten, in_english, plain_edits
from crawlers.parsing.vocabulary import BUILT_IN, Vocabulary
from warehouse.records import Person, model_key

Span = tuple[int, int]

# "he wears", "male model"
_MALE = re.compile(r"\b(?:he(?:'s| is| has| wears| stands| measures| usually)|his|male|men'?s model)\b", re.I)
# "teen model"; one in a child's size: "wears age 10", "wears size 7-8Y", "wears a 4T", "wears size 128";
# or one under 140 cm, which is the height of an average girl of ten
_CHILD_MODEL = re.compile(
    r"\b(?:child|kid|teen|junior)(?:'?s)? model|\bwear(?:s|ing):? (?:an? |the )?(?:size:? )?"
    r"(?:age[sd]? (?:1[0-7]|\d)\b|(?:1[0-7]|\d)(?:[-/]1?\d)? ?(?:y|yrs?|years?|months)\b|[2-5]T\b)"
    r"|\bwear(?:s|ing):? (?:an? |the )?size:? (?:11[06]|12[28]|134|14[06]|15[28]|164)\b"
    r"|\b(?:model|s?he)(?: is| measures|(?:'s)? height:?) 1[0-3]\d ?cm|\b1[0-3]\d ?cm tall",
    re.I,
)
# "she wears", "bust 84cm"
_FEMALE = re.compile(r"\b(?:she|her|female|bust|bra)\b", re.I)
_TALL_MAN_CM = 184  # above nearly every female model, and below most male ones
_JOINT = r"(?:[,;|–—-]|\band|\bwhile)"  # what joined a note to the rest of its sentence
_CONTEXT_CHARACTERS = 12  # before a note, in which a joint is looked for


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
    age: int | None = None
    gender: Literal["female", "male"] | None = field(default=None, compare=False)  # by the note's own words

    def stated(self) -> dict[str, Any]:
        values = ((name, getattr(self, name)) for name in self.__slots__ if name != "gender")
        return {name: value for name, value in values if value is not None}

    def person(self) -> Person:
        facts = self.stated()
        facts.pop("size", None)
        key = model_key(self.name, self.height_cm, self.bust_cm, self.waist_cm, self.hips_cm)
        return Person(key, **facts)

    def is_part_of(self, other: "ModelNote") -> bool:
        if self.name and self.name != other.name:
            return False
        return self == other or all(getattr(other, name) == value for name, value in self.stated().items())


def read_model_notes(text: str, vocabulary: Vocabulary = BUILT_IN) -> tuple[ModelNote, ...]:
    """The models that a text describes, in order, without those whom it shows to be men or under 18."""
    return tuple(adult_women(merge_notes(all_model_notes(text, vocabulary))))


def all_model_notes(text: str, vocabulary: Vocabulary = BUILT_IN) -> list[ModelNote]:
    """Every note in a text, for a caller that merges several texts' notes and then calls `adult_women`."""
    return [note for note, _ in _notes_and_spans(text, vocabulary)]


def adult_women(notes: list[ModelNote]) -> list[ModelNote]:
    """Drop men and children. Where there is a child, also drop any note that may be about her."""
    children = {note.name for note in notes if note.age is not None and note.age < ADULT_YEARS}
    if None in children:
        return []
    return [
        note for note in notes if note.gender != "male" and not (children and note.name in {*children, None})
    ]


def strip_model_notes(text: str, vocabulary: Vocabulary = BUILT_IN) -> str:
    """The text without its model notes, which would leak the wearer into the garment's features."""
    spans = sorted(span for _, found in _notes_and_spans(text, vocabulary) for span in found)
    if not spans:
        return text
    kept = text[: spans[0][0]]
    for (_, end), (start, _) in zip(spans, [*spans[1:], (len(text), 0)], strict=True):
        kept = _joined(kept, text[end:start])
    return "\n".join(line.strip() for line in kept.splitlines() if re.search(r"\w", line))


def merge_notes(notes: Iterable[ModelNote]) -> list[ModelNote]:
    """One note per model. Notes with one name are joined if they agree; unnamed repeats are dropped.

    So is a name with nothing but an age, since "Acme is 10 years old" may be said of the shop.
    """
    joined: list[ModelNote] = []
    for note in list(notes)[:MAX_PASSAGES]:
        for at, other in enumerate(joined):
            if note == other or (note.name and note.name == other.name):
                both = replace(other, **note.stated(), gender=other.gender or note.gender)
                if other.is_part_of(both):
                    joined[at] = both
                    break
        else:
            joined.append(note)
    joined = [note for note in joined if note.age is None or note.stated().keys() != {"name", "age"}]
    return [
        n for n in joined if n.name or not any(n is not other and n.is_part_of(other) for other in joined)
    ]


def _gender(words: str, facts: dict[str, Any]) -> str | None:
    """By the note's own words. Shops give a tall man's chest, but a woman's bust or hips.

    A masculine article, as in "el modelo", counts only for a tall model, since machine translation gives it
    to women too.
    """
    if _MALE.search(words):
        return "male"
    if _FEMALE.search(words):
        return "female"
    has_only_a_chest = "chest" in words.lower() and "hips_cm" not in facts
    is_tall = facts.get("height_cm", 0) >= _TALL_MAN_CM
    return "male" if is_tall and (has_only_a_chest or "masculine model" in words) else None


def _joined(before: str, after: str) -> str:
    """The text on both sides of a note that was cut, without the punctuation that only served the note."""
    before, after = before.rstrip(" \t\xa0\ufeff"), after.lstrip(" \t\xa0\ufeff")
    if before.endswith("(") and after.startswith(")"):
        before, after = before[:-1].rstrip(" "), after[1:].lstrip(" ")
    end = max(0, len(before) - _CONTEXT_CHARACTERS)
    before = before[:end] + re.sub(rf"(?i) ?(?:{_JOINT} ?){{1,2}}$", "", before[end:])
    if before and before[-1] not in ".!?:\n•":  # the sentence began before the note
        return before + ("" if after[:1] in ".!?,;\n" else " ") + after
    return f"{before} " + re.sub(rf"^[.!?)]*(?: ?{_JOINT}(?!\w)){{0,2}} *", "", after)


@lru_cache(maxsize=1024)  # a shop has a few models, and repeats the same note on every page
def _notes_and_spans(source: str, vocabulary: Vocabulary) -> list[tuple[ModelNote, list[Span]]]:
    """Each model's note, and the parts of the source that describe her."""
    normalised = Rewritten(source, plain_edits(source))
    english = in_english(normalised.text, vocabulary)
    models: list[tuple[dict[str, Any], list[Span]]] = []
    latest: list[tuple[dict[str, Any], list[Span]]] = []
    for passage in find_passages(english.text):
        words = english.text[passage.start : passage.end]
        facts = read_measurements(words.replace("\n", " ; "))
        age = min(stated_ages(words, date.today().year), default=None)
        if _CHILD_MODEL.search(words):
            age = ADULT_YEARS - 1  # at most; such a note is never kept
        facts |= {key: value for key, value in (("name", passage.name), ("age", age)) if value is not None}
        is_heading = "model" in words.lower()
        if not (facts or is_heading) or (
            not passage.certain and len(facts.keys() - {"name", "weight_kg"}) < 2
        ):
            continue
        if is_heading and age is not None and age < ADULT_YEARS and facts.keys() == {"name", "age"}:
            models.append(({"age": age}, []))  # she is surely a model, so any other note may be about her
        namesakes = [model for model in models if passage.name and model[0].get("name") == passage.name]
        agreeing = (m for m in namesakes + latest if all(m[0].get(k, v) == v for k, v in facts.items()))
        if (model := next(agreeing, None)) is None:
            models.append(model := ({}, []))
        model[0].update(facts, gender=model[0].get("gender") or _gender(words, facts))
        for span in spans_about_the_model(english.text, passage):
            start, end = (normalised.source_offset(english.source_offset(offset)) for offset in span)
            model[1].append((start, end))
        latest = [model]
    return [(ModelNote(**facts), spans) for facts, spans in models if facts.keys() - {"name", "gender"}]
