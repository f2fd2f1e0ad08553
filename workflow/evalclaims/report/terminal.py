"""What `evalclaims audit` prints."""

from pathlib import Path

import pandas as pd

from evalclaims.data.store import read_record, read_table
from evalclaims.data.table import system_names
from evalclaims.errors import printable

MOST_ROWS = 20


def what_was_read(file: Path) -> str:
    record = read_record(file)
    counts = {"files": len(record["inputs"]), **record["counts"]}
    sizes = [f"{n:,} {name[:-1] if n == 1 else name}" for name, n in counts.items()]
    lines = [
        f"Read {', '.join(sizes)}.",
        *(f"  {note}" for note in record["notes"]),
        *(f"  Warning: {warning}" for warning in record["warnings"]),
    ]
    return "\n".join(map(printable, lines))


def findings(folder: Path, tables: list[str]) -> str:
    """The standings and the verdicts, from those of a benchmark's tables that give them."""
    if "leaderboard" in tables:
        board = read_table(folder / "leaderboard.parquet")
        lines = [f"\nLeaderboard, {board.attrs['weighting']} weighting:"]
        lines += _standings(board, "score", "{:.4f}")
    else:
        lines = [
            "\nRatings:",
            *_standings(read_table(folder / "ratings.parquet"), "rating", "{:.0f}"),
        ]
    if "transfer" in tables:
        whole = read_table(folder / "transfer.parquet").query("level == 'average'")
        lines += ["", "Transfer from the source's average:"]
        shown = whole[["kendall", "kendall_low", "kendall_high", "regret", "target"]][:MOST_ROWS]
        text = shown.assign(target=shown["target"].map(printable))
        lines.append(text.to_string(index=False, na_rep="-", float_format="{:.3f}".format))
    for claim in read_table(folder / "claims.parquet").itertuples() if "claims" in tables else ():
        said = f"{claim.verdict.upper()}: {claim.claim}", f"  {claim.sentence}"
        lines += ["", *map(printable, said)]
    return "\n".join([*lines, f"\nReport:  {folder / 'report.html'}", f"Outputs: {folder}"])


def _standings(board: pd.DataFrame, value: str, form: str) -> list[str]:
    top = board.head(MOST_ROWS)
    shown = pd.DataFrame(
        {
            "rank": top["rank"].astype("str").fillna("-"),
            value: top[value].map(form.format, na_action="ignore").astype("str").fillna("-"),
            "interval": _spans(top[f"{value}_low"], top[f"{value}_high"], form),
            "could rank": _spans(top["rank_low"], top["rank_high"], "{:.0f}"),
        }
    )
    if "coverage" in top:
        shown["coverage"] = top["coverage"].map("{:.0%}".format)
    # Names go last, where their length and script cannot break the columns.
    names = ["model", *system_names(top).map(printable)]
    lines = [*map("  ".join, zip(shown.to_string(index=False).splitlines(), names, strict=True))]
    if len(board) > MOST_ROWS:
        lines.append(f"... and {len(board) - MOST_ROWS:,} more")
    lines.append(f"Intervals ({board.attrs['confidence']:.0%}) are over {board.attrs['sampled']}.")
    return lines + [f"Warning: {warning}" for warning in board.attrs["warnings"]]


def all_supported(folder: Path) -> bool:
    """False, too, if there was no claim to judge."""
    return set(read_table(folder / "claims.parquet")["verdict"]) == {"supported"}


def _spans(low: pd.Series, high: pd.Series, form: str) -> list[str]:
    ends = zip(low, high, strict=True)
    return ["-" if pd.isna(a) else f"{form.format(a)} to {form.format(b)}" for a, b in ends]
