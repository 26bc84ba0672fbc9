"""Posts the errors of a failed run to the home's webhook."""

import json
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from http.client import HTTPException
from urllib.request import Request, urlopen

from assets.runtime.run import LOG
from assets.settings import Settings, read_settings_file
from warehouse.errors import UserError
from warehouse.home import Home

TIMEOUT_S = 10


def notify(home: Home, run_id: str | None, errors: Sequence[str], settings: Settings | None = None) -> None:
    """Post `errors`, if there are any. A run that failed on its settings has none to pass."""
    if not (errors and (webhook := (settings or _webhook_setting(home)).webhook)):
        return
    name = f"Dressform run {run_id}" if run_id else "A Dressform run"
    lines = "\n".join([f"{name} in {home.root} failed:", *errors])
    # Chat services show `text`, and read these three as markup. An error may quote crawled text.
    text = lines.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    body = json.dumps({"text": text, "run_id": run_id, "home": str(home.root), "errors": errors})
    request = Request(str(webhook), body.encode(), {"Content-Type": "application/json"})
    try:
        urlopen(request, timeout=TIMEOUT_S).close()
    except (OSError, HTTPException) as error:
        LOG.warning("The webhook could not be called: %s", error)


def _webhook_setting(home: Home) -> Settings:
    """Read the `webhook` line by itself, since the rest of the file may not even be TOML."""
    with suppress(UserError):
        for line in read_settings_file(home).splitlines():
            with suppress(ValueError, KeyError):
                return Settings(webhook=tomllib.loads(line)["webhook"])
    return Settings()
