"""Summarises a run's event log for the terminal and the webhook."""

import json
from dataclasses import dataclass, field
from urllib.request import Request, urlopen

import dagster as dg

from assets.runtime.run import LOG, Run

WEBHOOK_TIMEOUT_S = 10


@dataclass
class Outcome:
    errors: list[str] = field(default_factory=list)
    """Failed steps and refused sources."""
    warnings: list[str] = field(default_factory=list)
    """Failed checks that stopped nothing."""
    needs: list[str] = field(default_factory=list)
    """The missing input of each stage that had too little."""
    published: bool = False


def outcome_of(instance: dg.DagsterInstance, run_id: str) -> Outcome:
    kinds = dg.DagsterEventType
    failures = {kinds.STEP_FAILURE, kinds.RESOURCE_INIT_FAILURE}
    outcome = Outcome()
    for entry in instance.all_logs(
        run_id, of_type={*failures, kinds.ASSET_CHECK_EVALUATION, kinds.STEP_SUCCESS}
    ):
        event = entry.get_dagster_event()
        if event.is_step_success:
            outcome.published |= event.step_key == "publish"
        elif event.event_type == kinds.ASSET_CHECK_EVALUATION:
            check = event.asset_check_evaluation_data
            if not check.passed:
                found = outcome.errors if check.severity == dg.AssetCheckSeverity.ERROR else outcome.warnings
                found = outcome.needs if check.check_name == "enough_input" else found
                found.append(f"{check.asset_key.to_user_string()}: {check.description or check.check_name}")
        else:
            outcome.errors.append(_failure(event))
    return outcome


def _failure(event: dg.DagsterEvent) -> str:
    error = event.step_failure_data.error if event.is_step_failure else event.engine_event_data.error
    assert error is not None
    while error.cause and error.cls_name != "Failure":
        error = error.cause
    # A Failure already says what to do. Anything else is a bug, so its traceback is shown.
    text = error.message.partition(": ")[2] if error.cls_name == "Failure" else error.to_string()
    return f"{event.step_key}: {text.strip()}" if event.is_step_failure else text.strip()


def notify(run: Run, run_id: str, errors: list[str]) -> None:
    """Post a run's errors to the webhook. `text` is the field that chat services show."""
    if not (errors and run.settings.webhook):
        return
    lines = "\n".join([f"Dressform run {run_id} in {run.home.root} failed:", *errors])
    # Chat services read these three as markup, and an error may quote crawled text.
    text = lines.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    body = json.dumps({"text": text, "run_id": run_id, "home": str(run.home.root), "errors": errors})
    request = Request(str(run.settings.webhook), body.encode(), {"Content-Type": "application/json"})
    try:
        urlopen(request, timeout=WEBHOOK_TIMEOUT_S).close()
    except OSError as error:
        LOG.warning("The webhook could not be called: %s", error)
