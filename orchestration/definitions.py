"""What Dagster loads: the pipeline of the home that DRESSFORM_HOME names, else of the working directory."""

import os

import dagster as dg

from orchestration.demo_home import DEMO_HOME
from orchestration.pipeline import dressform_definitions
from warehouse.home import HOME_VARIABLE, Home


@dg.definitions
def defs() -> dg.Definitions:
    home = Home.find()
    if not (HOME_VARIABLE in os.environ or home.settings_file.exists()) and (home.root / DEMO_HOME).is_dir():
        home = Home.find(DEMO_HOME)
    pipeline = dressform_definitions(home.root, os.environ.get("DRESSFORM_KEY_PREFIX"))
    # The UI's Materialize buttons use the code location's executor, and not that of a job.
    return dg.Definitions.merge(pipeline, dg.Definitions(executor=dg.in_process_executor))
