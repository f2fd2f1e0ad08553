"""A long or wide table, as rows with our column names."""

from pathlib import Path

import numpy as np
import pandas as pd

from evalclaims.data.codes import constant, encode, stack
from evalclaims.data.metric_names import is_metric
from evalclaims.data.schema import NUMBERS, USAGE
from evalclaims.errors import InputError, NotResultsError, listing, suggestion
from evalclaims.sources.direction import MEASURE, order_doubt, warn_of_order
from evalclaims.sources.meaning import is_metadata
from evalclaims.sources.notes import Notes
from evalclaims.sources.options import ReadOptions
from evalclaims.sources.tables import cells, measures, wide
from evalclaims.sources.tables.frames import FRAME, frame_grid
from evalclaims.sources.tables.grids import read_grid
from evalclaims.sources.tables.headers import METRICS, find_column, is_familiar, plain, recognise
from evalclaims.sources.tables.spreads import with_spread
from evalclaims.sources.tables.trials import from_trials

Mapped = dict[str, list[str]]


def read_rows(origin: Path | pd.DataFrame, options: ReadOptions, notes: Notes) -> pd.DataFrame:
    """A table's rows. Its unused columns follow as "@name", to explain a repeated key."""
    path = origin if isinstance(origin, Path) else FRAME
    try:
        grid = read_grid(path, options, notes) if isinstance(origin, Path) else frame_grid(origin)
        if grid.empty:
            raise InputError("it has no rows", "Check the file and any filters")
        rows = _rows(_with_origin(grid, path, options), path, options, notes)
    except InputError as error:
        raise type(error)(error.cause, error.remedy, error.file or path, error.place) from None
    rows["@file"] = constant(str(path), len(rows))
    return rows


def _with_origin(grid: pd.DataFrame, path: Path, options: ReadOptions) -> pd.DataFrame:
    """Add those of the columns @file, @folder and @row that `columns=` asks for."""
    origin = {"@row": grid.index}
    if path is not FRAME:
        origin |= {"@file": _stem(path), "@folder": path.resolve().parent.name}
    wanted = {name for names in options.columns.values() for name in names}
    return grid.assign(**{name: value for name, value in origin.items() if name in wanted})


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def filtered(
    rows: pd.DataFrame, options: ReadOptions, mapped: Mapped, notes: Notes
) -> pd.DataFrame:
    """Apply `where=` and `exclude=`, which name columns by the file's names or by ours."""
    for option, verb in (("where", "Kept"), ("exclude", "Left out")):
        for name, wanted in getattr(options, option).items():
            own = mapped[name][0] if name in mapped and name not in rows else name
            values = cells.as_text(rows[find_column(own, rows.columns, option)])
            seen = list(values.cat.categories)
            marks = {"true", "false"} & {value.lower() for value in wanted}
            hit = values.isin([v for v in seen if v in wanted or v.lower() in marks])
            if option == "where" and not hit.any():
                cause = f"no row has {listing(wanted)} in {own!r}"
                raise InputError(cause, suggestion(wanted[0], seen), place=option)
            notes.note(f"{verb} the {hit.sum():,} rows whose {own!r} is {listing(wanted)}.")
            rows = rows[hit if option == "where" else ~hit]
    return rows


def _require_results(grid: pd.DataFrame, options: ReadOptions) -> None:
    named = [*(n for names in options.columns.values() for n in names), *options.models]
    folded = {name.casefold() for name in named if not name.startswith("@")}
    familiar = any(is_familiar(name) or name.casefold() in folded for name in grid)
    kinds = (cells.column_kind(grid[name]) for name in grid if not name.startswith("@"))
    if not familiar and "numbers" not in kinds:
        raise NotResultsError(
            "no column is recognised as a model, a task or a score",
            f"Name them with columns=; the columns are {listing(grid.columns, 30)}",
            place="header",
        )


def _rows(grid: pd.DataFrame, path: Path, options: ReadOptions, notes: Notes) -> pd.DataFrame:
    _require_results(grid, options)
    mapped = recognise(list(grid.columns), options)
    for ours in {"size", "probability", *USAGE} & mapped.keys() - options.columns.keys():
        if not _all_numbers(grid[mapped[ours][0]], options):
            del mapped[ours]  # "7B" or "free": a description, and no ranking needs it
    if not {"model", "task", "item", "question"} & {*mapped, *options.constants}:
        mapped |= _unnamed_model(grid, mapped, options)
    grid = filtered(grid, options, mapped, notes)
    if "winner" in map(plain, grid.columns) and "score" not in mapped:
        raise InputError("it holds pairwise votes", "Read it with `kind: votes` or read_votes")
    across, scored = _layout(grid, mapped, options, notes)
    # Beside a column for each model, one cost cannot be every model's.
    for ours in (
        "score",
        *((*USAGE, "probability", *options.extra_columns) if across == "model" else ()),
    ):
        mapped.pop(ours, None)
    mapped = {ours: theirs for ours, theirs in mapped.items() if not set(theirs) & set(scored)}
    if across == "model" and "human_score" in mapped:
        raise InputError(
            "one `human_score` cannot be that of every model's answer",
            "Give a row for each model and item, or put the labels in a file of `annotations`",
            place=f"column {mapped['human_score'][0]!r}",
        )
    grid = _without_missing(grid, [*scored, *mapped.get("human_score", [])], options.missing)
    errors = _error_columns(grid, scored, mapped, options)
    counted = *NUMBERS, "successes", "trials", *options.extra_columns
    numeric = {ours: mapped[ours][0] for ours in counted if ours in mapped}
    predicted = across == "model" and "label" in mapped and _hold_answers(grid, scored)
    decimal = options.decimal or cells.decimal_mark(
        [grid[name] for name in (*numeric.values(), *scored)]
    )
    rows = pd.DataFrame(index=grid.index)
    for ours, theirs in mapped.items():
        rows[ours] = (
            cells.as_numbers(grid[theirs[0]], decimal)[0]
            if ours in numeric
            else _name(grid, theirs)
        )
    if across != "model" and "model" not in rows and "model" not in options.constants:
        notes.warn(f"{path.name} has no model column, so its model is named {_stem(path)!r}.")
        rows["model"] = _stem(path)
    used = {*scored, *errors.values(), *(name for names in mapped.values() for name in names)}
    rows = rows.assign(**{f"@{name}": grid[name] for name in grid if name not in used})
    unused = [name for name in grid if name not in used and not name.startswith("@")]
    _note_columns(mapped | ({} if across else {"score": scored}), errors, notes)
    if unused and across not in ("task", "model"):  # a wide table has named them already
        notes.note(f"Columns not used: {listing(unused, 30)}.")
    if not scored:
        return from_trials(rows, notes) if "successes" in rows else rows
    ask = options.lower_is_better is None
    if not predicted and (header := measures.measure(grid, across, scored, decimal, ask)):
        rows[MEASURE] = constant(header, len(rows))
    elif ask and across != "model" and not {"task", "item", "question"} & mapped.keys():
        warn_of_order(order_doubt(measures.stated_averages(grid, decimal), scored), notes)
    parts = []
    for name in scored:
        part = rows.assign(**{across: name}) if across else rows
        if name in errors:
            part = part.assign(stderr=cells.as_numbers(grid[errors[name]], decimal)[0])
        if predicted:
            parts.append(part.assign(prediction=cells.as_text(grid[name])))
        else:
            score, percent = cells.as_numbers(grid[name], decimal)
            part = with_spread(part, grid[name], decimal, options, notes)
            parts.append(part.assign(score=score, **{"@%": percent}))
    return stack(parts)


def _note_columns(mapped: Mapped, errors: dict[str, str], notes: Notes) -> None:
    renamed = [
        f"{ours} from {listing(theirs)}"
        for ours, theirs in mapped.items()
        if theirs not in ([ours], [])
    ]
    renamed += [f"stderr of {name!r} from {error!r}" for name, error in errors.items()]
    if renamed:
        notes.note(f"Columns: {'; '.join(renamed)}.")


def _without_missing(grid: pd.DataFrame, scored: list[str], missing: list[str]) -> pd.DataFrame:
    """Empty the cells whose text is declared missing, which may be no number."""
    texts = [name for name in scored if missing and grid[name].dtype.kind not in "biuf"]
    return grid.assign(**{n: grid[n].mask(cells.as_text(grid[n]).isin(missing)) for n in texts})


def _error_columns(
    grid: pd.DataFrame, scored: list[str], mapped: Mapped, options: ReadOptions
) -> dict[str, str]:
    """Each score column's own standard error. `mapped` loses a `stderr` that is another's."""
    if "stderr" in {*options.columns, *options.constants} or "item" in mapped:
        return {}
    general = mapped.get("stderr", [None])[0]
    found = {name: measures.own_error(list(grid.columns), name, general) for name in scored}
    if all(error == general for error in found.values()):
        return {}
    mapped.pop("stderr", None)
    return {name: own for name, own in found.items() if own and _all_numbers(grid[own], options)}


def _unnamed_model(grid: pd.DataFrame, mapped: Mapped, options: ReadOptions) -> Mapped:
    """Text under an empty first header names models, if the other headers name metrics."""
    first = grid.columns[0]
    unnamed = plain(first) in ("column_1", "unnamed_0", "index") and [first] not in mapped.values()
    of_metrics = any(is_metric(name) for name in grid) and "score" not in mapped
    is_text = unnamed and cells.column_kind(grid[first]) == "text"
    return {"model": [first]} if is_text and of_metrics and not options.models else {}


def _all_numbers(column: pd.Series, options: ReadOptions) -> bool:
    if column.dtype.kind in "iuf":
        return not np.isinf(column).any()
    try:
        cells.as_numbers(column, options.decimal or cells.decimal_mark([column]))
    except InputError:
        return False
    return cells.column_kind(column) == "numbers"


def _layout(
    grid: pd.DataFrame, mapped: Mapped, options: ReadOptions, notes: Notes
) -> tuple[str | None, list[str]]:
    """The columns that hold scores, and what their names are: tasks, models or metrics."""
    used = {name for names in mapped.values() for name in names}
    free = [name for name in grid if name not in used and not name.startswith("@")]
    has = {*mapped, *options.constants}
    named = [name for name in free if plain(name) in METRICS]
    if "score" in options.columns:
        return None, mapped["score"][:1]
    if options.metric and "metric" not in has:
        lists = options.metric.values() if isinstance(options.metric, dict) else [options.metric]
        wanted = [name for names in lists for name in names]
        folded = {name.casefold() for name in wanted}
        found = [name for name in grid if name.casefold() in folded]
        return "metric", found or [find_column(wanted[0], grid.columns, "metric")]
    if "model" in has and options.tasks and not {"task", "item"} & has:
        return "task", _wide(grid, free, options, "tasks", notes)
    if "model" not in has and options.models:
        return "model", _wide(grid, free, options, "models", notes)
    if "score" in mapped or named:
        scored = mapped.get("score") or named
        if not {"task", "item", "metric", "question"} & has:
            _refuse_rival_scores(grid, [name for name in free if name not in named], scored)
        return (None, scored[:1]) if "score" in mapped or "metric" in has else ("metric", scored)
    if {"successes", "trials"} <= has or ("label" in has and {"prediction", "probability"} & has):
        return None, []
    if "model" in has and not {"task", "item"} & mapped.keys() and "task" not in has:
        tasks = _wide(grid, free, options, "tasks", notes)
        measures.refuse_metrics_as_tasks(tasks, "stderr" in mapped)
        return "task", tasks
    if lone := measures.lone_metric(grid, free, "model" in has):
        return None if "metric" in has else "metric", lone
    if "model" not in has and {"task", "item", "question", "pipeline"} & has:
        return "model", _wide(grid, free, options, "models", notes)
    lacking = "score" if "model" in has else "model"
    raise InputError(
        f"no column is recognised as the {lacking}",
        f"Name it with columns={{{lacking!r}: ...}}; the columns are {listing(grid.columns, 30)}",
        place="header",
    )


def _wide(
    grid: pd.DataFrame, free: list[str], options: ReadOptions, option: str, notes: Notes
) -> list[str]:
    patterns = getattr(options, option)
    if patterns:
        names = wide.chosen_columns(grid, free, patterns, option)
    else:
        names = wide.score_columns(grid, free, option, options, notes)
    notes.note(f"Columns taken as {option}: {listing(names, 30)}.")
    return names


def _refuse_rival_scores(grid: pd.DataFrame, free: list[str], scored: list[str]) -> None:
    rivals = [n for n in free if not is_metadata(n) and cells.column_kind(grid[n]) == "numbers"]
    if rivals:
        raise InputError(
            f"it is unclear whether the scores are in {listing(scored)} or in {listing(rivals)}",
            "List the task columns with tasks=, or name one column with metric=",
            place="header",
        )


def _hold_answers(grid: pd.DataFrame, columns: list[str]) -> bool:
    return any(cells.column_kind(grid[name]) in ("text", "mixed") for name in columns)


def _name(grid: pd.DataFrame, columns: list[str]) -> pd.Series:
    """Several columns form one name: "llama (bfloat16)"."""
    parts = pd.DataFrame({name: cells.as_text(grid[name]) for name in columns})
    if len(columns) == 1:
        return parts[columns[0]]
    codes, combinations = encode(parts, columns)
    first = combinations.pop(columns[0])
    rest = combinations.apply(lambda row: ", ".join(row.dropna()), axis=1).astype("str")
    names = first.where(rest == "", first + " (" + rest + ")")
    return pd.Series(pd.Categorical(names).take(codes), grid.index)
