"""The systems that a claim is about."""

from collections.abc import Sequence

import numpy as np

from evalclaims.config.claim import Claim
from evalclaims.data.matrix import Scores
from evalclaims.errors import InputError, require_known
from evalclaims.stats.sampling import Sample


def _named(scores: Scores, name: str, pipeline: str | None, place: str) -> np.ndarray:
    """The rows of a model, of "model [pipeline]", or of a model under the pipeline given."""
    names, models = scores.names, scores.systems["model"]
    if pipeline is not None:
        known = scores.systems.reindex(columns=["pipeline"])["pipeline"].dropna().unique()
        require_known(pipeline, known, "pipeline", place)
        name = f"{name} [{pipeline}]"
    rows = np.flatnonzero(models == name)
    rows = rows if len(rows) else np.flatnonzero(names == name)
    if len(rows) == 0:
        require_known(name, names if "[" in name else models.unique(), "model", place)
    return rows


def claimed_systems(sample: Sample, claim: Claim, place: str) -> list[int]:
    """The claim's one or two systems. If it names no pipeline, the one that favours it most.

    The other pipelines then have their say as a check. Two models run under a shared one if any.
    """
    scores, score, ranked = sample.scores, np.round(sample.score, 12), sample.ranked
    score = np.nan_to_num(score, nan=-np.inf if claim.at_most is None else np.inf)

    def best(rows: np.ndarray, sign: int = 1) -> int:
        return max(rows.tolist(), key=lambda row: (ranked[row], sign * score[row]))

    if claim.model is not None:
        rows = _named(scores, claim.model, claim.pipeline, place)
        return [best(rows, 1 if claim.at_most is None else -1)]
    a, b = (_named(scores, str(name), claim.pipeline, place) for name in (claim.better, claim.than))
    if {*a} & {*b}:
        raise InputError("it compares a model with itself", "Name two models", place=place)
    shared = [(i, j) for i, j in shared_pipelines(scores, a, b) if ranked[i] and ranked[j]]
    return [*max(shared, key=lambda p: score[p[0]] - score[p[1]], default=(best(a), best(b)))]


def shared_pipelines(scores: Scores, a: np.ndarray, b: np.ndarray) -> list[tuple[int, int]]:
    """The pairs of rows, one from `a` and one from `b`, that have the same pipeline."""
    pipeline = scores.systems.reindex(columns=["pipeline"])["pipeline"].astype("str").fillna("")
    partner = dict(zip(pipeline.iloc[b], b.tolist(), strict=True))
    own = zip(pipeline.iloc[a], a.tolist(), strict=True)
    return [(row, partner[name]) for name, row in own if name in partner]


def claimed_pairs(sample: Sample, claims: Sequence[Claim]) -> list[list[int]]:
    return [
        claimed_systems(sample, claim, f"claims[{number}]")
        for number, claim in enumerate(claims)
        if claim.better is not None
    ]
