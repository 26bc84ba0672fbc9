import dagster as dg
import pytest

from orchestration import publishing
from orchestration.execute import execute
from orchestration.instance import open_instance
from orchestration.outcome import outcome_of
from orchestration.pipeline import dressform_definitions
from tests.homes import FILES, asked, dagster_runs, error_of, invoke
from tests.little_shop import write_shop
from warehouse.errors import UserError
from warehouse.publish import publish


@dg.asset(group_name="recommender")
def garments():
    pass


@dg.asset(deps=[["fit", "warehouse"]])
def dashboard():
    pass


def test_merged_definitions_keep_their_assets_jobs_and_executors_apart(make_home):
    host = dg.Definitions(
        [garments, dashboard], jobs=[dg.define_asset_job("everything")], executor=dg.multiprocess_executor
    )
    ours = [dressform_definitions(make_home(FILES).root, prefix) for prefix in ("fit", "outlet")]
    merged = dg.Definitions.merge(host, *ours)
    dg.Definitions.validate_loadable(merged)
    assert merged.resolve_job_def("everything").executor_def.name == "multiprocess"
    for name in ("fit_everything", "fit_retrain", "fit_refresh_ours"):
        job = merged.resolve_job_def(name)
        assert job.executor_def.name == "in_process"
        assert {node.name.partition("_")[0] for node in job.nodes} == {"fit"}


def test_a_prefix_that_dagster_cannot_use_is_refused_by_name(make_home):
    with pytest.raises(UserError, match="`my-shop` may hold only"):
        dressform_definitions(make_home().root, "my-shop")


def test_a_first_model_is_published_before_it_is_evaluated_and_a_later_one_only_once(make_home, monkeypatch):
    def publish_and_look(home, write_report):
        release = publish(home, write_report)
        recommended = asked(home, "FROM recommend(170, 116, 102, 124, 'dress') WHERE score IS NOT NULL")
        seen.append((bool(recommended), bool(asked(home, "FROM evaluation"))))
        return release

    home, seen = make_home(), []
    write_shop(home)
    monkeypatch.setattr(publishing, "publish", publish_and_look)
    assert execute(home).errors == []
    assert seen == [(True, False), (True, True)]
    assert execute(home, "warehouse", {"evaluation": {"runs": 2}}).errors == []
    assert seen[2:] == [(True, True)]


def test_a_healthy_home_with_no_photos_has_no_warning(release_home):
    with open_instance(release_home) as instance:
        assert outcome_of(instance, dagster_runs(release_home)[-1].run_id).warnings == []


@pytest.mark.parametrize(
    "mistake", ["[sources.ours\n", "[sources.ours]\nkind = 'file'", f"{FILES}schedule = 'x'"]
)
def test_a_run_that_fails_on_its_settings_calls_the_webhook(make_home, webhook, mistake):
    home = make_home(f"webhook = '{webhook.url}'  # the team's chat\n{mistake}")
    error = error_of(invoke(home, "run"))
    assert [post["errors"] for post in webhook.posts] == [[error.removeprefix("Error: ")]]
