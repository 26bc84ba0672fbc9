"""A shop's size scale: what its wears and purchases say about all of its garments at once.

It corrects the edges of every size by a shift, by wider or narrower sizes, and by how far the shop's garment
charts can be trusted. It also adds a fourth edge, on her build, which is a weighted mean of her girths plus a
term in her height. People choose a size mostly by their build, and put up with some slack in any one girth.
With no evidence there is no slack, the build never decides, and the tightest girth alone does.
"""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from models.arrays import Floats, Ints, sample_indices
from models.sizing.likelihood import Rows, Taken, log_chance, margins, minimise
from models.sizing.standards import girth_positions

KNOTS = np.arange(-9.0, 64.0, 2.0)
"""Positions on the standard chart, one size apart. The distance between each pair can be changed."""
ANCHOR = 10
"""The index of the knot that stays in place when sizes are widened: the edge between UK 10 and 12."""
MAX_ROWS = 40_000
"""The scale has a few dozen unknowns, so a sample of this many wears and purchases settles them."""
SAME_PERSON_CORRELATION = 0.15
"""Assumed between one person's errors, so that however many sizes she took, she counts as under 7 people."""
PEOPLE_TO_RESHAPE = 15
"""Everything but the shift is held to half its prior's width at this many people, and to nothing at two."""
PEOPLE_TO_ADD_HIPS = 30
"""From this many people on, hips may count in the build for tops and coats, which often hang over them."""

SHOP_SD_CM = 4.5
"""Shops differ from any standard by about a size."""
PRIOR_SD = {
    "shop": SHOP_SD_CM,
    "kind": 2.0,  # cm: the shift of one kind of label, such as letters against numbers
    "category": 1.0,  # cm: the shift of one category
    "grading": 2.0,  # cm added to the width of every size
    "width": 1.4,  # cm added to the width of one size of one kind of label
    "trust": 0.4,  # the share of a garment chart's deviation that counts, where it is tight and where loose
    "slack": 4.0,  # cm by which any girth may exceed its edge
    "girth_slack": 1.5,  # cm: the same for one girth of one category
    "logit": 0.8,  # the log of a girth's weight in the build
    "category_logit": 0.3,
    "per_height": 0.07,  # cm of build for each cm of height
    "log_noise": 0.3,
    "log_doubt": 0.3,
    "noise_growth": 0.02,
}
"""The prior standard deviation of each unknown. Each has a prior mean of zero."""
MAX_NARROWING_CM = 2.5  # less than the narrowest standard size, so that the sizes stay in order
MAX_SLACK_CM = 9.0
BEYOND_EVIDENCE_CM = 1.5  # about the error of a tape measure
USUAL_HEIGHT_CM = 168.0  # the height at which height adds nothing
NOISE_CM = 2.5  # the prior standard deviation of the size that a woman of UK 12 needs
NOISE_GROWTH = 0.03  # the rise in its log for each position: larger women's sizes are less predictable


class Scale:
    """`firmness` divides the priors' standard deviations, for ranges that are well known beforehand."""

    def __init__(self, rows: Rows, taken: Taken, firmness: float) -> None:
        self.rows, self.taken = rows, taken
        self.people = len(np.unique(taken.person[taken.is_measured & taken.is_fit]))
        self.freedom = self.people**2 / (self.people**2 + PEOPLE_TO_RESHAPE**2)
        self._sd = {
            name: sd / firmness * (1 if name in ("shop", "kind") else self.freedom)
            for name, sd in PRIOR_SD.items()
        }
        kinds, categories = rows.kind.max() + 1, rows.category.max() + 1
        shapes = {
            "kind": (kinds,),
            "width": (kinds, len(KNOTS) - 1),
            "category": (categories,),
            "trust": (2,),
        }
        shapes |= {"girth_slack": (categories, 3), "logit": (3,), "category_logit": (categories, 3)}
        # The unknowns are held in units of their priors. Without slack, the build would have no gradient.
        self._unknowns = {name: torch.zeros(shapes.get(name, ()), dtype=torch.float64) for name in PRIOR_SD}
        self._unknowns["slack"] += 1

    def __getitem__(self, name: str) -> Tensor:
        return self._sd[name] * self._unknowns[name]

    def variances(self, girths: Floats) -> tuple[Tensor, Tensor]:
        """The variance in cm^2 of the size of women whose `girths` (women, 3) are known exactly.

        Also the share of the variance of estimated girths that adds to it.
        """
        position = torch.tensor(girth_positions(girths).mean(1)).clamp(4, 26)
        growth = _bounded_exp((NOISE_GROWTH + self["noise_growth"]) * (position - 12))
        return (NOISE_CM * _bounded_exp(self["log_noise"]) * growth) ** 2, _bounded_exp(self["log_doubt"])

    def ranges(self, chosen: Ints | slice = slice(None)) -> tuple[Tensor, Tensor]:
        """The edges (rows, 2, 4) of bust, waist, hips and build, and the build's weights (rows, 4)."""
        rows, category = self.rows, self.rows.category[chosen]
        # The sinh gives the prior heavy tails: most sizes follow the grading, but a sample size is far wider.
        odd_width = self._sd["width"] * self._unknowns["width"].clamp(-4, 4).sinh()
        widening = (self["grading"] + odd_width).clamp(min=-MAX_NARROWING_CM)
        at_knots = pad(widening.cumsum(1), (1, 0))
        at_knots = at_knots - at_knots[:, [ANCHOR]] + self["kind"][:, None] + self["shop"]
        knot = np.interp(rows.position[chosen], KNOTS, np.arange(len(KNOTS)))
        kind, below = rows.kind[chosen, None], knot.astype(int).clip(max=len(KNOTS) - 2)
        shift = at_knots[kind, below].lerp(at_knots[kind, below + 1], torch.tensor(knot - below))

        girths = self._trusted(chosen) + (shift + self["category"][category, None])[..., None]

        is_weighed = rows.decides[chosen].copy()
        is_weighed[:, 2] |= (self.people >= PEOPLE_TO_ADD_HIPS) & (rows.base[chosen, 0, 2] > 0)
        logits = (self["logit"] + self["category_logit"])[category]
        weights = logits.masked_fill(torch.tensor(~is_weighed), -torch.inf).softmax(1)
        build = (girths * weights[:, None]).sum(2) + self["per_height"] * USUAL_HEIGHT_CM
        slack = (self["slack"] + self["girth_slack"]).clamp(0, MAX_SLACK_CM)
        edges = torch.cat([girths + slack[category, None], build[..., None]], 2)
        return edges, torch.cat([weights, self["per_height"].expand(len(weights), 1)], 1)

    def limits(self) -> Floats:
        """(rows, 2, 3): the most that each girth's edges may be, so that slack is not extrapolated.

        A size holds no more than a little over its shifted chart, or the largest girth seen to fit it.
        """
        rows, taken = self.rows, self.taken
        fits = np.flatnonzero(taken.is_fit & taken.is_measured)
        fits = fits[np.argsort(rows.position[taken.row[fits], 1], kind="stable")]
        largest = np.maximum.accumulate(np.vstack([np.zeros(3), taken.body[fits, :3]]))
        seen = largest[np.searchsorted(rows.position[taken.row[fits], 1], rows.position, "right")]
        with torch.no_grad():
            shift = self["shop"] + self["kind"][rows.kind] + self["category"][rows.category]
            charted = (self._trusted(slice(None)) + shift[:, None, None]).numpy()
        return np.maximum(charted, seen) + BEYOND_EVIDENCE_CM

    def _trusted(self, chosen: Ints | slice) -> Tensor:
        """The girths' edges (rows, 2, 3), with the share of the garment charts' deviation that counts."""
        tight, loose = (1 + self["trust"]).clamp(0, 1)
        deviation = torch.tensor(self.rows.deviation[chosen])
        return torch.tensor(self.rows.base[chosen]) + deviation * torch.where(deviation < 0, tight, loose)

    def fit(self, shift: Floats) -> None:
        """Maximise the posterior. `shift` (rows,) is added to the edges, and is not fitted here."""
        taken = self.taken
        used = sample_indices(taken.is_measured & (taken.is_fit | taken.is_misfit), MAX_ROWS)
        chosen, row = np.unique(taken.row[used], return_inverse=True)
        others = np.bincount(taken.person[used])[taken.person[used]] - 1
        weight = torch.tensor(1 / (1 + SAME_PERSON_CORRELATION * others))
        body, edge, variance = (torch.tensor(part[used]) for part in (taken.body, taken.edge, taken.variance))
        moved, decides = torch.tensor(shift[chosen, None, None]), torch.tensor(self.rows.decides[chosen][row])

        def loss() -> Tensor:
            (edges, weights), (known, doubt) = self.ranges(chosen), self.variances(taken.body[used, :3])
            room = margins((edges + moved)[row], weights[row], decides, body, edge)
            prior = sum(value.square().sum() for value in self._unknowns.values()) / 2
            return prior - weight @ log_chance(room, edge >= 0, (known + doubt * variance).sqrt())

        minimise(loss, self._unknowns.values())


def _bounded_exp(log: Tensor) -> Tensor:
    """exp(log) for a small `log`. It levels off at 1/3 and at 3, so that no step of a fit overflows."""
    return (math.log(3) * (log / math.log(3)).tanh()).exp()
