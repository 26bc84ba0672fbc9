"""Deduplication of real photos and edited copies of them, beside imagededup's four hashes.

Constants were chosen on the even-numbered photos. The odd-numbered ones are the result.
imagededup runs in an environment of its own, which --peer names.
"""

import argparse
import json
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from assets.runtime.workers import ComputeSettings, Workers
from benchmarks.harness import data_folder, print_rows, timed
from benchmarks.outfit_regions import HALVES, true_masks
from benchmarks.photo_edits import EDITS, edited, jpeg, recoloured
from models.images.decode import MAX_MEGAPIXELS
from models.images.duplicates.groups import find_groups
from models.images.duplicates.index import Index
from models.images.duplicates.signature import sign_photos

Pairs = set[tuple[str, str]]
SETS = ("street-photos", "flat-garments")
ROUNDS = 3
HASHES = ("PHash", "DHash", "WHash", "AHash")
MOST_DISTANCE = 20  # bits of 64: every hash's best threshold lies below this
PEER = """
import json, sys, time, unittest.mock
# Its CNN needs torchvision and a download from pytorch.org, and is not run.
sys.modules["imagededup.methods.cnn"] = sys.modules["imagededup.utils.models"] = unittest.mock.Mock()
import imagededup.methods
method = getattr(imagededup.methods, sys.argv[2])(verbose=False)
started = time.perf_counter()
found = method.find_duplicates(image_dir=sys.argv[1], max_distance_threshold=int(sys.argv[3]), scores=True)
print(json.dumps([found, time.perf_counter() - started], default=int))
"""
DEFAULT_DISTANCE = 10


def collection(photos: Sequence[Path], seed: int) -> Iterator[tuple[str, bytes]]:
    """Files named PHOTO~EDITS: each original, each edit of it alone, two edits at once, and a recolouring."""
    random = np.random.default_rng(seed)
    for path in photos:
        photo, stem = Image.open(path).convert("RGB"), f"{path.parent.name}-{path.stem}"
        yield f"{stem}~original.jpg", path.read_bytes()
        for names in (*([name] for name in EDITS), random.choice(EDITS, 2, replace=False).tolist()):
            yield f"{stem}~{'+'.join(names)}.jpg", edited(photo, names, random)
        if path.parent.name == "photos" and (
            other := recoloured(photo, max(true_masks(path).values(), key=np.sum), random)
        ):
            yield f"{stem}-recoloured~original.jpg", jpeg(other)


def best_copies(files: Sequence[Path], workers: Workers) -> dict[str, str]:
    """Each file's best copy, by the functions that the `images` stage calls."""
    batches = (
        [{"photo": path.read_bytes()} for path in files[at : at + 32]] for at in range(0, len(files), 32)
    )
    rows = chain.from_iterable(workers.map(partial(sign_photos, max_megapixels=MAX_MEGAPIXELS), batches))
    with Index.of(len(files), enumerate(rows)) as index:
        best, _ = find_groups(index, {}, workers.map, lambda *_: lambda _: None)
    return {path.name: files[number].name for path, number in zip(files, best, strict=True)}


def pairs_of(groups: dict[str, str]) -> Pairs:
    members: dict[str, list[str]] = {}
    for name in sorted(groups):
        members.setdefault(groups[name], []).append(name)
    return {pair for names in members.values() for pair in combinations(names, 2)}


def peer_distances(
    python: str, folder: Path, method: str, most: int
) -> tuple[dict[tuple[str, str], int], float]:
    """The Hamming distance of each pair within `most` bits, and the seconds that finding them took."""
    printed = subprocess.run([python, "-c", PEER, folder, method, str(most)], capture_output=True, check=True)
    found, seconds = json.loads(printed.stdout)
    return {
        (name, other): bits for name, others in found.items() for other, bits in others if name < other
    }, seconds


def at_best_threshold(distances: dict[tuple[str, str], int], true: Pairs) -> tuple[int, Pairs]:
    """The threshold with the best F1 on these very files, which favours the peer, and its pairs."""
    within = {
        most: {pair for pair, bits in distances.items() if bits <= most} for most in range(MOST_DISTANCE + 1)
    }
    return max(within.items(), key=lambda item: len(item[1] & true) / (len(item[1]) + len(true)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--only", choices=SETS, help="one kind of photo")
    parser.add_argument("--peer", metavar="PYTHON", help="a Python that has imagededup")
    options = parser.parse_args()
    folders = [data_folder() / name for name in SETS if options.only in (None, name)]
    photos = [path for folder in folders for path in sorted(folder.rglob("*.jpg"))[HALVES[options.half]]]
    with TemporaryDirectory() as name, closing(Workers(ComputeSettings(), "cpu")) as workers:
        for filename, content in collection(photos, len(options.half)):
            Path(name, filename).write_bytes(content)
        files = sorted(Path(name).iterdir())
        best_copies(files[:256], workers)  # neither side is timed importing its libraries
        rounds: dict[str, list[tuple[Pairs, float]]] = {}
        for _ in range(ROUNDS):
            best, seconds = timed(partial(best_copies, files, workers))
            rounds.setdefault("Dressform", []).append((pairs_of(best), seconds))
            if options.peer:
                distances, seconds = peer_distances(options.peer, Path(name), "PHash", DEFAULT_DISTANCE)
                rounds.setdefault("imagededup's PHash, default", []).append((set(distances), seconds))
        true = pairs_of({name: name.partition("~")[0] for name in best})
        for method in HASHES if options.peer else ():
            distances, seconds = peer_distances(options.peer, Path(name), method, MOST_DISTANCE)
            most, found = at_best_threshold(distances, true)
            rounds[f"{method}, best threshold ({most})"] = [(found, seconds)]

    rows = []
    for method, results in rounds.items():
        found, rate = results[0][0], len(files) / statistics.median(seconds for _, seconds in results)
        recolourings = len({name for pair in found for name in pair if "recoloured" in name})
        right = len(found & true)
        rows.append(
            [method, f"{right / len(found):.4f}", f"{right / len(true):.3f}", recolourings, f"{rate:.0f}"]
        )
    print(f"{len(files):,} files, {sum('recoloured' in name for name in best)} of them recoloured\n")
    print_rows(["Method", "Precision", "Recall", "Recolourings merged", "Photos a second"], rows)
    originals = [name for name in best if name.endswith("~original.jpg") and "recoloured" not in name]
    joined = (
        [edit, f"{np.mean([best[name.replace('original', edit)] == best[name] for name in originals]):.3f}"]
        for edit in EDITS
    )
    print_rows(["Edit", "Joins its original"], joined)
    print(f"The original is the copy kept for {np.mean([best[name] == name for name in originals]):.0%}.")


if __name__ == "__main__":
    main()
