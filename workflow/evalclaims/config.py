"""The config: its shape, its defaults, and the checks made before any job starts."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt, model_validator

from evalclaims.claim import Claim, Tolerances
from evalclaims.errors import InputError, listing, require_known
from evalclaims.layout import DEFAULTS
from evalclaims.llm.settings import Harness, Llm
from evalclaims.public.pins import pinned_sources
from evalclaims.readers.options import VOTE_COLUMNS, Names, ReadOptions, Source, VoteSource
from evalclaims.strict import Share, Strict, validated
from evalclaims.testbed.settings import Testbed


class Scoring(Strict):
    weighting: Literal["item", "task", "group"] | dict[str, NonNegativeFloat] | None
    split: str | None
    min_coverage: Share


class Ranking(Strict):
    confidence: float = Field(ge=0.5, lt=1)
    above_chance: bool
    max_pairs: NonNegativeInt


class Flaws(Strict):
    fractions: list[Annotated[float, Field(ge=0, lt=1)]] = Field(min_length=1)


class Calibration(Strict):
    simulations: int = Field(ge=2)


class Noise(Strict):
    etas: list[Share] = Field(min_length=2)
    draws: int = Field(ge=2)
    flips: Literal["shared", "per_model"]


class Reweighting(Strict):
    focus: str | None
    pair: list[str] | None = Field(min_length=2, max_length=2)
    points: int = Field(ge=2)


class Contamination(Strict):
    phis: list[Share] = Field(min_length=1)
    draws: int = Field(ge=2)
    memoriser_score: Share


class Scatter(Strict):
    phis: list[Share]
    etas: list[Share]


class Transfer(Strict):
    sources: Names
    targets: Names
    models: Names
    min_size: float | None
    max_size: float | None
    top_k: PositiveInt


class Ratings(Strict):
    judge: Literal["score", "nll"] | None
    tie_margin: NonNegativeFloat
    pass_mark: float | None
    top: list[Annotated[int, Field(ge=2)]]
    copies: int = Field(ge=2)


class Pipelines(Strict):
    baseline: str | None
    by_task: bool
    cards: dict[str, dict[str, str]]


class Analyses(Strict):
    """The sections that the config sets for all benchmarks, and that each may override."""

    scoring: Scoring
    ranking: Ranking
    tolerances: Tolerances
    flaws: Flaws
    noise: Noise
    reweighting: Reweighting
    contamination: Contamination
    scatter: Scatter
    transfer: Transfer
    ratings: Ratings
    pipelines: Pipelines
    llm: Llm
    harness: Harness

    def settings(self, section: str) -> dict[str, Any]:
        """A section as plain values, which is what Snakemake can compare between runs."""
        values = getattr(self, section).model_dump()
        # A grid always holds the levels that the scatter draws.
        for swept, grid in (("noise", "etas"), ("contamination", "phis")):
            if section == swept:
                values[grid] = sorted({*values[grid], *getattr(self.scatter, grid)})
        return values


class Benchmark(Analyses, ReadOptions):
    name: str
    kind: Literal[
        "results",
        "votes",
        "llm",
        "harness",
        "testbed",
        "seeds",
        "datasets",
        "preprocessing",
        "reported",
    ] = "results"
    claims: list[Claim] = Field(default_factory=list)
    public: str | None = None
    path: Names | None = None
    sources: list[dict[str, Any]] = Field(default_factory=list)

    def _known_columns(self) -> tuple[str, ...]:
        return *super()._known_columns(), *(VOTE_COLUMNS if self.kind == "votes" else ())

    def all_sources(self) -> list[Source]:
        """Its sources, each with the benchmark's options under its own."""
        shared = self.read_options()
        kind, found = VoteSource if self.kind == "votes" else Source, []
        for number, own in enumerate(self.sources or [{"path": self.path}]):
            try:
                found.append(validated(kind, _merged(shared, own), "config"))
            except InputError as error:
                place = [f"sources[{number}]" * bool(self.sources), error.place]
                raise InputError(
                    error.cause, error.remedy, place=".".join(filter(None, place)) or None
                ) from None
        return found

    def read_options(self) -> dict[str, Any]:
        return self.model_dump(include={*ReadOptions.model_fields}, exclude_unset=True)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not re.fullmatch(r"\w[\w-]*", self.name):
            raise InputError(
                f"{self.name!r} cannot name a folder of results",
                "Use letters, digits, _ and -",
                place="name",
            )
        reads = self.kind in ("results", "votes")
        if reads and bool(self.path) == bool(self.sources):
            cause = "it has both `path` and `sources`" if self.path else "it has no `path`"
            raise InputError(cause, "Give a file, folder or glob as `path`, or list `sources`")
        unused = self.model_fields_set & {"public", "path", "sources", *ReadOptions.model_fields}
        if self.kind == "harness":
            unused -= {*ReadOptions.model_fields}
        needed: dict[str, dict[str, Any]] = {
            "llm": {"llm.models": self.llm.models, "llm.items.path": self.llm.items.path},
            "harness": {"harness.models": self.harness.models, "harness.tasks": self.harness.tasks},
        }
        for place, value in needed.get(self.kind, {}).items():
            if not value:
                raise InputError("it is empty", "See docs/language-models.md", place=place)
        if not reads and unused:
            raise InputError(f"a {self.kind} benchmark reads no file", f"Remove {listing(unused)}")
        if self.claims and self.kind in ("votes", "datasets", "reported"):
            raise InputError(f"a {self.kind} benchmark judges no claims", "Remove `claims`")
        if self.public is not None:
            require_known(self.public, pinned_sources(), "public source", "public")
        if reads:
            self.all_sources()
        return self


class Config(Analyses):
    seed: NonNegativeInt
    data_folder: str | None
    testbed: Testbed
    calibration: Calibration
    benchmarks: list[Benchmark] = Field(min_length=1)
    pathvars: dict[str, str] = Field(default_factory=dict)  # Snakemake's own

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        names = [benchmark.name.casefold() for benchmark in self.benchmarks]
        twice = {name for name in names if names.count(name) > 1}
        if twice:
            raise InputError(f"two are named {listing(twice)}", "Rename one", place="benchmarks")
        if taken := {"cache", "calibration", "downloads", "logs"}.intersection(names):
            raise InputError(
                f"the name {listing(taken)} is taken", "Pick another", place="benchmarks"
            )
        return self

    def benchmark(self, name: str) -> Benchmark:
        return next(benchmark for benchmark in self.benchmarks if benchmark.name == name)

    def names(self, *kinds: str) -> list[str]:
        return [benchmark.name for benchmark in self.benchmarks if benchmark.kind in kinds]


def load_config(given: Mapping[str, Any]) -> Config:
    """Lay the user's config over config/config.yaml and check it.

    The defaults are merged here because `--directory` and `module` drop a `configfile:`.
    """
    if not isinstance(given, Mapping):
        raise InputError("it is not a mapping of keys to values", "See config/README.md", "config")
    config = _merged(yaml.safe_load(DEFAULTS.read_text(encoding="utf-8")), given)
    if isinstance(config["benchmarks"], list):
        shared = {section: config[section] for section in Analyses.model_fields}
        config["benchmarks"] = [_inherited(shared, entry) for entry in config["benchmarks"]]
    return validated(Config, config, "config")


def _inherited(shared: Mapping[str, Any], entry: Any) -> Any:
    """A benchmark over the shared sections, and each of its claims over its tolerances."""
    benchmark = _merged(shared, entry)
    if isinstance(benchmark, dict) and isinstance(benchmark.get("claims"), list):
        tolerances = {"tolerances": benchmark["tolerances"]}
        benchmark["claims"] = [_merged(tolerances, claim) for claim in benchmark["claims"]]
    return benchmark


def _merged(base: Any, update: Any) -> Any:
    if not (isinstance(base, Mapping) and isinstance(update, Mapping)):
        return update
    merged = {**base, **{key: _merged(base.get(key), value) for key, value in update.items()}}
    # These only make sense whole: a mix of tasks, a set of models, another estimator's parameters.
    merged |= {key: update[key] for key in ("weighting", "models") if key in update}
    if update.get("estimator", base.get("estimator")) != base.get("estimator"):
        return dict(update)
    return merged
