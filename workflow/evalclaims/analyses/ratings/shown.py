"""What the figures and the charts of ratings both draw."""

import pandas as pd

# Each change of the pool, with its name and its height within a model's row.
POOLS = (
    ("drop", "an opponent dropped", -0.25),
    ("duplicate", "one duplicated", 0),
    ("top", "the top k alone", 0.25),
)


def places_gained(pools: pd.DataFrame, change: str, models: pd.Series) -> pd.DataFrame:
    """A row for each of `models`: the `min` and `max` of its gains under one kind of change."""
    rows = pools[pools["change"] == change]
    gains = (rows["rank_before"] - rows["rank"]).groupby(rows["model"])
    return gains.agg(["min", "max"]).reindex(models).reset_index(drop=True)


def other_judges(rating_judges: pd.DataFrame) -> list[str]:
    """All but the first, which takes the scores as given and so changes nothing."""
    return list(rating_judges["judge"].unique()[1:])
