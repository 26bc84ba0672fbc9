"""Bodies from clothed street photos, whose true girths are unknown: what a mirror and a coat do to them.

Constants were chosen on the even-numbered photos. Everybody is taken to be 170 cm tall.
"""

import argparse
from collections import Counter
from contextlib import closing
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from assets.runtime.workers import Batch, ComputeSettings, Workers
from benchmarks.body_silhouettes import GIRTHS, figures
from benchmarks.harness import data_folder, print_rows
from benchmarks.outfit_regions import HALVES, shows
from models.body.estimate import estimate_body
from models.body.settings import BodySettings

HEIGHT_CM = 170.0


def estimates(method: str, photos: Batch) -> Batch:
    found = []
    for row in photos:
        ImageOps.mirror(Image.open(row["path"])).save(mirrored := BytesIO(), "BMP")
        both = [
            estimate_body(content, {"height": HEIGHT_CM}, BodySettings(method=method))
            for content in (Path(row["path"]).read_bytes(), mirrored.getvalue())
        ]
        girths = [[body.measurements.get(girth, np.nan) for girth in GIRTHS] for body in both]
        found.append({"status": both[0].status, "girths": girths})
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=HALVES, help="by default, all the photos")
    parser.add_argument("--methods", nargs="+", default=["joint", "paper"])
    options = parser.parse_args()
    photos = sorted((data_folder() / "street-photos" / "photos").iterdir())[
        HALVES.get(options.half, slice(None))
    ]
    coats = np.array([shows(photo, ["coat"]).any() for photo in photos])
    rows = []
    with closing(Workers(ComputeSettings(), "cpu")) as workers:
        for method in options.methods:
            batches = ([{"path": photo}] for photo in photos)
            found = list(chain.from_iterable(workers.map(partial(estimates, method), batches)))
            plain, mirrored = np.array([each["girths"] for each in found]).transpose(1, 0, 2)
            statuses = ", ".join(f"{n} {status}" for status, n in Counter(f["status"] for f in found).items())
            larger = np.nanmean(plain[coats], 0) - np.nanmean(plain[~coats], 0)
            moved = np.nanmean(np.abs(plain - mirrored), 0)
            rows.append(
                [method, statuses, *(figures(cm, ".1f") for cm in (np.nanmean(plain, 0), moved, larger))]
            )
    print(f"{coats.sum()} of {len(photos)} wear a coat. Girths are bust / waist / hips, in cm.\n")
    print_rows(["Method", "Photos", "Mean", "Moved by a mirror", "Coat wearers larger by"], rows)


if __name__ == "__main__":
    main()
