"""Expand a file, folder or glob to a sorted list of files."""

import glob
from pathlib import Path

from evalclaims.errors import InputError


def expand_path(path: str | Path) -> list[Path]:
    """A name that exists is taken literally, even if it holds glob characters."""
    start = Path(path).expanduser()
    matches = [start] if start.exists() else map(Path, glob.glob(str(start), recursive=True))  # noqa: PTH207
    files = {file for match in matches for file in _files_in(match)}
    if not files:
        raise InputError(
            "no file is there",
            f"Check the path; a relative one starts from {Path.cwd()}",
            path,
        )
    return sorted(files)


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    visible = [child for child in path.iterdir() if not child.name.startswith(".")]
    return [file for child in visible for file in _files_in(child)]
