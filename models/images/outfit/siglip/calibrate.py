"""Builds the file of activation ranges that SigLIP's quantisation needs.

Run `python -m models.images.outfit.siglip.calibrate FOLDER`, where FOLDER holds JPEG photos of garments.
"""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from models.images.decode import decode
from models.images.landmarks import POSE_SIDE
from models.images.outfit.siglip.network import Siglip
from models.images.outfit.siglip.quantised import CALIBRATION
from models.images.weights import SIGLIP

USED = slice(1, None, 9)  # only the channels' relative sizes matter, and twenty photos show those
LEAST_PEAK = 1e-3


class RecordingSiglip(Siglip):
    def __init__(self) -> None:
        super().__init__(SIGLIP.path(None), torch.device("cpu"), quantise=False)
        self.peaks: dict[str, Tensor] = defaultdict(lambda: torch.tensor(LEAST_PEAK))

    def _norm(self, name: str, x: Tensor) -> Tensor:
        x = super()._norm(name, x)
        self.peaks[name] = self.peaks[name].maximum(x.abs().amax((0, 1)).float())
        return x


if __name__ == "__main__":
    siglip = RecordingSiglip()
    siglip.tokens(
        [
            decode(path.read_bytes(), POSE_SIDE).pixels
            for path in sorted(Path(sys.argv[1]).rglob("*.jpg"))[USED]
        ]
    )
    peaks: dict[str, Any] = {name: peak.half().numpy() for name, peak in siglip.peaks.items()}
    np.savez_compressed(CALIBRATION, **peaks)
