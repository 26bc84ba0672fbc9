"""Calls the warehouse's macros for one shopper, and gathers their recommendations and explanations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from warehouse.asking import Row, ask
from warehouse.errors import UserError

HERE = Path(__file__).parent
GIRTHS = ("bust", "waist", "hips")


@dataclass(frozen=True)
class PhotoFit:
    """The body that was fitted to a shopper's photo."""

    girths: list[float]
    """Bust, waist and hips in cm. A girth that she stated is kept as she stated it."""
    girth_sd: list[float | None]
    """One standard deviation of each in cm, or None for a stated girth."""
    betas: list[float]
    body_model: str
    contradicts: bool
    """Whether the photo shows a body far from what she stated."""


@dataclass(frozen=True)
class Shopper:
    """What a shopper told us, in cm and kg. Only her height is always known."""

    height: float
    bust: float | None = None
    waist: float | None = None
    hips: float | None = None
    weight: float | None = None
    bra: str | None = None
    usual_size: str | None = None
    shape: str | None = None
    imperial: bool = False
    """Whether she thinks in feet and inches, and so is answered in them."""
    photo: PhotoFit | None = None

    def arguments(self) -> Row:
        """Her body as the macros take it, by parameter name."""
        girths = self.photo.girths if self.photo else [self.bust, self.waist, self.hips]
        return {
            "height": self.height,
            **dict(zip(GIRTHS, girths, strict=True)),
            **{name: getattr(self, name) for name in ("weight", "bra", "usual_size", "shape")},
            "girth_sd": self.photo and self.photo.girth_sd,
        }

    def ranking_arguments(self, category: str) -> Row:
        """The arguments of the macros that rank garments, which also use a photo's shape coefficients."""
        return self.arguments() | {"category": category, "betas": self.photo and self.photo.betas}


@dataclass(frozen=True)
class Advice:
    shopper: Shopper
    body: Row
    """Her row of `body_estimate`: girths, their standard deviations, and the fact that would help most."""
    category: str
    garments: list[Row]
    synthetic: bool
    suitable: Sequence[str] = ()
    unsuitable: Sequence[str] = ()
    warning: str | None = None
    """The ranking model's own warning, such as that her body is far from those that it learned from."""

    @property
    def is_ranked_by_model(self) -> bool:
        """False where the category has no trained model, so that garments are ranked by fit alone."""
        return any(garment["score"] is not None for garment in self.garments)


def advise(
    connection: DuckDBPyConnection,
    shopper: Shopper,
    category: str | None,
    top: int,
    source: str | None = None,
) -> Advice:
    (served,) = ask(connection, HERE / "served.sql", category=category)
    if shopper.photo and served["body_model"] not in (None, shopper.photo.body_model):
        raise UserError("The warehouse was made with another `body.smpl_file`. Run `dressform run` first.")
    question = shopper.ranking_arguments(served["category"])
    (body,) = ask(connection, HERE / "body.sql", **shopper.arguments())
    garments = ask(connection, HERE / "recommend.sql", **question, top=top, source=source)
    advice = Advice(shopper, body, served["category"], garments, served["synthetic"])
    if not advice.is_ranked_by_model:
        return advice
    (reasons,) = ask(connection, HERE / "explain.sql", top=top, **question)
    return replace(advice, **reasons)
