"""What Dagster loads: the pipeline of the home that DRESSFORM_HOME names, else of the working directory."""

import os

import dagster as dg

from assets.settings import settings_or_defaults
from orchestration.demo_home import DEMO_HOME
from orchestration.pipeline import build_definitions
from warehouse.home import HOME_VARIABLE, Home


@dg.definitions
def defs() -> dg.Definitions:
    home = Home.find()
    if not (HOME_VARIABLE in os.environ or home.settings_file.exists()) and (home.root / DEMO_HOME).is_dir():
        home = Home.find(DEMO_HOME)
    # With no settings file the graph still loads, and a run says how to write one.
    return build_definitions(home, settings_or_defaults(home))
