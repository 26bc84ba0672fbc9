"""Summarises a run's event log for the terminal and the webhook."""

from dataclasses import dataclass, field

import dagster as dg

from orchestration.publishing import PUBLISHING_OP

_INTERRUPTS = (dg.DagsterExecutionInterruptedError.__name__, KeyboardInterrupt.__name__)


@dataclass
class Outcome:
    errors: list[str] = field(default_factory=list)
    """Failed steps and refused sources. A step that somebody cancelled is no error."""
    warnings: list[str] = field(default_factory=list)
    """Failed checks that stopped nothing, such as that of a stage with too little input."""
    published: bool = False


def outcome_of(instance: dg.DagsterInstance, run_id: str, since: float = 0.0) -> Outcome:
    """`since` is a Unix time, and earlier events are left out."""
    kinds = dg.DagsterEventType
    wanted = {
        kinds.STEP_FAILURE,
        kinds.RESOURCE_INIT_FAILURE,
        kinds.ASSET_CHECK_EVALUATION,
        kinds.STEP_SUCCESS,
    }
    outcome, failed_sources = Outcome(), set()
    for entry in instance.all_logs(run_id, of_type=wanted):
        event = entry.get_dagster_event()
        if entry.timestamp < since:
            continue
        if event.is_step_success:
            outcome.published |= str(event.step_key).endswith(PUBLISHING_OP)
        elif event.event_type == kinds.ASSET_CHECK_EVALUATION:
            check = event.asset_check_evaluation_data
            if not check.passed:
                found = outcome.errors if check.severity == dg.AssetCheckSeverity.ERROR else outcome.warnings
                found.append(f"{check.asset_key.to_user_string()}: {check.description or check.check_name}")
                if check.check_name == "accepted":
                    failed_sources.add(event.step_key)  # The step then fails with the same message.
        elif event.step_key not in failed_sources and (failure := _failure(event)):
            outcome.errors.append(failure)
    return outcome


def _failure(event: dg.DagsterEvent) -> str | None:
    error = event.step_failure_data.error if event.is_step_failure else event.engine_event_data.error
    assert error is not None
    while error.cause and error.cls_name not in ("Failure", *_INTERRUPTS):
        error = error.cause
    if error.cls_name in _INTERRUPTS:
        return None
    # A Failure already says what to do. Anything else is a bug, so its traceback is shown.
    text = error.message.partition(": ")[2] if error.cls_name == "Failure" else error.to_string()
    step = str(event.step_key).partition(".")[0]
    return f"{step}: {text.strip()}" if event.is_step_failure else text.strip()
