"""Read files into the results table."""

from pathlib import Path
from typing import Any

import pandas as pd

from evalclaims import table
from evalclaims.errors import require_known
from evalclaims.readers.options import ReadOptions
from evalclaims.readers.paths import expand_path
from evalclaims.strict import validated


def read(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read long tables in Parquet."""
    settings = validated(ReadOptions, options, "read")
    frame = pd.concat([pd.read_parquet(file) for file in expand_path(path)], ignore_index=True)
    for theirs in settings.columns.values():
        require_known(theirs, frame.columns, "column", str(path))
    frame = frame.rename(columns={theirs: ours for ours, theirs in settings.columns.items()})
    frame = frame.filter([*table.TEXT, *table.NUMBERS])
    if "flaw" in frame:
        frame["flaw"] = frame["flaw"].mask(frame["flaw"].isin(settings.no_flaw))
    table.check_columns(frame)
    table.check_key(frame)
    return frame
