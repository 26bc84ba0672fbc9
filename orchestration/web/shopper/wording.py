"""The sentences that put advice to a shopper. The terminal and her page use the same ones."""

from crawlers.parsing.units import CM_PER
from orchestration.web.shopper.advice import GIRTHS, Advice
from warehouse.asking import Row

SURE = 0.75
"""The confidence from which a size is stated flatly. Below it, more than one in four would be sent back."""

_FACTS = {
    "weight": "weight",
    "bra": "bra size",
    "usual_size": "usual size",
    "bust": "bust measurement",
    "waist": "waist measurement",
    "hips": "hip measurement",
}


def body_in_words(advice: Advice) -> str:
    """Her height and girths in her own units, such as "height 168, bust 96 ± 4, waist 80, hips 104 cm"."""
    body, imperial = advice.body, advice.shopper.imperial
    unit = "in" if imperial else "cm"

    def length(cm: float) -> str:
        """Whole centimetres, or inches to the nearest half."""
        return f"{round(2 * cm / CM_PER['in']) / 2:g}" if imperial else f"{cm:.0f}"

    feet, inches = divmod(float(length(body["height_cm"])), 12)
    figures = [f"height {feet:g} ft {inches:g}" if imperial else f"height {length(body['height_cm'])}"]
    for name in GIRTHS:
        spread = f" ± {length(sd)}" if (sd := body[f"{name}_sd_cm"]) else ""
        figures.append(f"{name} {length(body[f'{name}_cm'])}{spread}")
    return f"{', '.join(figures)} {unit}"


def estimate_note(advice: Advice) -> str | None:
    """What the ± figures mean, and which one more fact would narrow them most."""
    if not any(advice.body[f"{name}_sd_cm"] for name in GIRTHS):
        return None
    origin = "your photo" if advice.shopper.photo else "what you gave"
    note = f"Figures with ± are estimated from {origin}: two times in three, the truth is within that range."
    fact = _FACTS.get(advice.body["most_useful"])
    return f"{note} Your {fact} would help most." if fact else note


def notices(advice: Advice) -> list[str]:
    """What she should know before she reads the list, the most important first."""
    found = []
    availability = {garment["available"] for garment in advice.garments}
    if not advice.garments:
        found.append("Nothing is on offer in this category at present.")
    elif availability == {False}:
        found.append("Nothing here comes in your size at present.")
    elif True not in availability:
        found.append(
            "Nothing here is known to come in your size. Check the shop's size chart before you buy."
        )
    if advice.shopper.photo and advice.shopper.photo.contradicts:
        found.append("Your photo shows a body far from the figures that you gave. Your figures were used.")
    if True in availability and not advice.is_ranked_by_model:
        found.append("There is too little data to learn what suits whom, so these are ranked by fit alone.")
    return [*found, *filter(None, [advice.warning])]


def size_choice(garment: Row) -> str | None:
    """The size to try, such as "12" or "12 or 14"; None unless the garment is available in it."""
    if not garment["available"]:
        return None
    return " or ".join(filter(None, [garment["size"], garment["alternative"]]))


def size_sentence(garment: Row) -> str | None:
    """A size is stated flatly only when it is very likely to be right."""
    if not (choice := size_choice(garment)):
        return None
    is_sure = not garment["alternative"] and (garment["confidence"] or 0) >= SURE
    return f"{'Take' if is_sure else 'Try'} size {choice}"


def why_no_size(garment: Row) -> str | None:
    if garment["available"]:
        return None
    if garment["available"] is None:
        return "Too little is known of its sizes to choose one."
    return f"Size {garment['size']} is sold out." if garment["size"] else "It is not made in your size."
