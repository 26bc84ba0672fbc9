"""ViBE's ten runs on the release's dresses, beside a plain loop over sampled triplets.

The plain loop has the same network, losses and optimiser, and trains one run after another on batches of
triplets. Its steps are doubled until its mean AUC is within 0.01 of ViBE's, and only that last try is timed.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pairwise_distance

from assets.recommender.inputs import Inputs
from benchmarks.harness import print_rows, timed
from benchmarks.release import release_home
from models.arrays import Bools
from models.recommender.catalogue import Catalogue, Split
from models.recommender.evaluation.scenarios import HeldOut
from models.recommender.evaluation.splits import random_split
from models.recommender.network import MEASURES, Vectors
from models.recommender.settings import TrainingSettings
from models.recommender.stacked import paper_body_map
from models.recommender.vibe.embedding import DECAY, DECAY_AT, DIMENSIONS, WIDTHS, train_vibe

RUNS, BATCH = 10, 128
STEPS = (135, 270, 540, 1080, 2160, 4320)
SAME_AUC = 0.01


class PlainTower(nn.Module):
    def __init__(self, inputs: dict[str, int]) -> None:
        super().__init__()
        self.widths = list(inputs.values())
        self.branches = nn.ModuleList(
            nn.Sequential(nn.Linear(n, WIDTHS[kind][0]), nn.ReLU(), nn.Linear(*WIDTHS[kind]), nn.ReLU())
            for kind, n in inputs.items()
        )
        self.last = nn.Linear(sum(WIDTHS[kind][1] for kind in inputs), DIMENSIONS)

    def forward(self, rows: Tensor) -> Tensor:
        parts = zip(self.branches, rows.split(self.widths, 1), strict=True)
        return normalize(self.last(torch.cat([branch(part) for branch, part in parts], 1)))


def plain_run(catalogue: Catalogue, split: Split, settings: TrainingSettings, steps: int) -> Vectors:
    weights, bias = paper_body_map(catalogue)
    bodies = torch.tensor(catalogue.bodies @ weights.T + bias, dtype=torch.float32)
    garments, labels = torch.tensor(catalogue.garments.words), catalogue.labels_in(split)
    body_tower = PlainTower({"measurements": MEASURES, "shape": bodies.shape[1] - MEASURES})
    garment_tower = PlainTower({"attributes": garments.shape[1]})
    parameters = [*body_tower.parameters(), *garment_tower.parameters()]
    optimizer = torch.optim.Adam(parameters, settings.learning_rate, weight_decay=settings.weight_decay)
    schedule = torch.optim.lr_scheduler.MultiStepLR(optimizer, [round(at * steps) for at in DECAY_AT], DECAY)

    random, people = np.random.default_rng(0), np.flatnonzero(split.bodies)
    anchors = random.choice(people, (steps, BATCH))
    same_type = np.arange(len(labels.suits))[:, None] == catalogue.types

    def drawn(allowed: Bools) -> Tensor:
        chosen = np.zeros_like(anchors)
        for kind, own in enumerate(allowed):
            where = catalogue.types[anchors] == kind
            chosen[where] = random.choice(np.flatnonzero(own), where.sum())
        return torch.tensor(chosen)

    suited, unsuited = drawn(labels.suits), drawn(labels.known & ~labels.suits)
    alike, unlike = drawn(same_type & split.bodies), drawn(~same_type & split.bodies)

    def cost(anchor: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
        pull = (pairwise_distance(anchor, positive) - settings.positive_margin).relu()
        return (pull + (settings.negative_margin - pairwise_distance(anchor, negative)).relu()).mean()

    for step in range(steps):
        anchor = body_tower(bodies[anchors[step]])
        loss = cost(anchor, garment_tower(garments[suited[step]]), garment_tower(garments[unsuited[step]]))
        loss += cost(anchor, body_tower(bodies[alike[step]]), body_tower(bodies[unlike[step]]))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return Vectors(body_tower(bodies).numpy(force=True), garment_tower(garments).numpy(force=True))


def main() -> None:
    with TemporaryDirectory() as folder:
        home = release_home(Path(folder), "*body_types,*verdicts")
        catalogue = Inputs.stored(home.results).category("dress").catalogue
    settings, device = TrainingSettings(), torch.device("cpu")
    splits = [random_split(catalogue, "style", 0, run) for run in range(RUNS)]

    def auc(models: Sequence[Vectors]) -> float:
        return float(
            np.mean([HeldOut.of(catalogue, s).auc(model) for s, model in zip(splits, models, strict=True)])
        )

    def plain_runs(steps: int) -> list[Vectors]:
        return [plain_run(catalogue, split, settings, steps) for split in splits]

    torch.manual_seed(0)
    train_vibe(catalogue, splits, settings.model_copy(update={"epochs": 2}), device)
    models, ours = timed(lambda: train_vibe(catalogue, splits, settings, device))
    rows = [["Pair matrices, all runs at once", f"{auc(models):.3f}", f"{ours:.2f}", ""]]
    for steps in STEPS:
        plain, theirs = timed(partial(plain_runs, steps))
        rows.append(
            [
                f"Sampled triplets, {steps:,} steps",
                f"{auc(plain):.3f}",
                f"{theirs:.2f}",
                f"{theirs / ours:.1f}",
            ]
        )
        if auc(plain) >= auc(models) - SAME_AUC:
            break
    print_rows(["Training", "Per-body AUC", "Seconds for ten runs", "Slowdown"], rows)


if __name__ == "__main__":
    main()
