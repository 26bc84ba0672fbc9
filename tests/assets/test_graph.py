import dagster as dg
import pytest

from assets.settings import load_settings
from orchestration.pipeline import build_definitions
from tests.homes import FILES
from warehouse.registry import registry


@pytest.fixture(scope="module")
def definitions(make_home):
    home = make_home(FILES)
    return build_definitions(home, load_settings(home))


def test_a_reference_never_leads_to_a_table_that_is_made_later(definitions):
    graph = definitions.resolve_asset_graph()
    for table in registry().values():
        later = dg.AssetSelection.assets(table.name).downstream(include_self=False).resolve(graph)
        targets = {column.references.partition(".")[0] for column in table.columns if column.references}
        assert not later & set(map(dg.AssetKey, targets)), table.name


def test_there_are_jobs_for_everything_for_one_source_and_for_retraining(definitions):
    def steps(job):
        return {node.name for node in definitions.resolve_job_def(job).nodes}

    assert {"source_ours", "poses", "training", "publish"} <= steps("refresh_ours") == steps("everything")
    assert steps("retrain") & {"source_ours", "poses", "training", "publish"} == {"training", "publish"}


def test_the_ui_gets_columns_and_counts_but_no_preview_name_or_measurement_of_a_person(demo_home, demo_site):
    with dg.DagsterInstance.from_config(str(demo_home.store / "dagster")) as instance:
        for table in registry().values():
            shown = instance.get_latest_materialization_event(dg.AssetKey(table.name)).asset_materialization
            filled = shown.metadata["dagster/row_count"].value > 0
            assert ("preview" in shown.metadata) == (filled and not table.personal), table.name
        logs = "".join(str(entry) for run in instance.get_runs() for entry in instance.all_logs(run.run_id))
    people = [*demo_site.models, *(star.person for star in demo_site.celebrities)]
    assert [person.name for person in people if person.name in logs or person.slug in logs] == []
