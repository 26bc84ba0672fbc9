"""What shops record of a purchase: a verdict on its fit, a rating, and whether and why it came back."""

import re
from collections import Counter
from contextlib import suppress

from crawlers.importers.tables.cells import keyword, yes_or_no
from crawlers.importers.tables.dates import parse_date
from crawlers.importers.tables.file_table import FileTable
from crawlers.importers.tables.headings import words
from crawlers.parsing.units import UnitError
from crawlers.parsing.vocabulary import fold
from warehouse.records import Fit, ReturnReason

# The patterns are matched against lower-case words without accents, in seven languages.
_SMALL = (
    r"small|tight|snug|narrow|klein|eng|knapp|petite?|serree?|pequen[oa]|estrech[oa]|piccol[oa]|strett[oa]"
    r"|krap|strak|apertad[oa]"
)
_LARGE = r"large|big|loose|baggy|roomy|wide|gross|weit|grande?|ample|anch[oa]|larg[oa]|groot|ruim|wijd"
_RUNS = (
    r"too|runs?|ran|fits?|comes? up|size|sizing|zu|fallt|trop|taille|demasiado|muy|talla|troppo|veste|te"
    r"|valt|muito|quedan?|quedo|fica|ficou"
)
_DEGREE = r"very|slightly|somewhat|quite|way|much|far|(?:a )?(?:bit|little)|etwas|sehr|un p[eo]\w*|iets"


def _verdict_pattern(adjectives: str, more: str, less: str, way: str) -> re.Pattern[str]:
    """For small: `small`, `runs a little small`, `smaller than expected`, `size up`, `a larger size`."""
    return re.compile(
        rf"^(?:(?:{_DEGREE}) )?(?:{adjectives})(?: fit)?$"
        rf"|\b(?:{_RUNS}) (?:(?:{_DEGREE}) )?(?:{adjectives})\b"
        rf"|\b(?:{more}) than\b|\bsized? {way}\b|\b(?:{less}) size\b"
    )


_VERDICTS: dict[Fit, re.Pattern[str]] = {
    "small": _verdict_pattern(_SMALL, "smaller|tighter", "larger|bigger", "up"),
    "large": _verdict_pattern(_LARGE, "larger|bigger|looser", "smaller", "down"),
}
_FITS = re.compile(  # "true to size", "fits well", "passt genau"
    r"(?:(?:runs|fits?) )?(?:true(?: to size)?|tts|just right|as expected|perfect(?:ly)?|great|good|well"
    r"|fine|ok|right|normal|regular)(?: fit| size)?|fits?|passt(?: genau| gut)?|passend|genau richtig"
    r"|taille (?:bien|normalement)|parfaite?|perfect[oa]|talla correcta|perfett[oa]|giust[oa]|past(?: goed)?"
    r"|valt normaal|perfeit[oa]"
)
# "not too small", and "wasn t" for "wasn't"
_NEGATION = re.compile(r"\b(?:not|no|never|\w+n t|nicht|kein\w*|pas|non|niet|nao)\b")
# "kept", "not returned"
_KEPT = re.compile(r"kept|keep|(?:not|no|never) (?:return|refund)\w*|delivered|fulfilled|paid|sold|behalten")
_RETURNED = re.compile(  # "refunded", "returned to warehouse", "retourniert"
    r"(?:wc |fully |item |order )?(?:return|refund|exchang|retour|rembours|reembols|rimbors|devuelt|devol"
    r"|res[oa]\b|(?:zu)?(?:ruck)?erstattet|zuruckge|umtausch|terugbetaald|geretourneerd)\w*"
    r"(?: requested| received| approved| accepted| processed| completed?| in transit| (?:to|by|for) .*)?"
)
# "cancelled by customer", WooCommerce's "wc-cancelled", "annulée"
_CANCELLED = re.compile(
    r"(?:wc |order |payment )?(?:cancel|void|failed|expired|declined|storn|abgebrochen|fehlgeschlagen|annul"
    r"|anulad|geannuleerd|echou|fallid|fallit|mislukt)\w*(?: (?:by|at|before) .*)?"
)
_PARTLY_REFUNDED = re.compile(r"(?:wc )?part(?:ial|ially|ly) (?:refund|return)\w*")  # "partially_refunded"
_AMOUNT = re.compile(r"[-−(]?[$€£]? ?-?\d[\d.,]* ?[$€£]?\)?")  # of a refund: "-59.00", "$0.00"
_NO_REASON = ("none", "kept", "not returned", "no return", "no")
# 4, 8/10, 4 stars
_RATING = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:(?:/|out of|of) ?([1-9]\d{0,2}))? ?(%)?(?:stars?|★|\*)?")
_SCALES = (5, 10, 100)
_OFF_SCALE_SHARE = 0.2  # with no more ratings than this above a scale's top, they are typos


def parse_fit(text: str) -> Fit:
    """How a garment runs. Numbers are refused, since shops' scales point either way."""
    said = _words(text)
    if verdict := "fit" if _FITS.fullmatch(said) else _verdict(said):
        return verdict
    raise UnitError("expected small, fit or large, or words such as runs small or true to size")


def parse_return_reason(text: str) -> ReturnReason | None:
    """Any reason that does not plainly say too small or too large is `other`."""
    reasons: dict[Fit | None, ReturnReason] = {"small": "too_small", "large": "too_large"}
    return None if (said := _words(text)) in _NO_REASON else reasons.get(_verdict(said), "other")


def parse_returned(text: str) -> bool:
    """Whether a purchase came back, from a yes or no, a count or an amount, a status or the return's date."""
    if _AMOUNT.fullmatch(text):
        return bool(re.search("[1-9]", text))
    if (stated := yes_or_no(text)) is not None:
        return stated
    if _KEPT.fullmatch(said := _words(text)):
        return False
    with suppress(UnitError):
        return bool(_RETURNED.fullmatch(said) or _verdict(said) or parse_date(text))
    raise UnitError("expected yes, no, returned or kept, so the purchase is left out")


def says_returned(status: str) -> bool:
    return bool(_RETURNED.fullmatch(_words(status)))


def says_cancelled(status: str) -> bool:
    return bool(_CANCELLED.fullmatch(_words(status)))


def says_partly_refunded(status: str) -> bool:
    return bool(_PARTLY_REFUNDED.fullmatch(_words(status)))


def read_ratings(table: FileTable) -> list[float | None]:
    """Ratings from 1 to 5. A column that is out of 10 or 100 is scaled, and 0 is no rating."""
    counts = Counter(filter(None, table.column("rating")))
    found = {text: _RATING.fullmatch(keyword(text)) for text in counts}
    bare = {text: _number(each) for text, each in found.items() if each and not (each[2] or each[3])}
    most = _OFF_SCALE_SHARE * sum(counts[text] for text in bare)
    fitting = (top for top in _SCALES if sum(counts[text] for text in bare if bare[text] > top) <= most)
    scale = next(fitting, _SCALES[0])

    def parse(text: str) -> float | None:
        if re.fullmatch("[★⭐*]{1,5}☆*", text):
            return len(text.rstrip("☆"))
        each = found[text]
        top = scale if not each or text in bare else int(each[2] or 100)
        if not each or _number(each) > top:
            raise UnitError(f"expected a rating from 1 to {top}")
        return max(1, 5 * _number(each) / top) if _number(each) else None

    return table.parse("rating", parse)


def _number(rating: re.Match[str]) -> float:
    return float(rating[1].replace(",", "."))


def _verdict(said: str) -> Fit | None:
    """Small or large, where the words say one of them, and neither deny it nor say the other too."""
    found = [verdict for verdict, pattern in _VERDICTS.items() if pattern.search(said)]
    denied = any(_NEGATION.search(" ".join(_VERDICTS[each].split(said)[0].split()[-2:])) for each in found)
    return found[0] if len(found) == 1 and not denied else None


def _words(text: str) -> str:
    """`SIZE_TOO_SMALL` is `size too small`, `tooBig` is `too big`, and `Zu groß` is `zu gross`."""
    return fold(words(text))
