"""Bodies from clothed street photos, whose true girths are unknown: what a mirror and a coat do to them.

Constants were chosen on the even-numbered photos. Everybody is taken to be 170 cm tall.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageOps

from assets.runtime.workers import Batch, ComputeSettings, Workers
from benchmarks.body_silhouettes import GIRTHS, figures
from benchmarks.harness import data_folder, print_rows
from benchmarks.outfit_regions import HALVES, shows
from models.arrays import Floats
from models.body.estimate import estimate_body
from models.body.fit.meshes import Picture, fit_meshes
from models.body.model import load_model
from models.body.settings import BodySettings
from models.body.women import draw_women
from models.images.decode import decode
from models.images.landmarks import POSE_SIDE
from models.images.pose import pose_finder
from orchestration.demo.celebrities import draw_celebrities
from orchestration.demo.pictures.posing import posed, shapes
from orchestration.demo.pictures.studio import jpeg, person_picture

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


def bodies_on_hangers(files: Sequence[Path]) -> list[bool]:
    """Whether each garment gets a body: as it is, in a mirror, cropped all round, and cropped at the top."""
    fitted = []
    for file in files:
        pixels = decode(file.read_bytes(), POSE_SIDE).pixels
        down, across = (side // 7 for side in pixels.shape[:2])
        versions = [pixels, pixels[:, ::-1], pixels[down:-down, across:-across], pixels[down:, ::-1]]
        meshes = fit_meshes(load_model(), [Picture(pose) for pose in pose_finder(None, "auto")(versions)])
        fitted += [mesh is not None and mesh.status == "ok" for mesh in meshes]
    return fitted


def rendered_errors(count: int = 60) -> tuple[Floats, Floats]:
    """Errors and stated standard deviations (women, 3) in cm, for synthetic women in the demo's outfits."""
    women, errors, sds = draw_women(count, np.random.default_rng(2)), [], []
    drawn = draw_celebrities(count, 0, map(str, range(count + 1)), Random(0))
    for at, celebrity in enumerate(each for each in drawn if each.outfits):
        true = {name: round(women[name][at]) for name in ("height", *GIRTHS)}
        person, random = replace(celebrity.person, **true), Random(at)
        (figure,) = posed(shapes([person.measurements]), [random])
        photo = jpeg(person_picture(figure, person, random.choice(celebrity.outfits).pieces, False, random))
        if (body := estimate_body(photo, {"height": true["height"]}, BodySettings())).status == "ok":
            errors.append(np.subtract(body.girths, [true[name] for name in GIRTHS]))
            sds.append(body.girth_sd)
    return np.array(errors), np.array(sds)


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
    errors, sds = np.abs(rendered_errors())
    print(f"{len(errors)} synthetic women: mean error {figures(errors.mean(0), '.1f')} cm,")
    print(f"with {figures((errors <= sds).mean(0), '.0%')} within one standard deviation.")
    hangers = bodies_on_hangers(sorted((data_folder() / "flat-garments").rglob("*.jpg")))
    print(f"{sum(hangers)} of {len(hangers)} photos of a garment alone get a body.")


if __name__ == "__main__":
    main()
