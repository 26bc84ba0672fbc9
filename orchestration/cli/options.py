"""Options that every command shares."""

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
GIRTHS_AND_HEIGHT = ("height", "bust", "waist", "hips")


def measurement_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --height, --bust, --waist, --hips and --weight. The command gets cm or kg, or None if omitted."""
    for name, examples in reversed(_EXAMPLES.items()):
        unit = "KG" if name == "weight" else "CM"
        command = click.option(
            f"--{name}", metavar=unit, callback=_parse_measurement_option, help=f"Such as {examples}."
        )(command)
    return command


def category_option(text: str) -> Any:
    return click.option("--category", callback=_category, help=f"{CATEGORY_CHOICES}. {text}")


def require_measurements(stated: dict[str, float | None], otherwise: str = "") -> None:
    if missing := [f"--{name}" for name in GIRTHS_AND_HEIGHT if stated[name] is None]:
        raise UserError(f"Give {', '.join(missing)}{otherwise}.")


def _parse_measurement_option(
    _context: click.Context, option: click.Parameter, text: str | None
) -> float | None:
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
