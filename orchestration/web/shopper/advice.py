"""What the warehouse's macros say for one body."""

from dataclasses import dataclass, field
from pathlib import Path

from duckdb import DuckDBPyConnection

from warehouse.asking import Row, ask
from warehouse.errors import UserError

HERE = Path(__file__).parent
_TITLES = {"dress": "Dresses", "top": "Tops", "skirt": "Skirts"}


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
    """What holds for every garment. Each has it in its own `warning` too."""
    synthetic: bool

    @property
    def title(self) -> str:
        return _TITLES.get(self.category, self.category.title())

    def note_on(self, garment: Row) -> str:
        """What is said of this garment alone."""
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
