"""Draws a study's questions. The page gets only pictures and ids, so no model's score can bias a judge."""

from pathlib import Path
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection
from scipy.spatial.distance import cdist

from models.recommender.body_types import centres, k_means
from orchestration.web.pages.pictures import Pictures, garment_photos
from warehouse.asking import Row, ask
from warehouse.errors import UserError
from warehouse.home import Home
from warehouse.store.results import digest

HERE = Path(__file__).parent
MANNEQUINS = 15
"""How many mannequins a judge chooses her own shape from, as in the ViBE paper."""
MEASURES = ("height_cm", "bust_cm", "waist_cm", "hips_cm")
PICTURE_SIDE = 360
_STYLES = "FROM styles_for($height_cm, $bust_cm, $waist_cm, $hips_cm) JOIN images USING (image_id)"


def study_of(
    connection: DuckDBPyConnection, home: Home, category: str, count: int, seed: int
) -> dict[str, Any]:
    draw = {"category": category, "count": count, "seed": seed}
    garments = ask(connection, HERE / "garments.sql", **draw)
    bodies = ask(connection, HERE / "bodies.sql", **draw)
    mannequins = _mannequins(connection, seed)
    has_map = bool(ask(connection, "SELECT 1 FROM style_models LIMIT 1"))
    styles = {name: ask(connection, _STYLES, **body) if has_map else [] for name, body in mannequins.items()}
    outfits = {row["image_id"]: row for rows in styles.values() for row in rows}
    if len(garments) < 2 and not outfits:
        raise UserError(f"A study needs two or more styles in the category '{category}', or a style map.")

    pictures = Pictures(home, [row | {"sha256": row["duplicate_group"]} for row in outfits.values()])
    photos = garment_photos(connection, [garment["garment_id"] for garment in garments])
    shown = {body["body_id"]: body for body in bodies} | mannequins
    things: dict[str, Row] = {
        name: {
            "pictures": [pictures.mannequin(body, turn) for turn in (0, 90)],
            "label": _mannequin_label(body),
        }
        for name, body in shown.items()
    }
    for garment in garments:
        picture = (sha256 := photos.get(garment["garment_id"])) and pictures.garment(sha256, PICTURE_SIDE)
        things[garment["garment_id"]] = (
            {"pictures": [picture], "label": garment["label"]} if picture else {"text": garment["text"]}
        )
    for image_id, row in outfits.items():
        picture = pictures.outfit(row["duplicate_group"], row["category"], PICTURE_SIDE)
        credit = ", ".join(filter(None, [row["author"], row["licence"]]))
        things[image_id] = {
            "pictures": [picture] if picture else [],
            "credit": credit,
            "label": f"An outfit photo: {row['category']}",
        }

    questions = _questions([garment["garment_id"] for garment in garments], bodies, count, seed)
    return {
        "id": digest([questions, list(things)]),
        "synthetic": bool(ask(connection, "FROM sources WHERE synthetic")),
        "things": things,
        "mannequins": {name: sorted({row["image_id"] for row in rows}) for name, rows in styles.items()},
        "questions": questions,
    }


def _mannequin_label(body: Row) -> str:
    """What a screen reader says of a mannequin."""
    height, bust, waist, hips = (body[measure] for measure in MEASURES)
    return (
        f"A mannequin, {height:.0f} cm tall, with bust {bust:.0f}, waist {waist:.0f} and hips {hips:.0f} cm"
    )


def _questions(garments: list[str], bodies: list[Row], count: int, seed: int) -> list[Row]:
    random = np.random.default_rng(seed)

    def pairs(among: list[tuple[str, str]], wanted: int) -> list[list[str]]:
        return [sorted(among[at]) for at in random.permutation(len(among))[:wanted]]

    ids = [body["body_id"] for body in bodies]
    of_garments = [(one, other) for at, one in enumerate(garments) for other in garments[:at]]
    by_likeness: dict[bool, list[tuple[str, str]]] = {True: [], False: []}
    for at, one in enumerate(bodies):
        for other in bodies[:at]:
            by_likeness[one["body_type"] == other["body_type"]].append((one["body_id"], other["body_id"]))
    alike = pairs(by_likeness[True], count // 2)
    similarity = sorted(alike + pairs(by_likeness[False], count - len(alike)))
    compared = pairs(of_garments, count if ids else 0)
    return [
        *({"form": "body_similarity", "bodies": pair} for pair in similarity),
        *({"form": "versatility", "garments": [garment]} for garment in garments[:count]),
        *(
            {"form": "garment_pair", "bodies": [ids[at % len(ids)]], "garments": pair}
            for at, pair in enumerate(compared)
        ),
        *({"form": "self_evaluation", "garments": pair} for pair in pairs(of_garments, count)),
    ]


def _mannequins(connection: DuckDBPyConnection, seed: int) -> dict[str, Row]:
    """Synthetic bodies that span the population, keyed by their measurements, from the smallest up."""
    population = ask(
        connection, f"SELECT {', '.join(MEASURES)} FROM population ORDER BY population_id LIMIT 5000"
    )
    if not population:
        return {}
    cm = np.array([list(body.values()) for body in population])
    # Cluster on proportions as well as size. Otherwise the result is one shape in fifteen sizes.
    points = np.c_[cm[:, 0] / 2, cm[:, 1:].mean(1), 2 * (cm[:, [1, 3]] - cm[:, [2]])]
    nearest = cdist(centres(points, k_means(points, MANNEQUINS, 4, seed)), points).argmin(1)
    chosen = sorted(cm[nearest].round().astype(int).tolist(), key=lambda body: sum(body[1:]))
    return {"/".join(map(str, body)): dict(zip(MEASURES, body, strict=True)) for body in chosen}
