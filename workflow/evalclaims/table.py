"""The results table: its columns, its key and the checks that every source passes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from evalclaims.arrays import blocks
from evalclaims.errors import InputError, listing, suggestion
from evalclaims.schema import KEY


def present(frame: pd.DataFrame, columns: Sequence[str]) -> list[str]:
    """Those of the columns that the table has and that hold a value."""
    return [name for name in columns if name in frame and frame[name].notna().any()]


def used_codes(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """A categorical column's codes, and a mask of those in use, whose last entry is for null."""
    codes, used = column.array.codes, np.zeros(len(column.cat.categories) + 1, bool)
    used[codes] = True
    return codes, used


def distinct(column: pd.Series) -> list[Any]:
    """The values of a column, without null, in order of appearance."""
    return list(pd.Series(column.unique()).dropna())


def encode_column(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Integer codes and their sorted text values, so that row order changes no code."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, used = used_codes(column)
        values = [*column.cat.categories, None]
    else:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        used = np.ones(len(values), bool)
    text = pd.Index(values, object)[used].astype("str")
    order, levels = pd.factorize(text, sort=True, use_na_sentinel=False)
    renumbered = np.zeros(len(used), code_type(len(levels)))
    renumbered[used] = order
    same = not (len(codes) and codes.min() < 0) and (order == np.flatnonzero(used)).all()
    return codes if same else renumbered[codes], levels


def code_type(count: int) -> np.dtype:
    """The narrowest signed integers that can number so many values."""
    return np.min_scalar_type(-count - 1)


def encode(frame: pd.DataFrame, columns: Sequence[str]) -> tuple[np.ndarray, pd.DataFrame]:
    """A code for each row's combination of the columns, and the combinations in sorted order."""
    codes = np.zeros(len(frame), np.int8)
    levels = pd.DataFrame(index=range(1))
    for name in columns:
        inner, values = encode_column(frame[name])
        if len(levels) == 1:
            codes, kept = inner, np.arange(len(values))
        else:
            codes, kept = combined(codes, len(levels), inner, len(values))
        levels = levels.iloc[kept // len(values)].reset_index(drop=True)
        levels[name] = values[kept % len(values)]
    return codes, levels


def combined(
    outer: np.ndarray, outers: int, inner: np.ndarray, inners: int
) -> tuple[np.ndarray, np.ndarray]:
    """Codes for the pairs that occur, and each one's place among all possible pairs."""
    pairs = outer.astype(code_type(outers * inners))
    pairs *= inners
    pairs += inner
    if outers * inners > 2 * len(pairs):
        return pd.factorize(pairs.astype(np.int64), sort=True)
    # A table of all possible pairs is no larger than the rows, and much faster than hashing.
    used = np.zeros(outers * inners, bool)
    used[pairs] = True
    number = np.cumsum(used, dtype=pairs.dtype) - 1
    for part in blocks(len(pairs), 1):
        pairs[part] = number[pairs[part]]
    return pairs, np.flatnonzero(used)


def has_repeats(frame: pd.DataFrame, columns: Sequence[str]) -> bool:
    """Whether two rows agree in all the columns, found without listing the combinations."""
    outer, levels = encode(frame, columns[1:])
    inner, values = encode_column(frame[columns[0]])
    return len(combined(outer, len(levels), inner, len(values))[1]) < len(frame)


def constant(value: str, size: int) -> pd.Categorical:
    """A text column with one value, at a byte a row."""
    return pd.Categorical.from_codes(np.zeros(size, np.int8), pd.Index([value], dtype="str"))


def stack(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate tables, keeping categorical columns categorical."""
    if len(parts) == 1:
        return parts[0]
    kinds = {
        name: None for part in parts for name in part.select_dtypes("category") if name[0] != "@"
    }
    stacked = pd.concat(parts)
    return stacked.astype(dict.fromkeys(kinds, "str")).astype(dict.fromkeys(kinds, "category"))


def numbers(frame: pd.DataFrame, column: str) -> np.ndarray:
    """A numeric column as floats, with NaN for null. Single precision is not widened."""
    values = frame[column]
    if not pd.api.types.is_numeric_dtype(values):
        values = pd.to_numeric(values, errors="coerce")
        _refuse_cells(frame, column, values.isna() & frame[column].notna(), "is not a number")
    result = (
        values.to_numpy()
        if values.dtype in (float, np.float32)
        else values.to_numpy(float, na_value=np.nan)
    )
    _refuse_cells(frame, column, np.isinf(result), "is not finite")
    return result


def _refuse_cells(frame: pd.DataFrame, column: str, bad: np.ndarray, cause: str) -> None:
    if bad.any():
        row = int(np.argmax(bad))
        raise InputError(
            f"{str(frame[column].iloc[row])!r} {cause}",
            "Give a number, or null where the value is missing",
            place=f"row {frame.index[row]}, column {column!r}",
        )


def check_columns(frame: pd.DataFrame) -> None:
    """Refuse a table that lacks what every analysis needs."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"results must be a DataFrame, not {type(frame).__name__}",
            "Load a file with evalclaims.read first",
        )
    if frame.columns.has_duplicates:
        twice = listing(frame.columns[frame.columns.duplicated()])
        raise InputError(f"the column {twice} appears twice", "Rename or drop one")
    for name in ("model", "score"):
        if name not in frame:
            raise InputError(
                f"the table has no column {name!r}",
                f"Rename one of {listing(frame.columns)}, or use evalclaims.read with columns=",
            )
    if frame.empty:
        raise InputError("the table has no rows", "Check the file and any filters")
    for name in ("model", *present(frame, ("replicate", "split", "task", "item"))):
        empty = frame[name].isna()
        if empty.any():
            raise InputError(
                "the cell is empty, while other rows have a value",
                f"Fill in {name!r} on every row",
                place=f"row {frame.index[empty.argmax()]}, column {name!r}",
            )


def check_key(frame: pd.DataFrame) -> None:
    """Refuse two rows for one key, naming them and the columns that tell them apart."""
    key = present(frame, KEY)
    if not has_repeats(frame, key):
        return
    codes = encode(frame, key)[0]
    repeated = pd.Index(codes).duplicated()
    rows = frame[codes == codes[repeated.argmax()]]
    apart = [
        "the file they are in (@file)" if name == "@file" else str(name).removeprefix("@")
        for name in frame
        if name != "score" and rows[name].astype("str").nunique(dropna=False) > 1
    ]
    remedy = "If they are samples of one item, number them in a `repeat` column; else remove one"
    if apart:
        remedy = (
            f"They differ in {listing(apart)}: make that part of the model's name, "
            "map it to `pipeline`, `task`, `item` or `repeat`, or filter on it"
        )
    named = ", ".join(f"{name} {str(rows[name].iloc[0])!r}" for name in key)
    raise InputError(
        f"{len(rows)} rows have the same {named} ({repeated.sum():,} repeated in all)",
        remedy,
        place="rows " + " and ".join(map(str, rows.index[:4])),
    )


def has_split(frame: pd.DataFrame, split: str) -> bool:
    return "split" in frame and bool((frame["split"] == split).any())


def select_split(frame: pd.DataFrame, split: str | None = None) -> pd.DataFrame:
    """The rows to score: the named split, or `test` if the table has splits."""
    if not present(frame, ["split"]):
        if split is None:
            return frame
        raise InputError(
            f"the table has no `split` column to pick {split!r} from", "Remove the setting"
        )
    wanted = split or "test"
    chosen = frame["split"] == wanted
    if not chosen.any():
        raise InputError(
            f"no row is in the split {wanted!r}",
            f"Set `split`. {suggestion(wanted, frame['split'].unique())}",
            place="column 'split'",
        )
    return frame if chosen.all() else frame[chosen]


def counts(results: pd.DataFrame) -> dict[str, int]:
    """How many models, pipelines, tasks and items a table has."""
    keys = {
        "models": ["model"],
        "pipelines": ["pipeline"],
        "tasks": ["task"],
        "items": ["task", "item"],
    }
    return {
        name: len(encode(results, present(results, columns))[1])
        for name, columns in keys.items()
        if columns[-1] in results
    }


def system_names(table: pd.DataFrame, suffix: str = "") -> pd.Series:
    """How a model, with its pipeline if it has one, is named in text and figures."""
    names = table[f"model{suffix}"].astype("str")
    if f"pipeline{suffix}" not in table:
        return names
    return names + (" [" + table[f"pipeline{suffix}"].astype("str") + "]").fillna("")


def unparsed_rates(rows: pd.DataFrame, system_of: np.ndarray) -> np.ndarray:
    """Each system's share of scored, labelled rows with no prediction; NaN if it gives none."""
    asked = rows["score"].notna() & rows.get("label", rows["score"]).notna()
    answered = rows["prediction"].notna()
    size = int(system_of.max()) + 1

    def tally(rows: pd.Series) -> np.ndarray:
        parts = (system_of[part][rows.to_numpy()[part]] for part in blocks(len(rows), 1))
        return sum((np.bincount(part, minlength=size) for part in parts), np.zeros(size))

    counts = tally(asked)
    # A system that scores without any prediction comes from a source that does not record them.
    unrecorded = (tally(answered) == 0) & (tally(rows["score"].notna() & (rows["score"] != 0)) > 0)
    known = ~unrecorded & (counts > 0)
    unparsed = tally(asked & ~answered)
    return np.divide(unparsed, counts, out=np.full(len(counts), np.nan), where=known)


def skipped(columns: Sequence[str], reason: str) -> pd.DataFrame:
    """The result of an analysis that does not apply: no rows, and what would unlock it."""
    table = pd.DataFrame({name: [] for name in columns})
    table.attrs["skipped"] = reason
    return table
