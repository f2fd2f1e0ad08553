"""What `evalclaims audit` prints."""

from pathlib import Path

import pandas as pd

from evalclaims.errors import printable
from evalclaims.store import read_record, read_table
from evalclaims.table import system_names

MOST_ROWS = 20


def what_was_read(folder: Path) -> str:
    record = read_record(folder / "results.parquet")
    counts = {"files": len(record["inputs"]), **record["counts"]}
    sizes = [f"{n:,} {name[:-1] if n == 1 else name}" for name, n in counts.items()]
    lines = [
        f"Read {', '.join(sizes)}.",
        *(f"  {note}" for note in record["notes"]),
        *(f"  Warning: {warning}" for warning in record["warnings"]),
    ]
    return "\n".join(map(printable, lines))


def findings(folder: Path) -> str:
    board = read_table(folder / "leaderboard.parquet")
    top = board.head(MOST_ROWS)
    shown = pd.DataFrame(
        {
            "rank": top["rank"].astype("str").fillna("-"),
            "score": top["score"].map("{:.4f}".format),
            "interval": _spans(top["score_low"], top["score_high"], "{:.4f}"),
            "could rank": _spans(top["rank_low"], top["rank_high"], "{:.0f}"),
            "coverage": top["coverage"].map("{:.0%}".format),
        }
    )
    # Names go last, where their length and script cannot break the columns.
    names = ["model", *system_names(top).map(printable)]
    rows = zip(shown.to_string(index=False).splitlines(), names, strict=True)
    lines = [f"\nLeaderboard, {board.attrs['weighting']} weighting:", *map("  ".join, rows)]
    if len(board) > MOST_ROWS:
        lines.append(f"... and {len(board) - MOST_ROWS:,} more")
    lines.append(f"Intervals ({board.attrs['confidence']:.0%}) are over {board.attrs['sampled']}.")
    lines += [f"Warning: {warning}" for warning in board.attrs["warnings"]]
    for claim in read_table(folder / "claims.parquet").itertuples():
        lines += [
            "",
            *map(printable, (f"{claim.verdict.upper()}: {claim.claim}", f"  {claim.sentence}")),
        ]
    return "\n".join([*lines, f"\nReport:  {folder / 'report.html'}", f"Outputs: {folder}"])


def all_supported(folder: Path) -> bool:
    """False, too, if there was no claim to judge."""
    return set(read_table(folder / "claims.parquet")["verdict"]) == {"supported"}


def _spans(low: pd.Series, high: pd.Series, form: str) -> list[str]:
    ends = zip(low, high, strict=True)
    return ["-" if pd.isna(a) else f"{form.format(a)} to {form.format(b)}" for a, b in ends]
