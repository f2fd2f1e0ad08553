"""Which claims do a leaderboard's numbers support?"""

from importlib import import_module
from typing import Any

# Loaded on first use, so that the Snakefile and each job import only what they need.
_EXPORTS = {
    "InputError": "errors",
    "compare": "analysis.standings",
    "extract_choice": "llm.choices",
    "flaw_bias": "analysis.flaws",
    "leaderboard": "analysis.standings",
    "pipeline_spread": "analysis.pipelines.spread",
    "ratings": "analysis.ratings",
    "read": "readers.sources",
    "read_votes": "readers.votes",
    "tipping_points": "analysis.tipping",
    "transfer": "analysis.transfer",
    "votes_from_scores": "analysis.judges",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'evalclaims' has no attribute {name!r}")
    return getattr(import_module(f"evalclaims.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
