"""dressform.toml: one typed model. Each section is defined beside the code that it configures."""

import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field, HttpUrl, StringConstraints, ValidationError, field_validator
from pydantic_core import ErrorDetails

from assets.runtime.workers import ComputeSettings
from crawlers.settings import KINDS, Limits, SourceSettings
from models.body.settings import BodySettings
from models.images.settings import ImageSettings
from models.recommender.settings import (
    BodyTypeSettings,
    EvaluationSettings,
    RecommendationSettings,
    TrainingSettings,
)
from models.style.settings import StyleSettings
from warehouse.errors import UserError
from warehouse.home import Home

SourceName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=64)]


class Settings(BaseModel, extra="forbid", frozen=True):
    contact: str | None = Field(
        None, description="An email address or URL for the User-Agent. Needed to crawl."
    )
    device: Literal["auto", "cpu", "cuda"] = Field(
        "auto",
        description="Where the networks, the fit and training run. `auto` takes a GPU if there is one.",
    )
    webhook: HttpUrl | None = Field(
        None, description="Gets a JSON POST when a run fails or a source is refused."
    )
    sources: dict[SourceName, SourceSettings] = Field({}, description="What to read, by name.")
    limits: Limits = Limits()
    compute: ComputeSettings = ComputeSettings()
    images: ImageSettings = ImageSettings()
    body: BodySettings = BodySettings()
    body_types: BodyTypeSettings = BodyTypeSettings()
    training: TrainingSettings = TrainingSettings()
    recommendations: RecommendationSettings = RecommendationSettings()
    evaluation: EvaluationSettings = EvaluationSettings()
    style: StyleSettings = StyleSettings()

    @field_validator("sources")
    @classmethod
    def _distinct_folders(cls, sources: dict[str, Any]) -> dict[str, Any]:
        """Each source has a folder, and some file systems ignore case."""
        first: dict[str, str] = {}
        for name in sources:
            if first.setdefault(name.lower(), name) != name:
                raise ValueError(f"`{first[name.lower()]}` and `{name}` differ only in case. Rename one.")
        return sources


def load_settings(home: Home, overrides: Mapping[str, Any] | None = None) -> Settings:
    """Read a home's settings, with `overrides` merged onto them key by key."""
    return parse_settings(home, read_settings_file(home), overrides)


def read_settings_file(home: Home) -> str:
    path = home.settings_file
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise UserError(f"There is no {path}. Write one with `dressform init`, or pass --home.") from None
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not valid TOML in UTF-8: {error}") from None


def parse_settings(home: Home, text: str, overrides: Mapping[str, Any] | None = None) -> Settings:
    path = home.settings_file
    try:
        written = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML in UTF-8: {error}") from None
    merged = _merge(written, overrides or {})
    try:
        return Settings.model_validate(merged)
    except ValidationError as error:
        where = f"{path} or its overrides" if overrides else path
        # A mistyped key also makes the right one missing, and the typo is the better message.
        problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise UserError(f"In {where}: {_explain(problems[0])}") from None


def settings_or_defaults(home: Home) -> Settings:
    """For commands that work with no dressform.toml too, such as a query of a copied warehouse."""
    return load_settings(home) if home.settings_file.exists() else Settings()


def models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    """The settings classes that an annotation names, through unions and containers."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from models_in(argument)


def _merge(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in overrides.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merge(base[key], value) if nested else value
    return merged


def _explain(problem: ErrorDetails) -> str:
    path = [str(part) for part in problem["loc"]]
    model: type[BaseModel] = Settings
    below = path
    if path[:1] == ["sources"] and len(path) > 2:
        if path[2] == "[key]":
            return f"the source name `{path[1]}` may hold only letters, digits, `-` and `_`."
        model, below = KINDS[path.pop(2)], path[2:]
    name = ".".join(path)
    match problem["type"]:
        case "extra_forbidden":
            for key in below[:-1]:
                model = next(models_in(getattr(model.model_fields.get(key), "annotation", None)), model)
            return f"`{name}` is not a setting. {_suggest(path[-1], list(model.model_fields))}"
        case "union_tag_invalid":
            kind = problem["ctx"]["tag"]
            return f"`{name}.kind` cannot be `{kind}`. {_suggest(kind, list(KINDS))}"
        case "union_tag_not_found":
            return f"`{name}` needs a `kind`: one of {', '.join(KINDS)}."
        case "missing":
            return f"`{name}` is required."
    return f"`{name}`: {problem['msg'].removeprefix('Value error, ')}"


def _suggest(typed: str, known: list[str]) -> str:
    close = get_close_matches(typed.lower(), known, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from {', '.join(known)}."
