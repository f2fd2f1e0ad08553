"""Read the files, or the DataFrame, that a benchmark's settings name."""

import os
import re
from pathlib import Path

import pandas as pd

from evalclaims.config.benchmark import Benchmark
from evalclaims.sources.logs.detect import companions
from evalclaims.sources.options import Source
from evalclaims.sources.paths import expand_paths
from evalclaims.sources.published.pins import pinned_sources
from evalclaims.sources.read import read_frame, read_sources
from evalclaims.sources.votes import read_vote_frame, read_vote_sources


def read_benchmark(
    benchmark: Benchmark, workdir: Path, frame: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Its results or its votes. Relative paths start from `workdir`."""
    sources = _located(benchmark, workdir)
    if benchmark.kind == "votes":
        table = read_vote_sources(sources) if frame is None else read_vote_frame(frame, sources[0])
    else:
        table = read_sources(sources) if frame is None else read_frame(frame, sources[0])
    public = pinned_sources().get(benchmark.public or "")
    table.attrs["seed"] = benchmark.seed
    table.attrs["settings"] = {
        "options": [one.model_dump(exclude={"path"}, exclude_defaults=True) for one in sources],
        "credit": public and f"Data: {public.credit}. From {public.repository} at {public.commit}.",
    }
    return table


def opened_files(benchmark: Benchmark, workdir: Path) -> list[Path]:
    """The files that reading opens. One that is not there yet may be another rule's output."""
    sources = _located(benchmark, workdir)
    return list(dict.fromkeys(file for one in sources for file in _opened_by(one, benchmark)))


def _opened_by(source: Source, benchmark: Benchmark) -> list[Path]:
    absent = [path for path in source.path if not Path(path).exists()]
    # Until a download is there, even a pattern matches nothing.
    awaited = [path for path in absent if benchmark.public or not re.search(r"[*?[]", path)]
    files = expand_paths(path for path in source.path if path not in awaited)
    return [*files, *companions(files, source), *map(Path, awaited)]


def _located(benchmark: Benchmark, workdir: Path) -> list[Source]:
    """Its sources with absolute paths, so that every door reads them alike."""
    start = workdir.resolve()
    if benchmark.public:
        start = start / "results" / "downloads" / benchmark.public

    def absolute(path: str) -> str:
        joined = start / Path(path).expanduser()
        # After a link, ".." leads elsewhere than the text of the path says.
        return os.path.normpath(joined.parent.resolve() / joined.name if ".." in path else joined)

    return [
        source.model_copy(update={"path": [*map(absolute, source.path)]})
        for source in benchmark.all_sources()
    ]
