"""One pipeline against another, on the models that ran under both."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special

from evalclaims.analyses.pipelines.grid import Grid, each
from evalclaims.data.arrays import blocks, divide
from evalclaims.data.matrix import Run, Scores
from evalclaims.stats import reliability
from evalclaims.stats.estimates import known_errors
from evalclaims.stats.gaps import gap_intervals, paired_gaps
from evalclaims.stats.intervals import holm
from evalclaims.stats.weights import Mix

Pair = tuple[str, str]
# With more pipelines than this, only the pairs with the baseline or in a claim are compared.
MOST_PIPELINES = 50
MEASURED = ["gap", "stderr", "gap_low", "gap_high", "p_value", "too_few"]


def signed_gaps(
    scores: Scores,
    mix: Mix,
    a: np.ndarray,
    b: np.ndarray,
    alpha: float,
    swing: np.ndarray | float = 1,
) -> pd.DataFrame:
    """The score of each system in `a` less that of its partner in `b`, with its interval."""
    if len(a) == 0:
        return pd.DataFrame(columns=MEASURED, dtype=float).astype({"too_few": bool})
    gaps = paired_gaps(scores, mix, a, b, swing)
    (low, high), kept, gap = (
        gap_intervals(scores, mix, gaps, alpha),
        gaps.a == a,
        gaps.estimate.mean,
    )
    columns = (
        *(np.where(kept, gap, 0 - gap), np.sqrt(gaps.estimate.variance)),
        *(np.where(kept, low, -high), np.where(kept, high, -low)),
        *(gaps.p_value, reliability.too_few_shared(scores, gaps)),
    )
    return pd.DataFrame(dict(zip(MEASURED, columns, strict=True)))


def model_gaps(grid: Grid, pairs: Sequence[Pair], alpha: float) -> pd.DataFrame:
    """A row per pair of pipelines and model that has items under both. `pair` counts from 0."""
    a, b = (
        grid.rows.reindex(columns=[pair[side] for pair in pairs], fill_value=-1).to_numpy(int).T
        for side in (0, 1)
    )
    both = (a >= 0) & (b >= 0)
    table = signed_gaps(grid.scores, grid.mix, a[both], b[both], alpha)
    model = grid.systems.iloc[a[both]]
    return table.assign(
        pair=np.nonzero(both)[0],
        model=model["model"].to_numpy(),
        unit=model["family"].astype("str").fillna(model["model"]).to_numpy(),
        ranked=model["ranked"].to_numpy() & grid.systems["ranked"].to_numpy()[b[both]],
        a=a[both],
        b=b[both],
    ).dropna(subset="gap")


def fullest(gaps: pd.DataFrame) -> pd.DataFrame:
    """Of `model_gaps`, the models with enough coverage under both; all, where none has."""
    return gaps[gaps["ranked"] | ~gaps.groupby("pair")["ranked"].transform("any").astype(bool)]


def averaged(scores: Scores, pairs: Sequence[tuple[np.ndarray, np.ndarray]]) -> Scores:
    """Two rows per pair of pipelines: each one's mean over the models, on the items under both."""

    def means(values: np.ndarray, of: np.ndarray | None = None) -> np.ndarray:
        rows, of = [], values if of is None else of
        for a, b in pairs:
            both = ~np.isnan(values[a] - values[b])
            rows += [divide(np.where(both, of[s], 0).sum(axis=0), both.sum(axis=0)) for s in (a, b)]
        return np.array(rows)

    errors = known_errors(scores)
    return replace(
        scores,
        systems=pd.DataFrame({"model": np.repeat(range(len(pairs)), 2)}),
        values=means(scores.values),
        runs=tuple(Run(run.name, run.columns, means(run.values)) for run in scores.runs),
        # All models met the same items, so at worst their errors do not average out.
        stderr=None if errors is None else means(scores.values, np.sqrt(errors[0])),
        n=None if errors is None else means(scores.values, errors[1]),
        scale=scores.bounds,
        binary=False,
        averaged=True,
        scored=None,
        lift=None,
    )


def mean_gaps(grid: Grid, gaps: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """By pair, the mean of `model_gaps`, with the items as the unit."""
    models = gaps.groupby("pair").size()
    alone = gaps["pair"].map(models) == 1
    tables, groups = [gaps[alone].set_index("pair")[MEASURED]], gaps[~alone].groupby("pair")
    rows = [(own["a"].to_numpy(), own["b"].to_numpy()) for _, own in groups]
    for block in blocks(len(rows), max(2 * len(grid.scores.items), 2500)):
        first = 2 * np.arange(len(rows[block]))
        # An item on which all models swing together is as unlikely as their mean is steady.
        swing = np.array([len(a) for a, _ in rows[block]]) ** -0.5 if grid.scores.has_items else 1
        means = averaged(grid.scores, rows[block])
        table = signed_gaps(means, grid.mix, first, first + 1, alpha, swing)
        tables.append(table.set_axis(models.index[models > 1][block]))
    return pd.concat(tables).sort_index().assign(models=models)


def _in_general(gaps: pd.DataFrame, means: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """A t interval over models, or families. The items' error is added, since they all share it.

    It is never surer than `means`, the answer for these models.
    """
    units = gaps.groupby(["pair", "unit"])["gap"].mean().groupby("pair")
    mean, df = units.mean(), units.size() - 1.0
    error = np.sqrt(units.sem() ** 2 + means["stderr"].fillna(0) ** 2)
    error = error.where(error > 1e-12 * mean.abs())
    reach = special.stdtrit(df, 1 - alpha / 2) * error
    columns = {
        "units": units.size(),
        "gap": mean,
        "low": mean - reach.clip(lower=means["gap"] - means["gap_low"]),
        "high": mean + reach.clip(lower=means["gap_high"] - means["gap"]),
        "p_value": (2 * special.stdtr(df, -mean.abs() / error)).clip(lower=means["p_value"]),
    }
    return pd.DataFrame(columns).add_prefix("general_")


def _pair_table(grid: Grid, always: Sequence[Pair], alpha: float) -> pd.DataFrame:
    names = list(grid.rows.columns)
    pairs = list(combinations(names, 2))
    if len(names) > MOST_PIPELINES:
        pairs = [pair for pair in pairs if grid.baseline in pair or {pair, pair[::-1]} & {*always}]
    gaps = fullest(model_gaps(grid, pairs, alpha))
    behind = mean_gaps(grid, gaps, alpha).query("gap < 0").index
    pairs = [pair[::-1] if at in behind else pair for at, pair in enumerate(pairs)]
    gaps = fullest(model_gaps(grid, pairs, alpha))
    means, raw = mean_gaps(grid, gaps, alpha), grid.systems.groupby("pipeline")["score"].mean()
    table = pd.DataFrame(pairs, columns=["pipeline_a", "pipeline_b"], dtype="str")
    table = table.join(means).join(_in_general(gaps, means, alpha))
    return table.assign(
        models=table["models"].fillna(0).astype(int),
        too_few=table["too_few"].eq(True),
        models_reversed=(gaps["gap"] < 0).groupby(gaps["pair"]).sum(),
        raw_gap=raw[table["pipeline_a"]].to_numpy() - raw[table["pipeline_b"]].to_numpy(),
        low_coverage=table.index.isin(gaps["pair"][~gaps["ranked"]]),
    ).sort_values("models", ascending=False, kind="stable", ignore_index=True)


def pair_table(grids: Sequence[Grid], alpha: float, always: Sequence[Pair] = ()) -> pd.DataFrame:
    """A row per pair of pipelines. `pipeline_a` leads on the models that they share.

    `raw_gap` sets each pipeline's own models against the other's, which confounds the two.
    """
    table = each(grids, lambda grid: _pair_table(grid, always, alpha))
    shared = [(grid.rows >= 0).T.to_numpy(float) for grid in grids]
    shared = [np.triu(ran @ ran.T, 1) for ran in shared if len(ran) > MOST_PIPELINES]
    # Pairs that were not compared still count, as tests that found nothing.
    possible = sum(int(np.count_nonzero(count)) for count in shared)
    for prefix in ("", "general_"):
        p = table[f"{prefix}p_value"].to_numpy(float)
        others = np.ones(max(possible - int(np.isfinite(p).sum()), 0))
        table[f"{prefix}p_adjusted"] = holm(np.concatenate([p, others]))[: len(p)]
    reasons = {
        "Unresolved: they share no model on any item.": table["models"] == 0,
        "Without `item`, `n` or `stderr`, the items' error is unknown, and left out in "
        "general.": table["gap_low"].isna(),
        "One model or family says nothing of models in general.": table["general_units"] < 2,
    }
    note = pd.Series(np.select([*reasons.values()], [*reasons], ""), dtype="str")
    return table.assign(resolved=table["p_adjusted"] < alpha, note=note.replace("", None))


def _effects(grid: Grid, alpha: float) -> pd.DataFrame:
    baseline = str(grid.baseline)
    others = grid.rows.columns.drop(baseline, errors="ignore")
    gaps = model_gaps(grid, [(name, baseline) for name in others], alpha)
    table = pd.concat([mean_gaps(grid, fullest(gaps), alpha).reset_index(), gaps.assign(models=1)])
    table = table.assign(pipeline=others[table["pair"]], baseline=baseline, task=grid.task)
    return table[["pipeline", "baseline", "task", "model", "models", *MEASURED]]


def effect_table(grids: Sequence[Grid], alpha: float) -> pd.DataFrame:
    """Each pipeline less the baseline. A null `task` is the whole benchmark, and a null `model`
    the mean over the models that ran under both.
    """
    whole = grids[0].task is None
    if whole and len(grids[0].scores.tasks) > 1:
        grids = [grids[0], *grids[0].by_task()]
    table = pd.concat([_effects(grid, alpha) for grid in grids], ignore_index=True)
    table = table.astype({"task": "str", "model": "str"})
    table.columns = table.columns.str.replace("gap", "effect")
    keys = [table["pipeline"], table["model"].fillna("")]
    on_task = table["task"].notna()
    table["p_adjusted"] = (
        table["p_value"].groupby([*keys, on_task]).transform(lambda p: holm(p.to_numpy()))
    )
    marks = {
        "sign_differs": on_task,
        "sign_differs_clearly": on_task & (table["p_adjusted"] < alpha),
    }
    for name, counted in marks.items():
        signs = table["effect"].where(counted).groupby(keys)
        differs = (signs.transform("min") < 0) & (signs.transform("max") > 0)
        # Pipelines that differ by task have no sign to compare.
        table[name] = differs.astype("boolean").where(np.full(len(table), whole))
    return table
