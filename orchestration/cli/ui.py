"""`dressform ui`."""

import os
import subprocess
import sys
from pathlib import Path

import click

from orchestration.cli.options import home_option
from warehouse.home import HOME_VARIABLE, Home


@click.command()
@home_option
@click.option("--port", type=click.IntRange(1, 65535), default=3000, show_default=True)
def command(home: Home, port: int) -> None:
    """Serve the Dagster UI on loopback, and run the schedules."""
    from assets.settings import load_settings

    settings = load_settings(home)
    from orchestration.instance import dagster_home
    from orchestration.pipeline import build_definitions
    from orchestration.reloading import LOCATION

    build_definitions(home, settings)  # A bad schedule is reported here, before the UI starts.
    folder = dagster_home(home)
    workspace = folder / "workspace.yaml"
    workspace.write_text(
        f"load_from: [python_module: {{module_name: orchestration.definitions, location_name: {LOCATION}}}]\n"
    )
    # Dagster imports from its working directory first, and a home may have a folder named like a package.
    os.chdir(folder)
    os.environ.update({HOME_VARIABLE: str(home.root), "DAGSTER_HOME": str(folder)})
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    arguments = ["dev", "--workspace", str(workspace), "--host", "127.0.0.1", "--port", str(port)]
    click.echo(f"The Dagster UI for {home.root} is starting at http://127.0.0.1:{port}")
    subprocess.Popen([sys.executable, "-m", "orchestration.reloading", str(port)])
    os.execv(sys.executable, [sys.executable, "-m", "dagster", *arguments])
