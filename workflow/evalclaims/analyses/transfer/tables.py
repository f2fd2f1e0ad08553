"""Whether the ranking on some tasks predicts the ranking on others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from evalclaims.analyses.transfer.correlations import correlations, noise_ceiling
from evalclaims.analyses.transfer.facts import TransferFacts
from evalclaims.analyses.transfer.measures import MEASURES, kendall
from evalclaims.data.matrix import Scores, score_matrix
from evalclaims.errors import InputError, listing, require_known
from evalclaims.stats.covariance import own_variances
from evalclaims.stats.multiplicity import holm
from evalclaims.stats.sampling import Sample
from evalclaims.stats.weights import Weighting, task_members, task_mix

AVERAGE = "average"
COLUMNS = (
    *("source", "target", "level", "n_models", *MEASURES, "regret"),
    *(f"{measure}_{end}" for measure in MEASURES for end in ("low", "high", "p", "p_adjusted")),
    *("kendall_ceiling", "pearson_ceiling", "top_k_overlap", "top_k_kendall", "tries"),
    *("winner", "winner_score", "best", "best_score", "left_out", "too_few", "note"),
)
FEWEST_UNITS = 10
Tasks = frozenset[int]


def transfer(
    results: pd.DataFrame,
    sources: Sequence[str] | None = None,
    targets: Sequence[str] | None = None,
    *,
    weighting: Weighting = None,
    models: Sequence[str] | None = None,
    min_size: float | None = None,
    max_size: float | None = None,
    top_k: int = 5,
    confidence: float = 0.95,
    min_coverage: float = 0.9,
    split: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """How well the ranking on `sources` predicts that on each of `targets`.

    Both are tasks, groups or patterns with * and ?; the default is every task. The rows come by
    `level`: the average of all sources, then each group, then each task. A target is left out of
    any average that holds it. `models`, `min_size` and `max_size` narrow the pool. The jackknife
    draws nothing, so `seed` changes nothing.
    """
    scores = score_matrix(results, split)
    sample = Sample.of(
        scores, "task", as_scored=True, confidence=confidence, min_coverage=min_coverage
    )
    pool = sample.take(model_pool(scores, models, min_size, max_size))
    return transfer_tables(pool, weighting, sources, targets, top_k)[0]


def model_pool(
    scores: Scores, models: Sequence[str] | None, min_size: float | None, max_size: float | None
) -> np.ndarray:
    """A mask of the systems that match `models` and whose size is known to be within the limits."""
    keep = np.ones(len(scores.systems), bool)
    if models:
        names = scores.systems["model"]
        keep = names.isin(_matches(models, list(names.unique()), "model", "models")).to_numpy()
    if min_size is not None or max_size is not None:
        if "size" not in scores.systems:
            raise InputError("the table has no `size`", "Map a column to it", place="max_size")
        limits = min_size or -np.inf, np.inf if max_size is None else max_size
        keep = keep & scores.systems["size"].between(*limits).to_numpy(bool)
    if not keep.any():
        raise InputError("no model is in the pool", "Widen `models` or the limits on size")
    return keep


def _matches(patterns: Sequence[str], names: list[str], kind: str, place: str) -> list[str]:
    found: list[str] = []
    for pattern in map(str, [patterns] if isinstance(patterns, str) else patterns):
        hits = [pattern] if pattern in names else [n for n in names if fnmatchcase(n, pattern)]
        if not hits:
            require_known(pattern, names, kind, place)
        found += hits
    return list(dict.fromkeys(found))


def _task_sets(tasks: pd.DataFrame, patterns: Sequence[str] | None, place: str) -> dict[str, Tasks]:
    """The tasks behind each name. A group is taken whole where it is named, not matched."""
    sets: dict[str, Tasks] = {}
    for pattern in [patterns] if isinstance(patterns, str) else patterns or ["*"]:
        if pattern in set(tasks["group"]):
            sets[pattern] = frozenset(np.flatnonzero(task_members(tasks, pattern, place)))
            continue
        for name in _matches([pattern], list(tasks["task"]), "task or group", place):
            sets[name] = frozenset(np.flatnonzero(tasks["task"] == name))
    return sets


def _levels(tasks: pd.DataFrame, source: Tasks, target: Tasks) -> Iterator[tuple[str, str, Tasks]]:
    """The level, name and tasks of each predictor. One that repeats another is listed once."""
    rest = tasks.iloc[sorted(source - target)]
    if len(rest):
        yield AVERAGE, AVERAGE if len(source) > 1 else rest["task"].item(), frozenset(rest.index)
    if rest["group"].nunique() > 1 and rest["group"].duplicated().any():
        for group, members in rest.groupby("group"):
            yield "group", str(group), frozenset(members.index)
    if len(source) > 1:
        for at, task in zip(rest.index, rest["task"], strict=True):
            yield "task", task, frozenset([at])


@dataclass(frozen=True)
class _Average:
    score: np.ndarray  # NaN for a system that lacks one of the tasks
    variance: np.ndarray  # the part of its sampling error that moves it among the others


def _average(sample: Sample, tasks: Tasks) -> _Average:
    chosen = np.isin(np.arange(len(sample.mix.weights)), list(tasks))
    weighed = chosen & (sample.mix.weights > 0)
    if not weighed.any():
        equal = replace(sample.mix, weights=chosen / chosen.sum())
        weighed, sample = chosen, replace(sample, mix=equal)
    part = sample.restrict(weighed[sample.scores.task_of])
    whole = (part.scores.by_task[1] > 0).all(axis=1) & part.ranked
    variance = np.full(len(whole), np.nan)
    if whole.any():
        variance[whole] = own_variances(part.take(whole))
    return _Average(np.where(whole, np.round(part.score, 12), np.nan), variance)


def transfer_tables(
    sample: Sample,
    weighting: Weighting,
    sources: Sequence[str] | None,
    targets: Sequence[str] | None,
    top_k: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table of `transfer`, and each system's source average beside its target scores."""
    if top_k < 1:
        raise InputError(f"{top_k!r} is not valid", "Use 1 or more", place="top_k")
    pool, alpha = sample.scores, sample.alpha
    # The sizes of tasks are those that this pool of models states.
    sample = replace(sample, mix=task_mix(pool, weighting))
    average: Callable[[Tasks], _Average] = cache(partial(_average, sample))
    source = frozenset().union(*_task_sets(pool.tasks, sources, "sources").values())
    systems, names = pool.systems, np.asarray(pool.names, object)
    # A model's pipelines belong together, whether or not it has a family.
    unit = pd.factorize(systems.get("family", systems["model"]).fillna(systems["model"]))[0]

    @cache
    def agreement(pair: frozenset[Tasks]) -> dict[str, Any]:
        first, second = sorted(pair, key=sorted)
        return _agreement(average(first), average(second), unit, alpha)

    rows, points = [], []
    for target, tasks in _task_sets(pool.tasks, targets, "targets").items():
        for level, name, predictors in _levels(pool.tasks, source, tasks):
            x, y = average(predictors), average(tasks)
            cell = _cell(x, y, names, unit, top_k)
            if "note" not in cell:
                cell |= agreement(frozenset([predictors, tasks]))
            rows.append({"source": name, "target": target, "level": level, **cell})
            if level == AVERAGE:
                both = {"source_score": x.score, "target_score": y.score}
                keys = pool.systems.filter(["model", "pipeline", "family"])
                points.append(keys.assign(target=target, **both).dropna(subset=[*both]))
    if not rows:
        raise InputError("no source is left beside the target", "Name other tasks", place="sources")
    table = pd.DataFrame(rows).reindex(columns=COLUMNS)
    table = table.sort_values("level", kind="stable", ignore_index=True)
    for measure in MEASURES:
        table[f"{measure}_p_adjusted"] = holm(table[f"{measure}_p"].to_numpy(float))
    lost = sorted({name for names in table["left_out"] for name in names})
    facts = TransferFacts(
        weighting=sample.mix.name,
        confidence=sample.confidence,
        top_k=top_k,
        units="families" if "family" in systems else "models",
        notes=[f"Left out wherever they lack a task: {listing(lost)}."] if lost else [],
    )
    return facts.onto(table), pd.concat(points, ignore_index=True)


def _cell(
    source: _Average, target: _Average, names: np.ndarray, unit: np.ndarray, top_k: int
) -> dict[str, Any]:
    """All but the correlations, with a note if there can be none."""
    both = ~np.isnan(source.score) & ~np.isnan(target.score)
    x, y = source.score[both], target.score[both]
    cell: dict[str, Any] = {
        "n_models": len(x),
        "left_out": list(names[~both]),
        "too_few": len(set(unit[both])) < FEWEST_UNITS,
        **(_choice(x, y, names[both], top_k) if len(x) else {}),
    }
    if len(x) < 3:
        return cell | {"note": "No correlation: it needs three models with both scores."}
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        side = "source" if np.ptp(x) == 0 else "target"
        return cell | {"note": f"No correlation: the {side} score is constant."}
    return cell


def _agreement(first: _Average, second: _Average, unit: np.ndarray, alpha: float) -> dict[str, Any]:
    """The correlations, which are the same whichever side is the source."""
    both = ~np.isnan(first.score) & ~np.isnan(second.score)
    x, y, (units, family) = first.score[both], second.score[both], np.unique_inverse(unit[both])
    known = (side.variance[both & ~np.isnan(side.variance)] for side in (first, second))
    errors = (variance.mean() if len(variance) else np.nan for variance in known)
    found: dict[str, Any] = correlations(x, y, family, alpha) | noise_ceiling(x, y, *errors)
    if len(units) < FEWEST_UNITS:
        found["note"] = "Too few independent models: the intervals may be too narrow."
    return found


def _choice(x: np.ndarray, y: np.ndarray, names: np.ndarray, top_k: int) -> dict[str, Any]:
    """What it costs to choose by `x`. Tied winners are averaged, as if one were drawn by lot."""
    winners, best = x == x.max(), y == y.max()
    share, leading = _in_top(x, top_k), x[best].max()
    top = share > 0
    return {
        "regret": (y.max() - y[winners]).mean(),
        "winner": ", ".join(names[winners]),
        "winner_score": y[winners].mean(),
        "best": ", ".join(names[best]),
        "best_score": y.max(),
        # Among models that tie on the source, the best on the target are tried last.
        "tries": np.count_nonzero((x > leading) | ((x == leading) & ~best)) + 1,
        "top_k_overlap": np.minimum(share, _in_top(y, top_k)).sum() / top_k
        if len(x) > top_k
        else np.nan,
        "top_k_kendall": kendall(x[top], y[top])[0] if top.sum() > 2 else np.nan,
    }


def _in_top(score: np.ndarray, k: int) -> np.ndarray:
    """Each model's share of a place among the best k: those that tie at the edge split it."""
    edge = np.sort(score)[-min(k, len(score))]
    above, tied = score > edge, score == edge
    return above + tied * min((k - np.count_nonzero(above)) / np.count_nonzero(tied), 1)
