"""Symmetric label noise with predictions held fixed (Proposition 2, Figure 2a)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evalclaims.data.arrays import blocks
from evalclaims.data.facts import skipped
from evalclaims.data.matrix import Scores
from evalclaims.seeds import stream
from evalclaims.stats.label_flips import Channel
from evalclaims.stats.observed import Observed, observe
from evalclaims.stats.ranks import ranked, tied_ranks
from evalclaims.stats.weights import (
    Mix,
    Weighting,
    by_rows,
    item_weights,
    rankable,
    task_mix,
    weighted_scores,
)

COLUMNS = ("model", "eta", "score", "rank", "position", "score_sd", "expected", "proposition2")
NEEDS_BINARY = (
    "Label noise needs right-or-wrong scores per item: add `item`, with scores of 0 or 1."
)


def proposition2(accuracy: np.ndarray, eta: float, classes: np.ndarray | int) -> np.ndarray:
    """Expected accuracy when a share eta of labels move to one of the other K - 1 classes."""
    return (1 - eta - eta / (classes - 1)) * accuracy + eta / (classes - 1)


def noise_sweep(
    results: pd.DataFrame | Observed,
    etas: Sequence[float],
    *,
    draws: int = 25,
    flips: str = "shared",
    weighting: Weighting = None,
    split: str | None = None,
    min_coverage: float = 0.9,
    seed: int = 0,
) -> pd.DataFrame:
    """Scores and ranks at each flip rate, averaged over draws, beside their expectation.

    `expected` equals `proposition2` unless some predictions are not among the choices: no flip
    makes those right.
    """
    observed = observe(results, split, flips=True)
    scores, channel = observed.scores, observed.channel
    if channel is None:
        return skipped(COLUMNS, NEEDS_BINARY)
    mix = task_mix(scores, weighting)
    keep = rankable(scores, mix, min_coverage)
    if not keep.any():
        return skipped(COLUMNS, "No model covers enough items: lower `min_coverage`.")
    clean = weighted_scores(scores, mix)
    simulate = _shared_changes if flips == "shared" else _separate_changes
    drawn = clean[:, None] + simulate(channel, scores, mix, np.array(etas), draws, seed)
    slope = by_rows(scores, mix, lambda rows, w, _: (w * channel.mean[rows]).sum(axis=1)) - clean
    textbook = by_rows(
        scores, mix, lambda _, w, x: (w * proposition2(x, 1, channel.classes)).sum(1)
    )
    shown, nll, textbook_slope = scores.take(keep), observed.nll[keep], textbook - clean
    steps = []
    for step, eta in enumerate(etas):
        at_eta = drawn[:, keep, step]
        steps.append(
            ranked(shown, at_eta.mean(axis=0), nll).assign(
                eta=float(eta),
                score_sd=at_eta.std(axis=0, ddof=1),
                expected=(clean + eta * slope)[keep],
                proposition2=(clean + eta * textbook_slope)[keep],
                score_clean=clean[keep],
                rank_clean=tied_ranks(clean[keep]),
            )
        )
    table = pd.concat(steps, ignore_index=True)
    table.attrs = {"weighting": mix.name, "notes": [channel.note]}
    return table


def _draw(
    rng: np.random.Generator, classes: np.ndarray, etas: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which (items, etas) flip, and where to. One draw serves all rates, so none moves another."""
    return rng.random((len(classes), 1)) < etas, rng.integers(1, classes)


def _shared_changes(
    channel: Channel, scores: Scores, mix: Mix, etas: np.ndarray, draws: int, seed: int
) -> np.ndarray:
    """The (draws, systems, etas) change of score when all systems see the same flips."""
    rng, weights = stream(seed, "noise"), item_weights(scores, mix)
    changes = np.empty((draws, len(weights), len(etas)))
    for draw in range(draws):
        flipped, offset = _draw(rng, channel.classes, etas)
        after, hit = channel.flipped(offset), flipped.astype(float)
        for rows in blocks(*weights.shape):
            # fmax puts 0 where a score is missing, and so has no weight.
            change = after[rows] - np.fmax(scores.values[rows], 0)
            changes[draw, rows] = weights[rows] * change @ hit
    return changes


def _separate_changes(
    channel: Channel, scores: Scores, mix: Mix, etas: np.ndarray, draws: int, seed: int
) -> np.ndarray:
    """The same with flips of its own for each system."""
    changes, weights = np.empty((draws, len(scores.values), len(etas))), item_weights(scores, mix)
    for system, row in enumerate(map(np.nan_to_num, scores.values)):
        # Named by its scores, so that neither renaming nor adding a model moves the stream.
        rng = stream(seed, b"noise" + row.tobytes())
        for draw in range(draws):
            flipped, _ = _draw(rng, channel.classes, etas)
            after = rng.random(len(row)) < channel.mean[system]
            changes[draw, system] = weights[system] * (after - row) @ flipped
    return changes
