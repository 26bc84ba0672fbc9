"""Every evaluation of what the methods learn from wears and judgements."""

from collections.abc import Callable, Sequence

from models.device import torch_device
from models.recommender.catalogue import Catalogue
from models.recommender.evaluation.judged import Form, evaluate_judged
from models.recommender.evaluation.scenarios import Metric, evaluate
from models.recommender.methods import Methods
from models.recommender.settings import EvaluationSettings, TrainingSettings


def evaluate_on_wears(
    catalogue: Catalogue,
    forms: Sequence[Form],
    type_names: Sequence[str],
    training: TrainingSettings,
    settings: EvaluationSettings,
    device: str,
    progress: Callable[[int], Callable[[int], None]],
) -> list[Metric]:
    """The paper's scenarios, then any judged pairs. `progress(total)` returns a progress counter."""
    methods = Methods.of(catalogue, training, torch_device(device))
    rows = evaluate(methods, settings, type_names, progress(methods.count(settings.ablations)))
    return rows + (evaluate_judged(methods, forms, settings.runs) if forms else [])
