"""All that the analyses take from a results table, so that its rows need not stay in memory."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evalclaims.data.matrix import Scores, from_cells, locate, score_matrix
from evalclaims.data.table import has_split, numbers, present
from evalclaims.stats.label_flips import Channel, noise_channel


@dataclass(frozen=True)
class Observed:
    scores: Scores
    nll: np.ndarray  # each system's mean negative log-likelihood; NaN where the table gives none
    train: Scores | None  # the `train` rows, unless those are the ones scored
    channel: Channel | None  # if asked for, and scores are right or wrong


def observe(
    results: pd.DataFrame | Observed, split: str | None = None, *, flips: bool = False
) -> Observed:
    if isinstance(results, Observed):
        return results
    cells = locate(results, split)
    nll = np.full(len(cells.systems), np.nan)
    if present(cells.rows, ["nll"]):
        nll = (
            pd.DataFrame(cells.mean(numbers(cells.rows, "nll")), copy=False).mean(axis=1).to_numpy()
        )
    # Before the matrix exists, since the channel needs room to work.
    channel = noise_channel(cells) if flips and cells.binary else None
    trained = split != "train" and has_split(results, "train")
    return Observed(
        from_cells(cells), nll, score_matrix(results, "train") if trained else None, channel
    )
