"""How many items a comparison needs, and what a given number can detect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from evalclaims.claims.systems import one_system
from evalclaims.data.arrays import divide
from evalclaims.data.cells import Cells, locate
from evalclaims.data.matrix import from_cells
from evalclaims.data.table import numbers
from evalclaims.errors import InputError
from evalclaims.stats.contrasts import Contrasts
from evalclaims.stats.intervals import alpha_of
from evalclaims.stats.sampling import Random, Sample
from evalclaims.stats.scale import SHARES
from evalclaims.stats.units import Units, percent, rounded
from evalclaims.stats.weights import Weighting, item_weights, task_mix


@dataclass(frozen=True)
class Pilot:
    """The error of a gap on n items: its variance is `variance` / n, and its limit is padded."""

    variance: float
    pad: float  # times 1 / n: what the interval adds for small samples
    units: Units
    width: float = np.nan  # if items are right or wrong, the distance between the two scores
    gap: float = 0  # as seen

    def variance_at(self, gap: float) -> float:
        """Right-or-wrong items keep their share of disagreements, unless the gap needs more."""
        if np.isnan(self.width):
            return self.variance
        return max(self.variance + self.gap**2, abs(gap) * self.width) - gap**2

    def items_for(self, distance: float, gap: float, z: float) -> int:
        """Solves distance = z * sqrt(variance / n) + pad / n."""
        spread = z * np.sqrt(self.variance_at(gap))
        return int(
            np.ceil(((spread + np.sqrt(spread**2 + 4 * distance * self.pad)) / (2 * distance)) ** 2)
        )

    def distance_for(self, items: int, z: float) -> float:
        return z * np.sqrt(self.variance_at(0) / items) + self.pad / items


def plan(
    results: pd.DataFrame | None = None,
    gap: float | None = None,
    power: float = 0.8,
    weighting: Weighting = None,
    *,
    margin: float | None = None,
    items: int | None = None,
    models: Sequence[str] | None = None,
    rates: Sequence[float] | None = None,
    discordant: float | None = None,
    item_cost: float = 10,
    confidence: float = 0.95,
    split: str | None = None,
) -> pd.DataFrame:
    """One row: the `items` needed to detect a gap or clear a margin, or the `gap` that they detect.

    Parameters
    ----------
    results : DataFrame, optional
        A pilot. More items are taken to come in its proportions of tasks, clusters and repeats.
    gap : float, optional
        The true gap. By default 2 points, the gap between `rates`, or 0 beside a `margin`.
    margin : float, optional
        Plan to show that a model is no worse than this, as `evalclaims gate` does.
    items : int, optional
        Find the smallest gap that this many items detect.
    models : two names, optional
        By default the pilot's two best.
    rates : two shares, optional
        In place of a pilot: both models' accuracies, and in `discordant` the share of items that
        just one gets right. Without that they are taken to err independently, which plans high.
    item_cost : float
        What a new item costs, counted in samples of both models. It decides `better_buy`.

    Examples
    --------
    >>> import evalclaims
    >>> int(evalclaims.plan(rates=(0.82, 0.80), discordant=0.1)["items"][0])
    2054
    """
    _check_request(results, gap, power, margin, items, rates)
    tail = alpha_of(confidence) / (2 if margin is None else 1)
    row: dict[str, Any] = {}
    if results is None:
        assert rates is not None
        pilot = _from_rates(rates, discordant)
    else:
        pilot, row = _from_results(results, weighting, split, models, tail, item_cost)
    z = special.ndtri(power) - special.ndtri(tail)
    if items is None:
        gap = _planned_gap(gap, margin, pilot, results is None)
        items = pilot.items_for(abs(gap) if margin is None else gap + margin, gap, z)
    else:
        gap = pilot.distance_for(items, z) - (margin or 0)
    row |= {"gap": gap, "margin": margin or np.nan, "power": power, "items": items}
    return pd.DataFrame([row | {"sentence": _sentence(row, pilot.units)}])


def _check_request(
    results: Any,
    gap: float | None,
    power: float,
    margin: float | None,
    items: int | None,
    rates: Any,
) -> None:
    problems = {
        ("it needs a pilot or two rates", "Give one of them, not both"): (results is None)
        == (rates is None),
        ("`gap` and `items` follow from each other", "Give one"): None not in (gap, items),
        (f"the power is {power}", "Give a chance from 0.5 to below 1"): not 0.5 <= power < 1,
        (f"the margin is {margin}", "Give one above 0"): margin is not None and not margin > 0,
        (f"the size is {items}", "Give 2 or more items"): items is not None and items < 2,
    }
    for (cause, remedy), found in problems.items():
        if found:
            raise InputError(cause, remedy, "plan")


def _planned_gap(gap: float | None, margin: float | None, pilot: Pilot, stated: bool) -> float:
    top = pilot.units.top
    if gap is None and not (stated or margin or top):
        raise InputError("the scale has no usual gap", "State the `gap` to detect", "plan")
    if gap is None:
        gap = pilot.gap if stated else 0.0 if margin else 0.02 * (top or 1)
    if not (abs(gap) if margin is None else gap + margin) > 0:
        raise InputError("no number of items can show that", "State a larger `gap`", "plan")
    if top and max(abs(gap), margin or 0) >= top:
        raise InputError(
            f"scores run from 0 to {top:g}", "State the gap and margin on that scale", "plan"
        )
    return gap


def _from_rates(rates: Sequence[float], discordant: float | None) -> Pilot:
    if len(rates) != 2 or not all(0 <= rate <= 1 for rate in rates):
        raise InputError(f"{rates!r} is not valid", "Give two shares from 0 to 1", place="rates")
    a, b = rates
    least, most = abs(a - b), min(a + b, 2 - a - b)
    if discordant is None:
        discordant = a * (1 - b) + b * (1 - a)
    if not least - 1e-12 <= discordant <= most + 1e-12:
        remedy = f"These rates allow {least:g} to {most:g}"
        raise InputError(f"{discordant:g} is not possible", remedy, place="discordant")
    # The exact test pays about one item for continuity.
    return Pilot(discordant - (a - b) ** 2, 1, Units(False, SHARES), width=1, gap=a - b)


def _from_results(
    results: pd.DataFrame,
    weighting: Weighting,
    split: str | None,
    models: Sequence[str] | None,
    tail: float,
    item_cost: float,
) -> tuple[Pilot, dict[str, Any]]:
    cells = locate(results, split)
    sample = Sample.of(from_cells(cells), weighting)
    scores, rows = sample.scores, _two_models(sample, models)
    if scores.runs or sample.random is Random.TASKS:
        cause = "more items would not narrow the error from training runs or between tasks"
        raise InputError(cause, "Plan from one run's items, or from scores with `n`", "plan")
    pair = Contrasts.of(sample, *rows[:, None])
    n, gap, variance = (float(x[0]) for x in (pair.estimate.n, pair.gap, pair.estimate.variance))
    low, high = pair.interval(2 * tail)
    pad = (high[0] - low[0]) / 2 + special.ndtri(tail) * np.sqrt(variance)
    if not np.isfinite(pad * n) or (pad <= 0 and variance == 0):
        raise InputError(
            "the pilot shows no error to plan from", "Add items that both have", "plan"
        )
    units = Units(bool(results.attrs.get("lower_is_better")), sample.scale.ends)
    width = np.ptp(sample.scale.ends or SHARES) if pair.exact[0] else np.nan
    row: dict[str, Any] = {"model_a": scores.names[rows[0]], "model_b": scores.names[rows[1]]}
    row |= {"pilot_items": n, "too_few": bool(pair.too_few[0])}
    if "cluster" in scores.items:
        row["items_per_cluster"] = len(scores.items) / len(np.unique(scores.cluster_of))
    if scores.averaged and scores.has_items:
        row |= _repeats(cells, weighting, rows, variance, item_cost)
    return Pilot(n * variance, n * max(pad, 0), units, width, gap), row


def _two_models(sample: Sample, models: Sequence[str] | None) -> np.ndarray:
    if models is None and len(sample.order) > 1:
        return sample.order[:2]
    if models is None or isinstance(models, str) or len({*models}) != 2:
        raise InputError(
            "a plan is for two models", "Name two that are in the pilot", place="models"
        )
    return np.array([one_system(sample.scores, name, "models") for name in models])


def _repeats(
    cells: Cells, weighting: Weighting, rows: np.ndarray, variance: float, item_cost: float
) -> dict[str, Any]:
    """The part of the gap's variance that more samples of the same items would remove."""
    scores, score = from_cells(cells), numbers(cells.rows, "score").astype(float)
    counts = np.array(
        [
            np.bincount(
                cells.item_of[(cells.system_of == row) & ~np.isnan(score)],
                minlength=len(cells.items),
            )
            for row in rows
        ]
    )
    spread = (cells.mean(score**2) - scores.values**2)[rows]
    shared, several = counts.all(axis=0), counts > 1
    if not several.any():
        return {}
    # An item with one sample shows no spread, so it gets the usual one.
    of_a_sample = divide(spread * counts, counts - 1.0)
    of_a_sample = np.where(several, of_a_sample, of_a_sample[several].mean())
    paired = replace(scores, values=np.where(shared, scores.values, np.nan))
    weights = item_weights(paired, task_mix(scores, weighting))[rows]
    within = (weights**2 * divide(of_a_sample, counts, 0)).sum()
    share, repeats = (min(within / variance, 1) if variance else 0.0), counts[:, shared].mean()
    # Twice the items halve all the variance, and twice the repeats halve only this share of it.
    buy = "repeats" if share / repeats > 1 / (repeats + item_cost) else "items"
    return {
        "repeats": repeats,
        "variance_from_samples": share,
        "item_cost": item_cost,
        "better_buy": buy,
    }


def _sentence(row: dict[str, Any], units: Units) -> str:
    gap, chance = units.named_gap(units.gaps([row["gap"]])[0]), percent(row["power"])
    size = f"{row['items']:,} items"
    if "items_per_cluster" in row:
        size += f", in about {np.ceil(row['items'] / row['items_per_cluster']):,.0f} clusters,"
    text = f"{size} detect a true gap of {gap} with a chance of {chance}."
    if not np.isnan(row["margin"]):
        text = (
            f"{size} show a model to be no worse than {units.margin(row['margin'])} with a chance "
            f"of {chance}, if its true gap is {gap}."
        )
    if "model_a" in row:
        text += (
            f" This is for two models that disagree as {row['model_a']} and {row['model_b']} do."
        )
    if "better_buy" in row:
        text += (
            f" At {rounded(row['repeats'])} samples an item, "
            f"{row['variance_from_samples']:.0%} of the "
            f"variance is from sampling and the rest from the items. More {row['better_buy']} are "
            f"the better buy, if a new item costs as much as {row['item_cost']:g} samples."
        )
    return f"{text} The pilot is too small to rely on." if row.get("too_few") else text
