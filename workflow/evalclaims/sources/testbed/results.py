"""Cached predictions as a results table."""

import numpy as np
import pandas as pd

from evalclaims.data.table import counts, select_split
from evalclaims.sources.testbed.data import TASKS


def results_table(predictions: pd.DataFrame, data: pd.DataFrame, clip: float) -> pd.DataFrame:
    """Score each prediction against its item's label."""
    rows = predictions.merge(data[["item", "split", "task", "label"]], on="item", validate="m:1")
    likelihood = np.where(rows["label"] == 1, rows["probability"], 1 - rows["probability"])
    results = rows[["model", "split", "task", "item"]].assign(
        score=(rows["prediction"] == rows["label"]).astype(float),
        label=rows["label"].astype("str"),
        prediction=rows["prediction"].astype("str"),
        n_choices=2,
        nll=-np.log(np.clip(likelihood, clip, 1 - clip)),
        family=rows["family"],
    )
    results.attrs = {"counts": counts(select_split(results))}
    return results


def pair_crossing(lead: pd.Series, task: pd.Series) -> dict[str, float]:
    """From one model's lead on each item: its lead on each task, and the p at which it is zero."""
    at_0, at_1 = lead.groupby(task).mean().reindex(TASKS)
    p_star = at_0 / (at_0 - at_1) if at_0 != at_1 else np.nan
    return {"gap_z0": at_0, "gap_z1": at_1, "p_star": p_star}


def seed_crossings(results: pd.DataFrame, pair: list[str]) -> pd.DataFrame:
    """A row per training run, with the p* of the tuned pair."""
    scores = results.pivot(index=["replicate", "task", "item"], columns="model", values="score")
    leads = (scores[pair[0]] - scores[pair[1]]).rename("lead").reset_index()
    return pd.DataFrame(
        {"replicate": name, "model_a": pair[0], "model_b": pair[1]}
        | pair_crossing(run["lead"], run["task"])
        for name, run in leads.groupby("replicate")
    )
