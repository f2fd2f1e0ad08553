"""Tell which files are a harness's logs, and read them."""

from pathlib import Path

import pandas as pd

from evalclaims.readers.notes import Notes


def read_logs(files: list[Path], notes: Notes) -> tuple[list[pd.DataFrame], list[Path]]:
    """The rows of all logs among the files, and the files that are no log."""
    return [], files
