"""The papers' judging forms, as one static page whose answers come back as a file for `judgements`."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from orchestration.web.pages import render
from orchestration.web.study.questions import study_of
from warehouse.home import Home


def study_page(connection: DuckDBPyConnection, home: Home, category: str, questions: int, seed: int) -> str:
    return render_study(study_of(connection, home, category, questions, seed))


def render_study(study: dict[str, Any]) -> str:
    """The page for questions that `study_of` has drawn."""
    script = Path(__file__).with_name("study.js").read_text(encoding="utf-8")
    return render(
        __name__,
        study=study,
        script=script,
        script_hash=f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}",
    )
