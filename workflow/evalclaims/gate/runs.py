"""Two runs as one results table, in which the models are called OLD and NEW."""

from dataclasses import dataclass
from typing import Self

import pandas as pd

from evalclaims.claims.systems import one_system
from evalclaims.data.cells import locate
from evalclaims.data.matrix import from_cells
from evalclaims.data.table import present
from evalclaims.errors import InputError, listing
from evalclaims.sources.checks import check_results
from evalclaims.sources.notes import Notes
from evalclaims.stats.scale import scale_of
from evalclaims.stats.units import Units

OLD, NEW = "OLD", "NEW"


@dataclass(frozen=True)
class Run:
    """One system's rows, on the split that is scored."""

    name: str
    rows: pd.DataFrame
    units: Units
    settings: dict[tuple[str, str], str]  # by task and setting, as far as its source records them

    @classmethod
    def of(cls, results: pd.DataFrame, name: str | None, flag: str, split: str | None) -> Self:
        cells = locate(results, split)
        scores = from_cells(cells)
        if name is None and len(scores.names) > 1:
            remedy = f"Name one of {listing(scores.names)}"
            raise InputError("the source holds several models or pipelines", remedy, place=flag)
        row = 0 if name is None else one_system(scores, name, flag)
        rows = cells.rows[cells.system_of == row]
        rows = rows.astype(dict.fromkeys(rows.select_dtypes("category"), "str"))
        recorded = results.attrs.get("run_settings", {}).get(scores.systems["model"][row], {})
        settings = {(task, k): v for task, own in recorded.items() for k, v in own.items()}
        for column in present(rows, [c for c in rows if c.startswith("factor_")]):
            settings["", column.removeprefix("factor_")] = ", ".join(
                sorted(rows[column].dropna().unique())
            )
        ends = scale_of(scores.take(scores.names.index[[row]].to_numpy())).ends
        units = Units(bool(results.attrs.get("lower_is_better")), ends)
        return cls(
            scores.names[row],
            rows.drop(columns=["pipeline", "split"], errors="ignore"),
            units,
            settings,
        )

    @property
    def key(self) -> list[str]:
        """The columns that say which item a row is about."""
        return present(self.rows, ["task", "item"])


def item_ids(rows: pd.DataFrame, key: list[str]) -> pd.Index:
    """Without a key, every row is about the one score of the whole benchmark."""
    return pd.MultiIndex.from_frame(rows[key]) if key else pd.Index([""] * len(rows))


def joined(old: Run, new: Run) -> tuple[pd.DataFrame, list[str]]:
    """Both runs' rows, and warnings about what else differs between them."""
    _check_comparable(old, new)
    table = pd.concat([old.rows.assign(model=OLD), new.rows.assign(model=NEW)], ignore_index=True)
    table.attrs = {"lower_is_better": old.units.lower_is_better}
    notes = Notes()
    check_results(table, notes)
    tasks = {task for task, _ in old.settings} & {task for task, _ in new.settings}
    changes = {
        f"{key[1]} ({old.settings.get(key, 'not set')} to {new.settings.get(key, 'not set')})"
        for key in old.settings.keys() | new.settings.keys()
        if key[0] in tasks and old.settings.get(key) != new.settings.get(key)
    }
    if changes:
        notes.warn(f"The two runs' settings differ: {listing(sorted(changes))}.")
    return table, notes.warnings


def _check_comparable(old: Run, new: Run) -> None:
    if old.key != new.key:
        raise InputError(
            f"OLD has {listing(old.key) or 'neither task nor item'}, but NEW has "
            f"{listing(new.key) or 'neither'}",
            "Read both at one `--level`, or name their columns with `--columns`",
        )
    if old.units.lower_is_better != new.units.lower_is_better:
        raise InputError(
            "lower is better in only one of the runs", "State it with --lower-is-better"
        )
    # A run that scores 0 throughout looks like shares on any scale.
    scored = all(run.rows["score"].abs().max() > 0 for run in (old, new))
    if scored and {old.units.top, new.units.top} == {1, 100}:
        raise InputError("one run has percentages and the other fractions", "Add --scale mixed")
    if not item_ids(new.rows, new.key).isin(item_ids(old.rows, old.key)).any():
        raise InputError(
            "the two runs share no item", "Check that their tasks and ids are spelt alike"
        )


def on_old_items(table: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """The benchmark is the items that OLD has a score on. NEW gets null rows for those it lacks."""
    ids, is_old = item_ids(table, key), (table["model"] == OLD).to_numpy()
    kept = ids.isin(ids[is_old & table["score"].notna()])
    absent = table[is_old & kept & ~ids.isin(ids[~is_old])]
    blank = absent.drop(
        columns=["score", "stderr", "prediction", "cost", "latency"], errors="ignore"
    )
    whole = pd.concat([table[kept], blank.assign(model=NEW)], ignore_index=True)
    whole.attrs = table.attrs
    return whole


def with_failures_as(table: pd.DataFrame, worst: float) -> pd.DataFrame:
    """NEW's missing scores as the worst that there can be."""
    failed = (table["model"] == NEW) & table["score"].isna()
    errors = {"stderr": table["stderr"].mask(failed, 0)} if "stderr" in table else {}
    return table.assign(score=table["score"].mask(failed, worst), **errors)
