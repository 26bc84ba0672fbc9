"""The form at `/`, which answers with the shopper's page. It is posted, to keep measurements out of URLs."""

import re
from math import ceil, floor
from pathlib import Path
from typing import Annotated, Any

from duckdb import DuckDBPyConnection
from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from crawlers.parsing.units import CM_PER, KG_PER, PLAUSIBLE, UnitError, parse_measurement
from orchestration.web.api.live_warehouse import LiveWarehouse
from orchestration.web.api.schemas import MAX_TEXT, field_named_in
from orchestration.web.pages import render
from orchestration.web.shopper.advice import Shopper, advise
from orchestration.web.shopper.page import shopper_page
from warehouse.asking import ask
from warehouse.errors import UserError
from warehouse.home import Home

GARMENTS_SHOWN = 12  # fills rows of one, two, three or four cards
_CATEGORIES = Path(__file__).with_name("categories.sql")
# The macros word their refusals for analysts, and in metric units.
_REFUSALS = {
    "weight": "This weight does not go with your other answers. Please check it, and its unit.",
    "usual_size": "Please name the country, as in US 8, UK 12 or EU 38, or give a letter such as M.",
}
_INCHES = re.compile(r"(?:(?:0?\d|1[01])(?:\D.*)?)?")  # none, or under twelve: 6, 11.5, 6 1/2
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}


class Answers(BaseModel, str_strip_whitespace=True):
    """The form's fields, as she typed them."""

    units: str = "metric"  # or `imperial`; the unit of a bare number
    height: str = ""
    feet: str = ""
    inches: str = ""
    weight: str = ""
    bra: str = ""
    usual_size: str = ""
    bust: str = ""
    waist: str = ""
    hips: str = ""
    shape: str = ""
    category: str = ""
    edit: str = ""  # set by the result page's button, which asks for the form again with her answers in it


def form_routes(home: Home, warehouse: LiveWarehouse) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get("/")
    def show_form() -> HTMLResponse:
        with warehouse.cursor() as cursor:
            return _form(cursor, Answers(), {})

    @router.post("/")
    def show_advice(answers: Annotated[Answers, Form()]) -> HTMLResponse:
        shopper, faults = read_answers(answers)
        with warehouse.cursor() as cursor:
            if answers.edit or not shopper:
                return _form(cursor, answers, faults)
            try:
                advice = advise(cursor, shopper, answers.category or None, GARMENTS_SHOWN)
            except UserError as error:
                field = field_named_in(str(error)) or ""
                place = field if field in Answers.model_fields else "form"
                return _form(cursor, answers, {place: _REFUSALS.get(field, str(error))})
            fields = answers.model_dump() | {"edit": "yes"}
            page = shopper_page(cursor, home, advice, heat_maps=False, form_fields=fields)
            return HTMLResponse(page, headers=_HEADERS)

    return router


def read_answers(answers: Answers) -> tuple[Shopper | None, dict[str, str]]:
    """The shopper in cm and kg, or else what is wrong, by field. The key `form` is for the whole form."""
    imperial, typed = answers.units == "imperial", answers.model_dump()
    measured: dict[str, Any] = {}
    faults = {}
    if answers.feet and (imperial or not answers.height):
        typed["height"] = f"{answers.feet}ft {answers.inches or 0}"
        if not _INCHES.fullmatch(answers.inches):
            faults["height"] = _expected("height", imperial=True)
    for name in ("height", "weight", "bust", "waist", "hips"):
        # Height has boxes of its own for feet and inches, so a bare number in `height` is always metric.
        unit = ("lb" if name == "weight" else "in") if imperial and name != "height" else None
        try:
            if typed[name]:
                measured[name] = parse_measurement(name, typed[name][:MAX_TEXT], unit)
        except UnitError:
            faults[name] = _expected(name, imperial)
    facts = {name: typed[name][:MAX_TEXT] for name in ("bra", "usual_size", "shape") if typed[name]}
    if not typed["height"]:
        faults["height"] = "Please give your height."
    elif not (faults or facts or len(measured) > 1):
        faults["form"] = "Height alone says too little. Please add your weight, bra size or usual size."
    return (None, faults) if faults else (Shopper(**measured, **facts, imperial=imperial), {})


def _expected(name: str, imperial: bool) -> str:
    """What a measurement should be, in her own units."""
    low, high = PLAUSIBLE[name]
    if not imperial:
        return f"Please give your {name} in {'kg' if name == 'weight' else 'cm'}, from {low:g} to {high:g}."
    if name == "height":
        return "Please give your height in feet and inches, such as 5 and 6."
    unit, size = ("pounds", KG_PER["lb"]) if name == "weight" else ("inches", CM_PER["in"])
    return f"Please give your {name} in {unit}, from {ceil(low / size)} to {floor(high / size)}."


def _form(cursor: DuckDBPyConnection, answers: Answers, faults: dict[str, str]) -> HTMLResponse:
    page = render(
        __package__, answers=answers.model_dump(), faults=faults, categories=ask(cursor, _CATEGORIES)
    )
    return HTMLResponse(page, 422 if faults else 200, _HEADERS)
