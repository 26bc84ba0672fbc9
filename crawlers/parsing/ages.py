"""Reading a person's present age from text that is in English or translated into it, to keep minors out."""

import re
from collections.abc import Iterator

ADULT_YEARS = 18

_SPELLED = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen"
)
_NUMBERS = {word: number for number, word in enumerate(_SPELLED.split(), 1)}
_AGE = rf"(?<![\w.,'-])(?<!ty )(?P<age>\d\d?|{'|'.join(_NUMBERS)})"
_ALONE = r"(?![\w'\"%/]|[.,:-]\d| ?(?:cm|ft|feet|foot|inch|kg|lb|m\b|months|times))"  # not a measurement
_YEARS_OLD = r"[ -]?(?:(?:years?|yrs?\.?)[ -](?:old|of age)|y/?o|y\.o)\b"
_ONLY = r"(?:(?:an?|only|just|currently|now|still|aged|almost|nearly) ){0,3}"
_STATEMENTS = [
    re.compile(pattern, re.I | re.M)
    for pattern in (
        # "Age: 15", "Current age (as of 2027): 15", "How old is she? 15", "(age 15)", "Ava, aged 15"
        rf"(?:^(?:(?:current|her|model|model's) )?age|\bage(?= ?:| in \d{{4}}| ?\()|^how old)\b"
        rf"(?:[^\d\n]{{0,30}}(?P<year>20\d\d))?[^\d\n]{{0,30}}?\n?{_AGE}{_ALONE}",
        rf"(?:[(,;|] ?|\b(?:her|model|model's) )aged?(?: is)? {_AGE}{_ALONE}(?!,? (?:she|he|when)\b)",
        # "is 15 years old", "she's a 15-year-old", "Ava (15 y/o)", "Ava, 15 years old"
        rf"(?:(?:\bis|\bam|\bturns|'s|'m) |[(,:|-] ?){_ONLY}{_AGE}{_YEARS_OLD}",
        # Translated from the Romance languages: "elle a 15 ans", but not "il y a 15 ans"
        rf"(?:(?<!y )(?<!as )\ba|\bhas|\baged|\bmodel of) {_AGE} years old",
        # "she is 15.", "she has just turned 16", "turns 16 in May"
        rf"(?:\b(?:she|who|model)(?: is|'s) {_ONLY}|\b(?:turns|will turn|(?:just|recently) turned) ){_AGE}"
        rf"{_ALONE}(?= ?(?:[.,;)]|$|and\b|in\b|this\b|next\b|now\b|years\b))",
        # "Mia is 9 and wears a size 10"
        rf"(?-i:\b(?!Size)[A-ZÀ-Þ][^\W\d_]{{1,30}}) is {_ONLY}{_AGE}"
        r"(?=,? and (?:wears|is wearing|stands|lives|measures|(?:is )?[1456]\S))",
        # "Ava Stone, 15, is an actress", "Ava Stone (15) is"
        rf"(?-i:\b(?!(?:Size|UK|US|AU|EU|Season|Jan|Feb)\w*)[A-ZÀ-Þ][^\W\d_]{{1,30}})(?:, | \(){_AGE}[,)] "
        r"(?:is|has|was|who|stars|plays|lives|wears|stands|an?|the|[a-z]{2,20}ed)\b",
    )
]
# "The 15-year-old actress", but not "as a 12-year-old" or "her 5-year-old daughter".
_ATTRIBUTIVE = re.compile(rf"(?:^|[.!?] |\b(?:the|this|our) (?:now[ -])?){_AGE}{_YEARS_OLD}", re.I | re.M)
# "her daughter is 5". The vocabulary translates other languages' words for family as "relative".
_OF_SOMEBODY_ELSE = re.compile(
    r"\b(?:daughter|son|child|children|kids?|sister|brother|twins|niece|nephew|relative|dog|cat|character)s?\b",
    re.I,
)
_CONTEXT_CHARACTERS = 25  # on each side of an age, in which a relative is looked for


def stated_ages(text: str, this_year: int, *, attributive: bool = True) -> Iterator[int]:
    """Each age that the text gives its subject now. Ages in the past, and those of her family, are skipped.

    `attributive` includes "the 15-year-old", which a biography may also say of an adult's childhood.
    """
    text = text.replace("’", "'")
    for pattern in [*_STATEMENTS, _ATTRIBUTIVE] if attributive else _STATEMENTS:
        for match in pattern.finditer(text):
            before = text[max(0, match.start() - _CONTEXT_CHARACTERS) : match.start()]
            clause = re.split(r"[.;\n]", before)[-1] if match[0][0] not in ".!?" else ""
            noun = " ".join(text[match.end() : match.end() + _CONTEXT_CHARACTERS].split(" ")[:2])
            is_relative = _OF_SOMEBODY_ELSE.search(clause) or (
                _OF_SOMEBODY_ELSE.search(noun) and match[0].startswith("'s")
            )
            if not is_relative:
                year = match.groupdict().get("year")
                # She may have had her birthday after that year's statement, and not yet had this year's.
                since = max(0, this_year - int(year) - 1) if year else 0
                yield (_NUMBERS.get(match["age"].lower()) or int(match["age"])) + since
