"""The kinds of point that the figure and the chart tell apart."""

import pandas as pd

CHOSEN = "cheapest shown to be near the best"


def groups(frontier: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The models that could be placed, under their names in a legend. A group may be empty."""
    placed = frontier[frontier["on_frontier"].notna()]
    efficient, dominated = placed["on_frontier"], placed["dominated"]
    return {
        "on the frontier": placed[efficient & ~dominated],
        "shown to be dominated": placed[dominated],
        "off the frontier": placed[~efficient & ~dominated],
    }


def staircase(frontier: pd.DataFrame, cost: str) -> pd.DataFrame:
    """The corners of the line of the best score that each budget buys."""
    steps = frontier[frontier["on_frontier"].fillna(False)].sort_values(cost)
    x, y = (steps[name].repeat(2).to_numpy() for name in (cost, "score"))
    return pd.DataFrame({"x": x[1:], "y": y[:-1]})
