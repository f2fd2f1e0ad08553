"""Symmetric label noise with predictions held fixed (Proposition 2, Figure 2a)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evalclaims.analysis.ranks import clean_nll, ranked, tied_ranks
from evalclaims.analysis.weights import Weighting, item_weights, rankable, task_mix
from evalclaims.errors import InputError
from evalclaims.matrix import Cells, from_cells, locate
from evalclaims.seeds import stream
from evalclaims.table import encode, numbers, present, skipped

COLUMNS = ("model", "eta", "score", "rank", "position", "score_sd", "expected", "proposition2")
NEEDS_BINARY = (
    "Label noise needs right-or-wrong scores per item: add `item`, with scores of 0 or 1."
)


@dataclass(frozen=True)
class Channel:
    """What each system would score on each item if the item's label were flipped.

    A flip moves the label by an offset from 1 to K - 1, and pays the systems whose wrong
    prediction lies at that offset.
    """

    classes: np.ndarray  # (items,) K
    mean: np.ndarray  # (systems, items) the expected score after a flip
    offsets: np.ndarray | None  # per row of the table; 0 if no flip can make the row right
    cells: Cells
    note: str

    def flipped(self, offset: np.ndarray) -> np.ndarray:
        """The (systems, items) scores if every label moved by its (items,) offset."""
        if self.offsets is None:
            return self.mean
        hit = self.offsets == offset[self.cells.item_of]
        return np.nan_to_num(self.cells.mean(np.where(np.isnan(self.offsets), np.nan, hit)))

    def offset_matrix(self) -> np.ndarray:
        """The (systems, items) offsets; NaN, which equals nothing, where they are unknown."""
        if self.offsets is None:
            return np.broadcast_to(np.nan, self.mean.shape)
        return self.cells.mean(self.offsets)


def proposition2(accuracy: np.ndarray, eta: float, classes: np.ndarray | int) -> np.ndarray:
    """Expected accuracy when a share eta of labels move to one of the other K - 1 classes."""
    return (1 - eta - eta / (classes - 1)) * accuracy + eta / (classes - 1)


def noise_channel(cells: Cells) -> Channel:
    """Take K from `n_choices`, else from the labels seen; without either a flip inverts a mark."""
    rows, item_of = cells.rows, cells.item_of
    score = numbers(rows, "score")
    label_of, prediction_of, seen = _class_codes(cells)
    classes, note = _classes(cells, seen)
    wrong = 1 - score
    offsets = None
    if prediction_of is not None and label_of is not None and (seen <= classes).all():
        # Options that are never the label still count as choices when K says there are more.
        choice = (prediction_of >= 0) & (prediction_of < classes[item_of]) & (label_of >= 0)
        offsets = wrong * choice * ((prediction_of - label_of) % classes[item_of])
        wrong = np.where(np.isnan(score), np.nan, offsets > 0)
    mean = np.nan_to_num(cells.mean(wrong)) / (classes - 1)
    return Channel(classes, mean, offsets, cells, note)


def _class_codes(cells: Cells) -> tuple[np.ndarray | None, np.ndarray | None, np.ndarray]:
    """Each row's label and prediction as a class of its task, and each item's count of labels.

    A task's labels come first; predictions that are never a label follow, commonest first.
    """
    rows = cells.rows
    task_of, _ = encode(cells.items, ["task"])
    if not present(rows, ["label"]):
        return None, None, np.zeros(len(task_of), int)
    given = present(rows, ["label", "prediction"])
    answers = pd.DataFrame(
        {
            "task": np.tile(task_of[cells.item_of], len(given)),
            "answer": pd.concat([rows[name] for name in given], ignore_index=True),
        }
    )
    code, classes = encode(answers, ["task", "answer"])
    classes["is_label"] = np.bincount(code[: len(rows)], minlength=len(classes)) > 0
    classes["uses"] = np.bincount(code)
    known = classes.dropna().sort_values(["is_label", "uses"], ascending=False, kind="stable")
    index = known.groupby("task").cumcount().reindex(classes.index, fill_value=-1).to_numpy()
    labels = np.bincount(known["task"].astype(int), known["is_label"], task_of.max() + 1)
    predictions = index[code[len(rows) :]] if "prediction" in given else None
    return index[code[: len(rows)]], predictions, labels[task_of].astype(int)


def _classes(cells: Cells, seen: np.ndarray) -> tuple[np.ndarray, str]:
    if "n_choices" in cells.items:
        classes = cells.items["n_choices"].to_numpy(float)
        bad = ~(classes >= 2) | (classes % 1 != 0)
        if bad.any():
            raise InputError(
                f"item {cells.items['item'].iloc[bad.argmax()]!r} has {classes[bad.argmax()]}",
                "Give every item a whole number of 2 or more",
                place="column 'n_choices'",
            )
        return classes.astype(int), "The number of classes is `n_choices`."
    if seen.any():
        classes = np.maximum(seen, 2)
        span = " to ".join(map(str, sorted({classes.min(), classes.max()})))
        return classes, f"The number of classes ({span}) is that of the labels seen in each task."
    return np.full(len(seen), 2), "With no `label` or `n_choices`, a flip swaps pass and fail."


def noise_sweep(
    results: pd.DataFrame,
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
    cells = locate(results, split)
    scores = from_cells(cells)
    if not scores.binary:
        return skipped(COLUMNS, NEEDS_BINARY)
    mix = task_mix(scores, weighting)
    keep = rankable(scores, mix, min_coverage)
    if not keep.any():
        return skipped(COLUMNS, "No model covers enough items: lower `min_coverage`.")
    channel = noise_channel(cells)
    weights, values = item_weights(scores, mix), np.nan_to_num(scores.values)
    clean = (weights * values).sum(axis=1)
    simulate = _shared_changes if flips == "shared" else _separate_changes
    drawn = clean[:, None] + simulate(channel, weights, values, np.array(etas), draws, seed)
    slope = (weights * (channel.mean - values)).sum(axis=1)
    textbook_slope = (weights * (proposition2(values, 1, channel.classes) - values)).sum(axis=1)
    shown, nll = scores.take(keep), clean_nll(cells)[keep]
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
    channel: Channel,
    weights: np.ndarray,
    values: np.ndarray,
    etas: np.ndarray,
    draws: int,
    seed: int,
) -> np.ndarray:
    """The (draws, systems, etas) change of score when all systems see the same flips."""
    rng = stream(seed, "noise")
    changes = []
    for _ in range(draws):
        flipped, offset = _draw(rng, channel.classes, etas)
        changes.append(weights * (channel.flipped(offset) - values) @ flipped)
    return np.array(changes)


def _separate_changes(
    channel: Channel,
    weights: np.ndarray,
    values: np.ndarray,
    etas: np.ndarray,
    draws: int,
    seed: int,
) -> np.ndarray:
    """The same with flips of its own for each system."""
    changes = np.empty((draws, len(values), len(etas)))
    for system, row in enumerate(values):
        # Named by its scores, so that neither renaming nor adding a model moves the stream.
        rng = stream(seed, b"noise" + row.tobytes())
        for draw in range(draws):
            flipped, _ = _draw(rng, channel.classes, etas)
            after = rng.random(len(row)) < channel.mean[system]
            changes[draw, system] = weights[system] * (after - row) @ flipped
    return changes
