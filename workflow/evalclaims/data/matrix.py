"""The results table as a system-by-item matrix, the form in which analyses compute."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from evalclaims.data import table
from evalclaims.data.arrays import blocks, task_means
from evalclaims.data.codes import encode, encode_column
from evalclaims.data.schema import NUMBERS
from evalclaims.errors import InputError, listing

SINGLE_TASK = "all"
# With this share of scores at the ends of their range, the scale is taken to end there.
PILE = 0.1


@dataclass(frozen=True)
class Run:
    """One replicate: a training run of each method."""

    name: str
    columns: np.ndarray  # the items that it was tested on
    values: np.ndarray  # (systems, columns)

    def take(self, rows: np.ndarray | slice, kept: np.ndarray) -> "Run":
        """Some systems, on the items whose positions are `kept`."""
        inside = np.isin(self.columns, kept)
        columns = np.searchsorted(kept, self.columns[inside])
        return Run(self.name, columns, self.values[rows][:, inside])


@dataclass(frozen=True)
class Scores:
    """A system is a model under one pipeline. Items are sorted by task.

    In a task-level table each task is one column, and `items` has no `item`.
    """

    systems: pd.DataFrame  # model; pipeline, family, size where given
    items: pd.DataFrame  # task; item, group, cluster, flaw, n_choices, has_image where given
    values: np.ndarray  # (systems, items), repeats averaged, NaN where missing
    binary: bool  # every row of the table scored 0 or 1
    n: np.ndarray | None = None  # like values: items behind a task-level score
    stderr: np.ndarray | None = None  # like values: its standard error
    averaged: bool = False  # some values are means of several rows
    runs: tuple[Run, ...] = ()  # empty unless there are two or more replicates
    scale: tuple[float, float] | None = None  # the lowest and highest possible score, if known
    lift: np.ndarray | None = None  # (systems, tasks): what a floor at chance added to each mean
    scored: np.ndarray | None = None  # like values: the share of repeats that did not fail

    @property
    def has_items(self) -> bool:
        return "item" in self.items

    @property
    def keys(self) -> pd.DataFrame:
        """The columns that identify a system in a result."""
        return self.systems.filter(["model", "pipeline"])

    @property
    def flawed(self) -> np.ndarray:
        """A mask of the items with a `flaw`."""
        return self.items.reindex(columns=["flaw"])["flaw"].notna().to_numpy()

    @property
    def redrawn(self) -> bool:
        """Whether each replicate has items of its own."""
        return sum(len(run.columns) for run in self.runs) == len(self.items)

    @cached_property
    def bounds(self) -> tuple[float, float] | None:
        """The ends of the scale, if they are known or if scores pile up at one, as marks do."""
        if self.binary or self.scale:
            return self.scale or (0.0, 1.0)
        if not self.has_items or np.isnan(self.values).all():
            return None
        low, high = float(np.nanmin(self.values)), float(np.nanmax(self.values))
        at_ends = [np.count_nonzero(self.values == end) for end in (low, high)]
        if sum(at_ends) - 2 < PILE * np.count_nonzero(~np.isnan(self.values)):
            return None
        # A pile at one end says nothing of the other, unless it is full marks out of 1.
        if min(at_ends) < 2 and not (low >= 0 and high == 1):
            return None
        return (0.0, 1.0) if low >= 0 and high <= 1 else (low, high) if low < high else None

    @cached_property
    def task_of(self) -> np.ndarray:
        """Each item's row in `tasks`."""
        return pd.factorize(self.items["task"])[0]

    @cached_property
    def starts(self) -> np.ndarray:
        """Each task's first column."""
        return np.flatnonzero(np.diff(self.task_of, prepend=-1))

    @cached_property
    def by_task(self) -> tuple[np.ndarray, np.ndarray]:
        """Each system's (systems, tasks) means, 0 where it has no item, and counts of items."""
        return task_means(self.values, self.starts)

    @cached_property
    def earned(self) -> tuple[np.ndarray, np.ndarray]:
        """Each system's (systems, tasks) sums and counts; a failed repeat is in neither."""
        means, counts = self.by_task
        if self.scored is None:
            return means * counts, counts
        share = np.nan_to_num(self.scored)
        sums = np.add.reduceat(np.nan_to_num(self.values) * share, self.starts, axis=1)
        return sums, np.add.reduceat(share, self.starts, axis=1)

    @cached_property
    def tasks(self) -> pd.DataFrame:
        """Columns task and group. A task in no group is a group of its own."""
        first = self.items.iloc[self.starts].reset_index(drop=True)
        group = first["group"].fillna(first["task"]) if "group" in first else first["task"]
        return pd.DataFrame({"task": first["task"], "group": group})

    def pair_keys(self, a: np.ndarray, b: np.ndarray) -> pd.DataFrame:
        """The columns model_a and model_b, with their pipelines where there are any."""
        sides = [self.keys.iloc[at].add_suffix(end) for at, end in ((a, "_a"), (b, "_b"))]
        return pd.concat([side.reset_index(drop=True) for side in sides], axis=1)

    def take(self, systems: np.ndarray | None = None, items: np.ndarray | None = None) -> Self:
        """A subset, chosen by mask or by ascending positions."""
        rows, columns = _picked(systems), _picked(items)
        kept = np.arange(len(self.items))[columns]
        return replace(
            self,
            runs=tuple(run.take(rows, kept) for run in self.runs),
            scale=self.bounds,
            lift=None if self.lift is None else self.lift[rows][:, np.unique(self.task_of[kept])],
            systems=self.systems.iloc[rows].reset_index(drop=True),
            items=self.items.iloc[columns].reset_index(drop=True),
            values=self.values[rows][:, columns],
            n=None if self.n is None else self.n[rows][:, columns],
            stderr=None if self.stderr is None else self.stderr[rows][:, columns],
            scored=None if self.scored is None else self.scored[rows][:, columns],
        )


def _picked(chosen: np.ndarray | None) -> np.ndarray | slice:
    """A slice for everything, which copies nothing."""
    return slice(None) if chosen is None or (chosen.dtype == bool and chosen.all()) else chosen


@dataclass(frozen=True)
class Cells:
    """Where each row of a results table falls in the matrix."""

    rows: pd.DataFrame
    systems: pd.DataFrame
    items: pd.DataFrame
    system_of: np.ndarray
    item_of: np.ndarray

    def chunks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """The rows, a few at a time, each with its place in the flattened matrix."""
        for part in blocks(len(self.rows), 1):
            yield part, self.system_of[part].astype(np.int64) * len(self.items) + self.item_of[part]

    @cached_property
    def averaged(self) -> bool:
        """Whether some cell has several rows."""
        filled = np.zeros(len(self.systems) * len(self.items), bool)
        for _, flat in self.chunks():
            filled[flat] = True
        return bool(np.count_nonzero(filled) < len(self.rows))

    @cached_property
    def binary(self) -> bool:
        """Whether every row is an item that scored 0 or 1, or has no score."""
        score = table.numbers(self.rows, "score")
        parts = (score[part] for part in blocks(len(score), 1))
        return "item" in self.items and all(
            ((x == 0) | (x == 1) | np.isnan(x)).all() for x in parts
        )

    def placed(self, values: np.ndarray, empty: float, kind: type | None = None) -> np.ndarray:
        """A value per row as a (systems, items) matrix, if no cell has two rows."""
        matrix = np.full((len(self.systems), len(self.items)), empty, kind or values.dtype)
        for part, flat in self.chunks():
            matrix.ravel()[flat] = values[part]
        return matrix

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Average a value per row into a (systems, items) matrix: repeats, then replicates."""
        if not self.averaged:
            return self.placed(values, np.nan, float)
        shape = len(self.systems), len(self.items)
        flat = np.concatenate([flat for _, flat in self.chunks()])
        if len(table.present(self.rows, ("repeat", "replicate"))) == 2:
            runs, names = encode_column(self.rows["replicate"])
            inner, cells = pd.factorize(flat * len(names) + runs, sort=True)
            flat, values = cells // len(names), _mean_by(inner, values, len(cells))
        return _mean_by(flat, values, shape[0] * shape[1]).reshape(shape)


def _mean_by(codes: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    known = ~np.isnan(values)
    count = np.bincount(codes[known], minlength=size)
    total = np.bincount(codes[known], values[known], minlength=size)
    return np.divide(total, count, out=np.full(size, np.nan), where=count > 0)


def locate(results: pd.DataFrame, split: str | None = None) -> Cells:
    """Check a results table and index the rows of one split."""
    table.check_columns(results)
    rows = table.select_split(results, split)
    system_of, systems = encode(rows, table.present(rows, ("model", "pipeline")))
    item_of, items = encode(rows, table.present(rows, ("task", "item")))
    if "task" not in items:
        items.insert(0, "task", SINGLE_TASK)
    for name in table.present(rows, ("family", "size")):
        systems[name] = _constant(rows, name, system_of, systems[["model"]])
    for name in table.present(rows, ("cluster", "flaw", "n_choices", "has_image")):
        items[name] = _constant(rows, name, item_of, items.filter(["task", "item"]))
    if table.present(rows, ["group"]):
        task_of, tasks = encode(items, ["task"])
        items["group"] = _constant(rows, "group", task_of[item_of], tasks)[task_of]
    cells = Cells(rows, systems, items, system_of, item_of)
    if cells.averaged:
        table.check_key(rows)
    return cells


def _constant(
    rows: pd.DataFrame, column: str, owner_of: np.ndarray, owners: pd.DataFrame
) -> pd.api.extensions.ExtensionArray:
    """A column's one value for each owner (an item, a task, a system). Null rows say nothing."""
    values = table.numbers(rows, column) if column in NUMBERS else rows[column].array
    # Most rows repeat what an earlier one said of their owner, so only the first of each is kept.
    parts = (
        pd.DataFrame({"owner": owner_of[part], "value": values[part]}, rows.index[part])
        for part in blocks(len(rows), 1)
    )
    said = pd.concat(part.dropna().drop_duplicates() for part in parts).drop_duplicates()
    owner_of, (codes, levels) = said["owner"].to_numpy(), pd.factorize(said["value"])
    if column not in NUMBERS:
        blank = [level == "" or (column == "flaw" and level == 0) for level in levels]
        if any(blank):  # False equals 0
            codes = np.where(np.array(blank)[codes], -1, codes)
        levels = pd.Index(levels).astype(object).astype("str")
    given = codes >= 0
    chosen = np.full(len(owners), -1)
    chosen[owner_of[given]] = codes[given]
    clash = given & (chosen[owner_of] != codes)
    if clash.any():
        row = int(clash.argmax())
        both = listing([levels[codes[row]], levels[chosen[owner_of[row]]]])
        raise InputError(
            f"{listing(owners.iloc[owner_of[row]])} has two values: {both}",
            f"Give it one {column!r} on all its rows",
            place=f"row {said.index[row]}, column {column!r}",
        )
    return pd.Series(levels).array.take(chosen, allow_fill=True)


def from_cells(cells: Cells) -> Scores:
    """Fill the matrix from located rows."""
    rows = cells.rows
    score = table.numbers(rows, "score")
    has_items = "item" in cells.items
    errors = {
        name: cells.mean(table.numbers(rows, name))
        for name in ([] if has_items else table.present(rows, ("n", "stderr")))
    }
    if any((matrix < 0).any() for matrix in errors.values()):
        raise InputError("`n` or `stderr` is negative", "Correct it, or leave it empty")
    return Scores(
        cells.systems,
        cells.items,
        cells.mean(score),
        cells.binary,
        n=errors.get("n"),
        stderr=errors.get("stderr"),
        averaged=cells.averaged,
        runs=_runs(cells, score),
        scored=cells.mean(1.0 - np.isnan(score))
        if cells.averaged and np.isnan(score).any()
        else None,
    )


def _runs(cells: Cells, score: np.ndarray) -> tuple[Run, ...]:
    if not table.present(cells.rows, ["replicate"]):
        return ()
    run_of, names = encode_column(cells.rows["replicate"])
    runs = []
    for run, name in enumerate(names):
        own = run_of == run
        columns, at = np.unique(cells.item_of[own], return_inverse=True)
        flat = cells.system_of[own].astype(np.int64) * len(columns) + at
        values = _mean_by(flat, score[own], len(cells.systems) * len(columns))
        runs.append(Run(name, columns, values.reshape(-1, len(columns))))
    return tuple(runs) if len(runs) > 1 else ()


def score_matrix(results: pd.DataFrame | Scores, split: str | None = None) -> Scores:
    """The matrix of a results table. A matrix passes through, so analyses can share one."""
    return results if isinstance(results, Scores) else from_cells(locate(results, split))
