"""What flipped labels do to ranks, leads and scores."""

from typing import Literal

from pydantic import Field

from evalclaims.config.strict import Share, Strict
from evalclaims.declarations import USER_KINDS, Analysis, Figure, Step, for_kinds


class Noise(Strict):
    etas: list[Share] = Field(min_length=2)
    draws: int = Field(ge=2)
    flips: Literal["shared", "per_model"]


_WANTED = for_kinds(*USER_KINDS, "testbed")
ANALYSIS = Analysis(
    __name__,
    settings={"noise": Noise},
    steps=(
        Step(
            "sweep_noise",
            tables=("noise",),
            settings=("scoring", "noise", "scatter"),
            wanted=_WANTED,
        ),
        Step(
            "measure_noise",
            tables=("noise_flips", "noise_corrected"),
            settings=("scoring", "ranking", "noise", "scatter"),
            wanted=_WANTED,
        ),
    ),
    figures=(
        Figure(
            "noise",
            ("noise",),
            "Ranks as a growing share of labels is flipped, with predictions held fixed.",
        ),
    ),
    section_table="noise",
)
