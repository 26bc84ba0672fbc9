"""Reading the measurements and the size out of text that is known to describe one model."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any

from crawlers.parsing.sizes import size_label
from crawlers.parsing.units import UnitError, parse_bra, parse_measurement

GIRTHS = ("bust", "waist", "hips")
_MAX_SIZES = 10  # looked at in one note, which names two or three at most
_MAX_CHARACTERS = 1000  # of one note; the rest is not read

_LABELS = {
    "height": r"height|ht|hgt",
    "bust": r"(?<!under )(?<!under-)(?:bust|chest)|breasts?|(?-i:B)",
    "waist": r"waist(?:line)?|(?-i:W)(?!\d\d[ /]*L\d)",
    "hips": r"hips?|(?-i:H)",
    "weight": r"weight|weighs|weighing",
    "bra": r"bra|cup",
    "other": r"inseam|inside leg|shoulders?|under[ -]?bust|thighs?|neck|torso|shoes?|aged?|years?",
}
LABEL = "|".join(_LABELS.values())
_LABEL = "|".join(f"(?P<{name}>{words})" for name, words in _LABELS.items())

_NUMBER = r"\d{1,4}(?:[.,]\d{1,2}(?![\d,]))?(?:[ -][1357]/[248](?!\d))?"  # 84, 63,5 or 35 1/2
_INCH = r"(?:\"|inch(?:es)?\b|ins?\b(?! (?:a |an |the |size|height|her )))"  # not "in a size 8"
_UNIT = rf"(?:[ -]?(?:{_INCH}|(?:cms?|mm|centimet(?:er|re)s?|kgs?|kilos|lbs?|pounds)\b))"
_INCHES = r"(?:1[01]|0?\d)(?:\.\d+| 1/2)?(?!\d)"
# Heights: 5'9", 5 ft 9 in or the slip 5"9; 1m78 or 1.78 m; 175; 69 inches tall.
_FEET = rf"[4-6](?: ?(?:'|ft\.?|feet|foot)(?:[ ,-]*{_INCHES}(?: ?(?:{_INCH}|'))?)?|\" ?{_INCHES}[\"']?)"
_METRES = r"(?:1 ?m ?\d\d(?: ?cm)?|1[.,][4-9]\d?(?!\d) ?(?:(?:c?m|met(?:er|re)s?)\b)?)"
HEIGHT = rf"(?:{_FEET}|{_METRES}|1[5-9]\d(?:[.,]\d)?(?!\d)|(?:59|6\d|7[0-6])(?:\.\d)? ?{_INCH} tall)"
_BRA = r"(?:[2-9]\d|1\d) ?(?-i:AA|DDD|DD|FF|GG|[A-K])(?![\w:]| ?\d)"  # 34C
_QUANTITY = rf"(?:{_FEET}|{_METRES}|{_BRA}|{_NUMBER}(?!\d){_UNIT}?)"
_METRIC = rf"(?:{_METRES}|{_NUMBER} ?(?:cms?|kgs?)\b)"
_IMPERIAL = rf"(?:{_FEET}|{_BRA}|{_NUMBER} ?(?:{_INCH}|lbs?\b))"
_OR = r" ?(?:[/|(]|or\b) ?"
# One measurement, perhaps in both units: 173cm/5'8".
VALUE = rf"(?<![\d.])(?:{_METRIC}{_OR}{_IMPERIAL}\)?|{_IMPERIAL}{_OR}{_METRIC}\)?|{_QUANTITY})"
# Each half of "bust 84cm".
_TOKEN = re.compile(rf"(?<![^\W\d])(?:{_LABEL})(?![^\W\d])|(?P<value>{VALUE})", re.I)
_LABEL_THEN_VALUE = re.compile(  # what links them in "bust is approx. 84"
    r"(?:[\s:;=.~()-]|\b(?:is|of|are|measures?|measuring|measurements?|size|circumference|girth|"
    r"approx|approximately|about|around|in|cms?|inch(?:es)?|a|an)\b)*",
    re.I,
)
# 34" at the bust
_VALUE_THEN_LABEL = re.compile(r"[ (-]*(?:(?:in|at|around|across|on) (?:the |her )?)?", re.I)
_PART = rf"(?:{_FEET}|{_METRES}|{_BRA}|{_NUMBER}{_UNIT}?)"
_BY = r" ?(?:[-/x×|]|,(?= )) ?"
# Bust, waist and hips with no labels, perhaps after a height: 86-62-90 or 178/86/62/90.
_TRIPLE = re.compile(rf"(?<![\d.'])(?:({_PART}){_BY})?({_PART}){_BY}({_PART}){_BY}({_PART})(?!\d)", re.I)

REGION = r"(?:AUS?|UK|USA?|EUR?|NZ|FR|IT|DE|JP|CAN?|INT)(?:/(?:AUS?|UK|US|NZ))?"
_SYSTEMS = {"AU": "AU", "UK": "UK", "US": "US", "EU": "EU", "DE": "EU", "FR": "FR", "IT": "IT", "JP": "JP"}
_LETTERS = r"(?:[1-6]X[LS]?|0X|X{0,4}[SL]|M|(?:(?:extra|x{1,3})[ -]?)?(?:small|large)|medium)"
_NOT_A_LENGTH = r"(?![\d'\"%]|[.,]\d| ?(?:cm|ft|feet|foot|inch|kg|lb|m\b|ways|colou?rs|years|months))"
_NUMBERED = rf"\d\d?(?:[/-]\d\d?(?=[\s.,;)]|$))?(?-i:[WPRT])?{_NOT_A_LENGTH}"
SIZE = (  # "UK 8", "size S/M", "extra small", "W26 L32", or Brazil's "size P"
    rf"(?:{REGION}[ :]*)?(?:size:? (?:{REGION} ?)?)?"
    rf"(?P<size>W\d\d[ /]*L\d\d|(?<=size )(?-i:PP?|GG?)|"
    rf"one[ -]size(?! (?:{_LETTERS}|{_NUMBERED})\b)|"  # the Dutch "een maat S" is "a size S"
    rf"{_LETTERS}(?: ?/ ?{_LETTERS})?|{_NUMBERED})\b"
)
WEARS = r"wears?|wearing|worn|shown|pictured|photographed|modell?(?:ed|ing)"
_SIZE = re.compile(  # "wears a size 8", "size worn: XS", "is a US 4"
    rf"\b(?:size(?: (?:{WEARS}|is|by|on|of|the|model|garment)\b){{0,6}}(?: ;)?|"
    rf"(?:{WEARS}|takes)\b(?: here)?(?: in| is)?|"
    rf"in(?= an? )|is(?= an? )|(?={REGION} ?\d))[ :.=(-]{{0,5}}(?:(?:an?|the|her),? )?\(?{SIZE}",
    re.I,
)
_SYSTEM_BEFORE = re.compile(rf"\b({'|'.join(_SYSTEMS)})[ :]*(?:size:? )?$", re.I)  # the "it" of "it size 40"
# "40 (IT)"
_SYSTEM_AFTER = re.compile(rf" ?\(?({'|'.join(_SYSTEMS)})\b(?! ?(?:size )?\d)(?=\W*$|[).,;/])", re.I)
_ANOTHER_SYSTEM = re.compile(rf" ?/ ?{REGION} ?\d", re.I)  # the rest of "AU 12 / US 8"
# The end of "size 12 petite".
_LENGTH_AFTER = re.compile(r" (petite|regular|tall)\b(?! ?(?:and is|model))", re.I)
_BEFORE_ANOTHER_SIZE = re.compile(  # the "shoe" of "shoe size 9"
    r"(?:\b(?:bra|shoes?|cup|available in|up to|true to)|(?<![\d\"m] )\b(?:bust|waist|hips?|chest))[ -]*$",
    re.I,
)
_WEARING_VERB = re.compile(  # "usually wears" gives her usual size, and "wears" this garment's
    r"\b(?:(?P<usual>usual|normal|typical|general|regularly)\w*(?: wears?)?|" + WEARS + r")\b", re.I
)
_BEFORE_HER_OWN_SIZE = re.compile(r"\b(?:is|and) an? size:? $", re.I)  # "she is 170cm and a size 14"
_DASHED_UNIT = re.compile(r"(?<=\d)-(?=inch|cm|foot)|(?<=foot)-(?=\d)", re.I)  # 34-inch
_DASHED_HEIGHT = re.compile(r"\b((?:is|height|stands)\W+)([56])-(1[01]|\d)\b(?!-)", re.I)  # is 5-9
# French has one word for size, height and waist: "taille 175 cm", "taille 61 cm".
_SIZE_IN_CM = re.compile(rf"\bsize(?=[ :]+({_METRES}|[6-9]\d\b|{_NUMBER} ?cm))", re.I)
_SPELLED = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"]
# "five foot nine"
_SPELLED_HEIGHT = re.compile(rf"\b(five|six)[ -](?:foot|feet)(?:[ -]({'|'.join(_SPELLED)})\b)?", re.I)


def read_measurements(text: str) -> dict[str, Any]:
    """The `ModelNote` fields in a text that `plain` has normalised. Of two values, the first is kept."""
    text = _SPELLED_HEIGHT.sub(_spelled_height_in_digits, text[:_MAX_CHARACTERS])
    text = _SIZE_IN_CM.sub(lambda match: "height" if re.match(HEIGHT, match[1]) else "waist", text)
    text = _DASHED_HEIGHT.sub(r"\1\2'\3", _DASHED_UNIT.sub(" ", text))
    facts: dict[str, Any] = {}
    if size := _size_worn(text):
        facts["size"] = size
    for name, value in _labelled_values(text):
        for part in re.split(r" ?[/(|] ?(?![248](?!\d))| or ", value.rstrip(")")):
            if name in {"bust", "bra"} and re.fullmatch(_BRA, part):
                with suppress(UnitError):
                    facts["bra_band"], facts["cup"] = parse_bra(part)
                value = value.replace(part, "")
        if name not in {"bra", "other"} and (measured := _to_metric(name, value.strip(" /|()"))):
            facts.setdefault("weight_kg" if name == "weight" else f"{name}_cm", measured)
    return facts


def _spelled_height_in_digits(match: re.Match[str]) -> str:
    return "'".join(str(_SPELLED.index(word.lower()) + 1) if word else "0" for word in match.groups())


@lru_cache(maxsize=4096)
def _to_metric(name: str, text: str) -> float | None:
    """In cm or kg. A number with no unit is in cm or inches, whichever is possible for an adult."""
    text = re.sub(r"^([4-6])\" ?(\d+)[\"']?", r"\1'\2", text)  # 5"9, a common slip
    text = re.sub(r"(' ?[\d. /]+)'(?!\d)", r"\1", text)  # 5'8.5', with a foot mark for the inches
    text = re.sub(r"(?i)^(1[.,]\d+) ?cm", r"\1m", text)  # 1.75cm, another
    for unit in (None,) if name == "weight" else (None, "in"):
        with suppress(UnitError):
            return parse_measurement(name, text, unit)
    return None


def _labelled_values(text: str) -> Iterator[tuple[str, str]]:
    """Each measurement's name and text: labelled ones first, then triples, then those with no label."""
    in_triples = []
    for triple in _TRIPLE.finditer(text):
        height, *girths = triple.groups()
        if all(
            _to_metric(name, part) or (name == "bust" and re.fullmatch(_BRA, part))
            for name, part in zip(GIRTHS, girths, strict=True)
        ) and not re.match(HEIGHT, girths[0]):
            in_triples += [("height", height or ""), *zip(GIRTHS, girths, strict=True)]
            text = text.replace(triple[0], " ; ")
    bare = []
    for run in _label_value_runs(text):
        # "175cm bust 84 waist 61" starts with a bare value; "84 bust 61 waist" does not.
        if run[0]["value"] and (len(run) % 2 or _is_height(run[0]["value"], run[1])):
            bare.append(run.pop(0)[0])
        for first, second in zip(run[::2], run[1::2], strict=False):
            label, value = (second, first) if first["value"] else (first, second)
            tall = label[0] == "H" and re.match(HEIGHT, value[0])
            yield "height" if tall else str(label.lastgroup), value[0]
    yield from in_triples
    for alone in bare:
        if re.search(r"(?i)\d ?(kg|kilo|lb|pound)", alone):
            yield "weight", alone
        elif re.fullmatch(_BRA, alone):
            yield "bra", alone
        elif re.fullmatch(r"\d[.,]\d", alone):  # with no label or unit, 1.5 is more likely a rating
            continue
        elif re.match(HEIGHT, alone, re.I) or re.search(rf"{re.escape(alone)} tall", text, re.I):
            yield "height", alone


def _is_height(value: str, label: re.Match[str]) -> bool:
    return bool(label.lastgroup != "height" and re.match(HEIGHT, value))


def _label_value_runs(text: str) -> list[list[re.Match[str]]]:
    """Runs of labels and values that alternate, with only linking words between them."""
    tokens = list(_TOKEN.finditer(text))
    runs = [tokens[:1]] if tokens else []
    for before, token in pairwise(tokens):
        link = _VALUE_THEN_LABEL if before["value"] else _LABEL_THEN_VALUE
        alternates = bool(before["value"]) != bool(token["value"])
        if alternates and link.fullmatch(text, before.end(), token.start()):
            runs[-1].append(token)
        else:
            runs.append([token])
    return runs


def _size_worn(text: str) -> str | None:
    """The size that she is shown in, rather than the one that she usually takes."""
    ranked = []
    for match in _SIZE.finditer(text):
        if not _BEFORE_ANOTHER_SIZE.search(text, max(0, match.start() - 20), match.start()):
            verbs = list(_WEARING_VERB.finditer(text, 0, match.start("size")))
            is_usual = bool(verbs and verbs[-1]["usual"])
            is_her_own = bool(_BEFORE_HER_OWN_SIZE.search(text, 0, match.start("size")))
            ranked.append(((is_usual, is_her_own, not verbs, match.start()), match))
        if len(ranked) == _MAX_SIZES:
            break
    return _label(text, min(ranked)[1]) if ranked else None


def _label(text: str, match: re.Match[str]) -> str:
    """The size with its system and length, as in `IT 40` or `12 Petite`.

    Of a size in several systems, such as "AU 12 / US 8", the first is the shop's own, so it needs no prefix.
    """
    label, (start, end) = size_label(match["size"]), match.span("size")
    if match["size"][0] in "Ww":  # jeans: the whole label is needed
        return match["size"].upper()
    system = _SYSTEM_BEFORE.search(text, max(0, start - 12), start) or _SYSTEM_AFTER.match(text, end)
    if system and re.fullmatch(r"[\d/]+[WPRT]?", label) and not _ANOTHER_SYSTEM.match(text, end):
        label = f"{_SYSTEMS[system[1].upper()]} {label}"
    length = _LENGTH_AFTER.match(text, end)
    return f"{label} {length[1].title()}" if length else label
