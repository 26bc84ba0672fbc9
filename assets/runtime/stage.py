"""A stage: a function from tables to tables, which runs again only when what it reads has changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from graphlib import TopologicalSorter
from typing import Any, get_type_hints

import pyarrow as pa
import pyarrow.dataset as ds
from pydantic import BaseModel

import assets
from assets.runtime.fingerprints import code_fingerprints
from assets.runtime.run import Run
from warehouse.registry import declared_in, registry
from warehouse.schema import Table
from warehouse.store.results import Digests, Result, Rows, digest
from warehouse.tables.shared import EVALUATION


@dataclass(frozen=True)
class Check:
    """The outcome of one of a stage's own checks. It holds counts and ids, never a name."""

    passed: bool
    message: str
    failing_ids: Sequence[str] = ()


@dataclass(frozen=True)
class Output:
    tables: Mapping[Table, Rows] = field(default_factory=dict)
    """A table that is left out is stored empty."""
    metadata: Mapping[str, int | float | str | list[dict[str, Any]]] = field(default_factory=dict)
    """Shown in Dagster, a list of rows as a table. It outlives `forget`, so it holds nothing personal."""
    figures: Mapping[str, bytes] = field(default_factory=dict)
    """PNG charts and mannequins, shown in Dagster and in the report."""
    sheets: Mapping[str, bytes] = field(default_factory=dict)
    """JPEG contact sheets. They show people, so they stay in the store and are only linked to."""
    checks: Mapping[str, Check] = field(default_factory=dict)
    needs: str | None = None
    """A warning: the home has this kind of input, but too little of it. It says what to add."""
    unused: str | None = None
    """Why the result is empty when that is no warning.

    Either the home was never set up for the stage, as with no photos, or an earlier stage already warns.
    """


@dataclass(frozen=True)
class Stage:
    function: Callable[..., Output | Rows]
    tables: tuple[Table, ...]
    group: str
    reads: Mapping[str, Sequence[str]]
    checks: Mapping[str, str]
    from_sources: bool = False
    extra: Callable[[Run], Any] | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> dict[str, Any]:
        return {name: hint for name, hint in get_type_hints(self.function).items() if name != "return"}

    @property
    def inputs(self) -> list[str]:
        return [name for name, hint in self.parameters.items() if hint in (pa.Table, ds.Dataset)] + self.parts

    @property
    def parts(self) -> list[str]:
        return [table.name for table in registry().values() if table.part_of == self.tables[0].name]

    @property
    def evaluates(self) -> bool:
        """Whether it only measures models. Such a stage is slow, and nothing that is served waits for it."""
        return self.tables[0].part_of == EVALUATION.name

    def version(self, run: Run) -> str:
        """A hash of all that the result depends on apart from the input tables: code, settings, `extra`."""
        settings = [section.model_dump(mode="json") for section in self._sections(run).values()]
        if self.from_sources:
            timing = {"__all__": {"schedule", "timezone"}}
            sections = {"sources", "limits"}
            settings.append(
                run.settings.model_dump(mode="json", include=sections, exclude={"sources": timing})
            )
        return digest([code_fingerprints(self.function.__module__), settings, self.extra and self.extra(run)])

    def fingerprint(self, run: Run) -> str:
        """A hash of the version and of the input columns as they are stored now."""
        return digest([self.version(run), self._input_digests(run)])

    def is_current(self, run: Run) -> bool:
        """Whether the stored result was made by this version, from the tables as they are stored now."""
        stored = run.home.results.of_stage(self.name)
        return stored is not None and stored.fingerprint == self.fingerprint(run)

    def postpone(self, run: Run) -> None:
        """Store empty tables, which can be published until the stage has run."""
        self._commit(run, "postponed", {}, Output())

    def materialize(self, run: Run) -> tuple[Result, bool]:
        """Return the stage's result, and whether it is the one that was already stored."""
        results, inputs = run.home.results, self._input_digests(run)
        fingerprint = digest([self.version(run), inputs])
        stored = results.of_stage(self.name)
        if stored and stored.fingerprint == fingerprint and not self.from_sources and stored.is_intact():
            run.say(f"{self.name}: unchanged")
            return stored, True

        loaded: dict[str, Any] = {name: self._load(name, run) for name in inputs}
        if self.parts:
            loaded["parts"] = [loaded.pop(name) for name in self.parts]
        loaded |= {name: run for name, hint in self.parameters.items() if hint is Run}
        with run.heartbeat(self.name):
            output = self.function(**self._sections(run), **loaded)
            if not isinstance(output, Output):
                output = Output({self.tables[0]: output})
            result = self._commit(run, fingerprint, inputs, output)
        run.say(f"{self.name}: done")
        return result, False

    def _commit(self, run: Run, fingerprint: str, inputs: dict[str, Digests], output: Output) -> Result:
        tables = {table: output.tables.get(table, table.empty()) for table in self.tables}
        files = {f"{name}.png": png for name, png in output.figures.items()}
        files |= {f"{name}.jpg": jpeg for name, jpeg in output.sheets.items()}
        notes: dict[str, Any] = {
            "metadata": dict(output.metadata),
            "needs": output.needs,
            "unused": output.unused,
        }
        notes |= {"figures": list(output.figures), "sheets": list(output.sheets)}
        notes["checks"] = {name: asdict(check) for name, check in output.checks.items()}
        return run.home.results.commit(self.name, fingerprint, inputs, tables, files, notes)

    def _sections(self, run: Run) -> dict[str, Any]:
        sections = {type(value): value for _, value in run.settings if isinstance(value, BaseModel)}
        return {name: sections[hint] for name, hint in self.parameters.items() if hint in sections}

    def _input_digests(self, run: Run) -> dict[str, Digests]:
        """The hash of each column that the stage reads, by table."""
        stored = {name: run.home.results.holding(name).outputs[name] for name in self.inputs}
        return {
            name: {column: digests[column] for column in digests if column in self.reads.get(name, digests)}
            for name, digests in stored.items()
        }

    def _load(self, name: str, run: Run) -> Rows:
        if self.parameters.get(name) is ds.Dataset:
            return run.home.results.dataset(registry()[name])
        return run.home.results.read(registry()[name], self.reads.get(name))


@cache
def all_stages() -> list[Stage]:
    """Every stage that the `assets` package declares, each after the stages whose tables it reads."""
    stages = {stage.name: stage for stage in declared_in(assets, Stage)}
    makers = {table.name: stage.name for stage in stages.values() for table in stage.tables}
    upstream = {name: [makers[table] for table in stage.inputs] for name, stage in stages.items()}
    return [stages[name] for name in TopologicalSorter(upstream).static_order()]


def stage(
    *tables: Table,
    group: str,
    reads: Mapping[str, Sequence[str]] | None = None,
    checks: Mapping[str, str] | None = None,
    from_sources: bool = False,
    extra: Callable[[Run], Any] | None = None,
) -> Callable[[Callable[..., Output | Rows]], Stage]:
    """Declare a function as the stage that makes `tables`.

    A parameter annotated `pa.Table` gets the table of its name, or only the columns that `reads` lists;
    `ds.Dataset` leaves it on disk. A settings class gets that section, `Run` the run, and
    `parts` the parts that other stages made of the first table.
    The stage runs again when those change, or any code that its module imports, or the value of `extra`,
    which returns whatever else the result depends on, such as the checksum of a file that a setting names.
    `checks` describes the stage's own checks. A stage `from_sources` follows every source, and always runs.
    """
    return lambda function: Stage(function, tables, group, reads or {}, checks or {}, from_sources, extra)
