"""Put scores on one scale, with higher as better, and refuse percent beside fractions."""

import numpy as np
import pandas as pd

from evalclaims.data.table import present
from evalclaims.errors import InputError, listing, require_known
from evalclaims.sources.notes import Notes
from evalclaims.sources.options import ReadOptions, Scale, matching


def rescale(rows: pd.DataFrame, scale: Scale | dict[str, Scale] | None) -> pd.DataFrame:
    """Apply a stated scale. With none, scores stay as they are."""
    if scale is None:
        return rows
    score = rows["score"].to_numpy()
    signed = rows["@%"].eq(True).to_numpy() if "@%" in rows else np.zeros(len(rows), bool)
    divisor = np.ones(len(rows))
    for name, stated in (scale if isinstance(scale, dict) else {None: scale}).items():
        chosen = ~signed if name is None else ~signed & _rows_of(rows, name)
        top = {"percent": 100, "mixed": 100, "fraction": 1}.get(str(stated), np.inf)
        _refuse(rows, chosen & (score > top), f"is above {top}, so its scale is not {stated!r}")
        if stated == "mixed":
            chosen &= score > 1
        named = {"percent": 100, "mixed": 100, "fraction": 1, "raw": 1}
        divisor[chosen] = named[stated] if isinstance(stated, str) else stated
    stderr = {"stderr": rows["stderr"] / divisor} if "stderr" in rows else {}
    return rows.assign(score=score / divisor, **stderr)


def _rows_of(rows: pd.DataFrame, pattern: str) -> np.ndarray:
    columns = present(rows, ("task", "model", "metric"))
    names = [name for column in columns for name in rows[column].dropna().unique()]
    found = matching([pattern], names)
    if not found:
        require_known(pattern, names, "task, model or metric", "scale")
    return np.any([rows[column].isin(found) for column in columns], axis=0)


def check_one_scale(rows: pd.DataFrame) -> None:
    """Refuse scores that look like percentages in some cells and fractions in others."""
    score = rows["score"].to_numpy()
    low, high = (score > 0) & (score <= 1), score > 1
    if not (low.any() and high.any()) or np.nanmax(score) > 100 or np.nanmin(score) < 0:
        return
    cause = "looks like a {} beside {}"
    # One honest scale has values just above 1 too; two scales leave a gap.
    if score[high].min() > 5 and low.sum() < high.sum():
        _refuse(rows, low, cause.format("fraction", "percentages"))
    if score[high].min() > 5 or (
        high.mean() < 0.1 and (score[low] < 1).any() and np.median(score[high]) > 10
    ):
        _refuse(rows, high, cause.format("percentage", "fractions"))
    for column in present(rows, ("task", "model", "@file")):
        parts = rows.groupby(column, observed=True)["score"].agg(["max", "median", "count"])
        small = parts.index[(parts["max"] <= 1) & (parts["median"] > 0.1) & (parts["count"] > 2)]
        if (parts["median"] > 10).any():
            _refuse(rows, low & rows[column].isin(small), cause.format("fraction", "percentages"))


def _refuse(rows: pd.DataFrame, bad: np.ndarray, cause: str) -> None:
    if not bad.any():
        return
    row = rows.iloc[int(np.argmax(bad))]
    whose = ", ".join(f"{name} {row[name]!r}" for name in present(rows, ("model", "task", "item")))
    raise InputError(
        f"the score {row['score']:g} {cause}",
        "Correct the cell, or state the scale: 'percent', 'fraction', 'mixed' (values above 1 are "
        "percent), 'raw' (as they are), or a map of these by task or model",
        row["@file"],
        f"row {row.name} ({whose})",
    )


def orient(rows: pd.DataFrame, options: ReadOptions, notes: Notes) -> pd.DataFrame:
    """Negate scores of which lower is better, so that every analysis can take higher as better."""
    lower = options.lower_is_better
    if lower is None and "lower_is_better" in rows:
        flagged = rows["lower_is_better"].eq(True)
        lower = bool(flagged.any())
        if lower and not flagged.all():
            raise InputError(
                f"lower is better for {listing(rows.loc[flagged, 'metric'].unique())} only",
                "Choose metrics that point one way",
                place="metric",
            )
    # A table that was read before is negated already, unless its scores were turned back since.
    done = rows["@negated"].eq(True) if "@negated" in rows else pd.Series(False, rows.index)
    if lower and (rows["score"][done] > 0).any():
        done[:] = False
    if lower is None and done.any() and not done.all():
        raise InputError(
            "lower is better in only some of the files",
            "Set `lower_is_better`, or list them as separate `sources`",
            rows["@file"][done].iloc[0],
        )
    if not (done.any() if lower is None else lower):
        return rows.drop(columns="@negated", errors="ignore")
    notes.warn("Lower is better. In stored tables, scores are negated: -2.5 stands for 2.5.")
    return rows.assign(score=rows["score"].where(done, 0 - rows["score"]), **{"@negated": True})
