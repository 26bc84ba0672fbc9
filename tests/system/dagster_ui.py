"""Asking a running Dagster UI what its pages ask it, through GraphQL."""

import json
from dataclasses import dataclass
from urllib.request import Request, urlopen

from tests.homes import wait_for

ASSETS = "{assetNodes {assetKey {path} staleStatus}}"
LOCATIONS = """{workspaceOrError {... on Workspace {locationEntries {name locationOrLoadError {
    ... on PythonError {message} ... on RepositoryLocation {repositories {jobs {name}}}}}}}}"""
LAUNCH = """mutation($run: ExecutionParams!) {launchRun(executionParams: $run) {
    __typename ... on LaunchRunSuccess {run {id}} ... on Error {message}}}"""
RUN = """query($id: ID!) {runOrError(runId: $id) {... on Run {status eventConnection(limit: 1000) {events {
    __typename ... on MessageEvent {message stepKey}}}}}}"""


@dataclass
class DagsterUI:
    address: str
    location: str = "dressform"

    def ask(self, query, **variables):
        body = json.dumps({"query": query, "variables": variables}).encode()
        with urlopen(Request(f"{self.address}/graphql", body, {"Content-Type": "application/json"})) as reply:
            return json.load(reply)["data"]

    def jobs(self):
        """The names of the jobs in each code location. One that failed to load fails the test."""
        entries = self.ask(LOCATIONS)["workspaceOrError"]["locationEntries"]
        loaded = {entry["name"]: entry["locationOrLoadError"] or {"repositories": []} for entry in entries}
        assert all("repositories" in location for location in loaded.values()), loaded
        return {
            name: {job["name"] for found in location["repositories"] for job in found["jobs"]}
            for name, location in loaded.items()
        }

    def unsynced(self):
        """The assets that "Materialize unsynced" offers."""
        nodes = self.ask(ASSETS)["assetNodes"]
        return {"/".join(node["assetKey"]["path"]) for node in nodes if node["staleStatus"] != "FRESH"}

    def launch(self, job="__ASSET_JOB", assets=None, config=None):
        """Launch a job, or assets as the Materialize button does, and return the run's id."""
        selector = {
            "repositoryLocationName": self.location,
            "repositoryName": "__repository__",
            "jobName": job,
        }
        if assets:
            selector["assetSelection"] = [{"path": asset.split("/")} for asset in assets]
        launched = self.ask(LAUNCH, run={"selector": selector, "runConfigData": config or {}})["launchRun"]
        assert "run" in launched, launched
        return launched["run"]["id"]

    def status(self, run_id):
        query = "query($id: ID!) {runOrError(runId: $id) {... on Run {status}}}"
        return self.ask(query, id=run_id)["runOrError"]["status"]

    def finish(self, run_id):
        wait_for(lambda: self.status(run_id) in ("SUCCESS", "FAILURE", "CANCELED"), seconds=600, every=2)
        return self.status(run_id)

    def log(self, run_id):
        events = self.ask(RUN, id=run_id)["runOrError"]["eventConnection"]["events"]
        return "\n".join(event.get("message", "") for event in events)

    def cancel(self, run_id):
        self.ask("mutation($id: String!) {terminateRun(runId: $id) {__typename}}", id=run_id)
