"""What the report, the shopper's page and the study share. Each is one file that needs no network."""

from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from warehouse.categories import HEADINGS


def render(package: str, **values: Any) -> str:
    """Fill in a package's templates/index.html. Every value is escaped."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__name__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = _number
    templates.globals.update(values, headings=HEADINGS | {"all": "All categories"})
    return templates.get_template("index.html").render()


def _number(value: float | None, style: str = ",.0f") -> str:
    return "–" if value is None else format(value, style)
