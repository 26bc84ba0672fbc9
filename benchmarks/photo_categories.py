"""How often a product's category is told correctly from one photo.

Run `python -m benchmarks.photo_categories`, with DRESSFORM_TEST_DATA naming the folder of data sets.
"""

import json
import os
from pathlib import Path

import numpy as np
from PIL import Image

from models.images.decode import decode
from models.images.outfit.siglip import load_siglip
from models.images.products.category import categories_shown

FLAT = {
    "dress": "dress",
    "longsleeve": "top",
    "shirt": "top",
    "outwear": "outerwear",
    "pants": "pants",
    "skirt": "skirt",
}
ONE_PIECE = {"dress": "dress", "romper": "jumpsuit"}
SIDE = 448  # pixels, as in a run


def main() -> None:
    data = Path(os.environ["DRESSFORM_TEST_DATA"])
    flat = {path: FLAT[path.parent.name] for path in sorted((data / "flat-garments").glob("*/*.jpg"))}
    print("| Photos | Count | Right | Wrong | No answer |\n| --- | --- | --- | --- | --- |")
    _report("A garment alone", dict(flat))
    _report("A whole outfit in the street", _street(data / "street-photos"))


def _street(folder: Path) -> dict[Path, str | None]:
    """Each photo's one-piece garment. For separates, any answer would be a guess, so it counts as wrong."""
    labels = json.loads((folder / "labels.json").read_text())
    worn: dict[Path, str | None] = {}
    for mask in sorted((folder / "masks").iterdir()):
        names = (labels[index] for index in np.unique(np.asarray(Image.open(mask))))
        photo = next((folder / "photos").glob(f"{mask.stem}.*"))
        worn[photo] = next((ONE_PIECE[name] for name in names if name in ONE_PIECE), None)
    return worn


def _report(title: str, truth: dict[Path, str | None]) -> None:
    siglip = load_siglip(None, "cpu")
    answers = [categories_shown([decode(path.read_bytes(), SIDE).pixels], siglip)[0] for path in truth]
    right = sum(
        bool(answer) and answer == known for answer, known in zip(answers, truth.values(), strict=True)
    )
    unanswered = answers.count(None)
    print(f"| {title} | {len(truth)} | {right} | {len(truth) - right - unanswered} | {unanswered} |")


if __name__ == "__main__":
    main()
