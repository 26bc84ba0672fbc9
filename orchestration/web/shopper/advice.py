"""Calls the warehouse's macros for one shopper, and gathers their recommendations and explanations."""

from dataclasses import dataclass, field
from pathlib import Path

from duckdb import DuckDBPyConnection

from warehouse.asking import Row, ask
from warehouse.categories import CATEGORY_SPECS
from warehouse.errors import UserError

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Shopper:
    cm: dict[str, float]
    """Height, bust, waist and hips."""
    uncertainty: dict[str, float] = field(default_factory=dict)
    """One standard deviation of each that was estimated from a photo."""
    betas: list[float] | None = None
    body_model: str | None = None

    def question(self, category: str) -> Row:
        """The arguments that the macros take."""
        return {**self.cm, "category": category, "betas": self.betas}

    def __str__(self) -> str:
        figures = (
            f"{name} {cm:.0f}" + (f" ± {self.uncertainty[name]:.0f}" if name in self.uncertainty else "")
            for name, cm in self.cm.items()
        )
        return f"{', '.join(figures)} cm"


@dataclass(frozen=True)
class Advice:
    shopper: Shopper
    category: str
    garments: list[Row]
    suitable: list[str]
    unsuitable: list[str]
    warning: str | None
    """The warning that applies to every garment. Each garment's own `warning` ends with it."""
    synthetic: bool

    @property
    def title(self) -> str:
        return next(spec.heading for spec in CATEGORY_SPECS if spec.category == self.category)

    def note_on(self, garment: Row) -> str:
        """The part of a garment's warning that does not apply to all the others."""
        return (garment["warning"] or "").removesuffix(self.warning or "").strip()


def advise(
    connection: DuckDBPyConnection,
    shopper: Shopper,
    category: str | None,
    top: int,
    source: str | None = None,
) -> Advice:
    (served,) = ask(connection, HERE / "served.sql", category=category)
    if shopper.body_model and served["body_model"] not in (None, shopper.body_model):
        raise UserError("The warehouse was made with another `body.smpl_file`. Run `dressform run` first.")
    question = shopper.question(served["category"])
    garments = ask(connection, HERE / "recommend.sql", **question, top=top, source=source)
    (reasons,) = ask(connection, HERE / "explain.sql", **question)
    return Advice(shopper, served["category"], garments, **reasons, synthetic=served["synthetic"])
