"""A claim, as users state it in the config."""

from typing import Self

from pydantic import ConfigDict, Field, NonNegativeFloat, model_validator

from evalclaims.config.strict import Strict
from evalclaims.errors import InputError, listing


class Tolerances(Strict):
    """How much trouble a claim must survive to be called supported."""

    label_flips: float = Field(ge=0, lt=1)
    task_mix: float = Field(ge=1)
    flawed_fraction: float = Field(ge=0, lt=1)
    other_pipelines: bool


class Claim(Strict):
    """`better` or `better_pipeline` with `than`, or `model` with `at_least` or `at_most`."""

    model_config = ConfigDict(serialize_by_alias=True)

    better: str | None = None
    better_pipeline: str | None = None
    than: str | None = None
    model: str | None = None
    at_least: float | None = None
    at_most: float | None = None
    # Pydantic's models have a method of this name.
    concept: str | None = Field(default=None, alias="construct")
    domain: str | None = None
    pipeline: str | None = None
    weighting: dict[str, NonNegativeFloat] | None = None
    tolerances: Tolerances

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        forms = (
            {"better", "than"},
            {"better_pipeline", "than"},
            {"model", "at_least"},
            {"model", "at_most"},
        )
        given = {key for form in forms for key in form if getattr(self, key) is not None}
        if given not in forms:
            raise InputError(
                f"{listing(sorted(given)) or 'this'} is not a claim",
                "Write {better: A, than: B}, {better_pipeline: A, than: B}, "
                "{model: M, at_least: 0.8} or {model: M, at_most: 0.1}",
            )
        if self.than is not None and self.than in (self.better, self.better_pipeline):
            raise InputError(f"it compares {self.than!r} with itself", "Name two different ones")
        if self.better_pipeline is not None and self.pipeline is not None:
            raise InputError("it already names both its pipelines", "Remove `pipeline`")
        return self
