"""The JSON that the service takes and returns. Fields are named as the macros' parameters and columns."""

import re
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, field_validator

from crawlers.parsing.units import PLAUSIBLE, check_plausible, parse_measurement
from warehouse.categories import CATEGORIES

MAX_TEXT = 100  # characters; a size, a shape or a source's name needs far fewer
MAX_TOP = 1000  # garments in one answer

Text = Annotated[str, Field(max_length=MAX_TEXT)]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]


def _measurement(name: str) -> tuple[Any, ...]:
    """The checks on a number in cm or kg. Text with a unit, such as `38in`, is converted first."""

    def from_text(value: object) -> object:
        return parse_measurement(name, value) if isinstance(value, str) and len(value) <= MAX_TEXT else value

    low, high = PLAUSIBLE[name]
    limits = Field(json_schema_extra={"minimum": low, "maximum": high})
    return BeforeValidator(from_text), AfterValidator(partial(check_plausible, name)), limits


Height = Annotated[Number, *_measurement("height")]
Weight = Annotated[Number, *_measurement("weight")]
Bust = Annotated[Number, *_measurement("bust")]
Waist = Annotated[Number, *_measurement("waist")]
Hips = Annotated[Number, *_measurement("hips")]
_EXAMPLE: dict[str, Any] = {"height": 168, "weight": 66, "bra": "34C", "category": "dress"}


class BodyRequest(
    BaseModel, extra="forbid", str_strip_whitespace=True, json_schema_extra={"examples": [_EXAMPLE]}
):
    """A shopper's height and at least one more fact about her, and what she is looking for."""

    height: Height = Field(description="In cm.")
    bust: Bust | None = Field(None, description="In cm.")
    waist: Waist | None = Field(None, description="In cm, at the narrowest.")
    hips: Hips | None = Field(None, description="In cm.")
    weight: Weight | None = Field(None, description="In kg.")
    bra: Text | None = Field(None, description="Her bra size, such as `34C`.")
    usual_size: Text | None = Field(None, description="The size that she usually takes, such as `US 8`.")
    shape: Text | None = Field(None, description="The shape that she says she has, such as `pear`.")
    girth_sd: list[Number | None] | None = Field(
        None,
        min_length=3,
        max_length=3,
        description="Where bust, waist and hips are estimates: the standard deviation of each, in cm.",
    )
    category: Annotated[Text, AfterValidator(str.lower)] = Field(json_schema_extra={"enum": list(CATEGORIES)})
    source: Text | None = Field(None, description="Only this source's garments.")

    @field_validator("bust", "waist", "hips", "weight", "source", mode="before")
    @classmethod
    def _blank_is_unknown(cls, value: object) -> object:
        """A website's own form sends an empty box as empty text."""
        return None if value == "" else value


class SizeRequest(BodyRequest):
    garment_id: Text | None = Field(None, exclude=True, description="Only this garment, as for its own page.")


class RecommendRequest(BodyRequest):
    top: int = Field(20, ge=1, le=MAX_TOP, description="How many garments.")
    betas: list[Number] | None = Field(None, description="A fitted shape, as in `bodies.betas`.")


class SizeAdvice(BaseModel):
    garment_id: str
    size: str | None = Field(description="The shop's label for her size. Null if unknown or not made.")
    confidence: float | None = Field(description="The chance that this is her size.")
    alternative: str | None = Field(description="The next likeliest size, if it has a real chance.")
    basis: str | None = Field(description="What the size rests on, such as `body chart`.")
    sku: str | None = Field(description="The stock code of that size.")
    warning: str | None = Field(description="What she should know, in words that can be shown to her.")
    available: bool | None = Field(description="False if her size is sold out, or is not made.")


class Recommendation(SizeAdvice):
    name: str | None
    url: str | None
    score: float | None = Field(description="Higher suits her better. Null where no model is trained.")


class Fault(BaseModel):
    loc: list[str | int] = Field(description='The field at fault, as in `["body", "height"]`.')
    msg: str = Field(description="What is wrong with it.")


class Refusal(BaseModel):
    detail: list[Fault]


def field_named_in(message: str) -> str | None:
    """The request field that a macro's refusal is about, which is the first that its message names."""
    names = "|".join(name.replace("_", "[_ ]") for name in RecommendRequest.model_fields)
    unquoted = re.sub(r"'.*'", "", message.lower())  # it quotes what she sent, as in "Unknown shape 'top'."
    match = re.search(rf"\b(?:{names})\b", unquoted)
    return match[0].replace(" ", "_") if match else None
