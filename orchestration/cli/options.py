"""Options that every command shares."""

import re
from collections.abc import Callable
from typing import Any

import click

from crawlers.parsing.units import UnitError, parse_measurement
from warehouse.categories import CATEGORIES, CATEGORY_CHOICES
from warehouse.errors import UserError
from warehouse.home import Home

home_option = click.option(
    "--home",
    metavar="DIR",
    callback=lambda _context, _parameter, folder: Home.find(folder),
    help="The folder that holds dressform.toml. Default: $DRESSFORM_HOME, else the working directory.",
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

_EXAMPLES = {
    "height": "168, 1.68m or 5'6\"",
    "bust": "96 or 38in",
    "waist": "80 or 31.5in",
    "hips": "104 or 41in",
    "weight": "68, 150lb or 10st 10",
}
_FACTS = {
    "--bra": ("SIZE", "Such as 34C, EU 75C or AU 12DD."),
    "--usual-size": ("SIZE", "The size that she usually takes, such as 'US 8', 'UK 12' or M."),
    "--shape": ("WORD", "Such as hourglass, pear, apple or rectangle."),
}
_INCHES_OR_FEET = re.compile(r"""in|f[eo]*t|['"′″’”]""", re.I)  # such as 38in, 5 ft 6 or 5'6"
_TYPED_LENGTHS = "dressform.typed_lengths"


def body_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add an option for each fact about a body. Measurements arrive in cm or kg, and omitted ones as None."""
    for flag, (metavar, text) in reversed(_FACTS.items()):
        command = click.option(flag, metavar=metavar, help=text)(command)
    for name, examples in reversed(_EXAMPLES.items()):
        unit = "KG" if name == "weight" else "CM"
        option = click.option(f"--{name}", metavar=unit, callback=_measurement, help=f"Such as {examples}.")
        command = option(command)
    return command


def require_body(stated: dict[str, Any]) -> None:
    """Refuse the values of `body_options` unless they hold a height and one more fact."""
    if stated["height"] is None:
        raise UserError("Give --height.")
    if all(value is None for name, value in stated.items() if name != "height"):
        raise UserError(
            "A height says too little of a size. "
            "Add any of --weight, --bra, --usual-size, --bust, --waist, --hips and --shape."
        )


def typed_in_inches() -> bool:
    """Whether this command's girths were typed in inches, or with no girth, its height."""
    typed = click.get_current_context().meta.get(_TYPED_LENGTHS, {})
    lengths = [text for name, text in typed.items() if name != "height"] or typed.values()
    return any(map(_INCHES_OR_FEET.search, lengths))


def category_option(text: str) -> Any:
    return click.option("--category", callback=_category, help=f"{CATEGORY_CHOICES}. {text}")


def _measurement(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text and option.name != "weight":
        context.meta.setdefault(_TYPED_LENGTHS, {})[option.name] = text
    try:
        return None if text is None else parse_measurement(str(option.name), text)
    except UnitError as error:
        raise UserError(f"--{option.name}: {error}.") from None


def _category(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    from crawlers.parsing.categories import Categories

    if category := Categories({}).of([text], text):
        return category
    raise UserError(f"Unknown category '{text}'. Choose from {', '.join(CATEGORIES)}.")
