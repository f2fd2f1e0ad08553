"""The facts of `ratings`."""

from dataclasses import dataclass

from evalclaims.data.facts import Facts


@dataclass(frozen=True, kw_only=True)
class RatingFacts(Facts):
    confidence: float
    sampled: str  # what the intervals take to be random
    converged: bool
