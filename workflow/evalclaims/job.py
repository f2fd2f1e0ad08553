"""What every script shares: the log, the metadata of outputs, and plain messages for bad input."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from errno import EDQUOT, EFBIG, ENOSPC
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evalclaims.errors import InputError, printable

if TYPE_CHECKING:
    import pandas as pd

ERROR_MARK = "Input error: "


@contextmanager
def running(snakemake: Any) -> Iterator[Callable[..., None]]:
    """Run a script's body. Yields `save`, which writes one table for each output of the rule."""
    log = Path(snakemake.log[0])

    def say(text: str) -> None:
        print(text, file=sys.stderr)
        with suppress(OSError), log.open("a", encoding="utf-8") as file:  # the disk may be full
            print(text, file=file)

    def save(*tables: "pd.DataFrame") -> None:
        from evalclaims.data.store import write_table

        # A parameter whose name starts with "local_" is particular to this machine.
        settings = {k: v for k, v in snakemake.params.items() if not k.startswith("local_")}
        seed = settings.pop("seed")
        for table, path in zip(tables, snakemake.output, strict=True):
            write_table(table, path, seed=seed, settings=settings)
            if "announce" in table.attrs:
                say(table.attrs["announce"])
            for warning in table.attrs.get("warnings", []):
                say(f"Warning, {path}: {printable(warning)}")

    try:
        log.write_text("", encoding="utf-8")
        yield save
    except InputError as error:
        say(f"{ERROR_MARK}{error}")
        sys.exit(1)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (ENOSPC, EDQUOT, EFBIG):
            remedy = "Free some space, and the same command resumes the run"
            full = InputError(f"it cannot be written ({error.strerror})", remedy, error.filename)
            say(f"{ERROR_MARK}{full}")
        else:
            say(traceback.format_exc())
        sys.exit(1)


def input_errors(logs: Path, since: float) -> list[str]:
    """The distinct messages of the jobs that refused their input since a time."""
    texts = [
        file.read_text(encoding="utf-8")
        for file in sorted(logs.glob("*/logs/*.log"))
        if file.stat().st_mtime >= since
    ]
    found = [text.partition(ERROR_MARK)[2].strip() for text in texts]
    return list(dict.fromkeys(filter(None, found)))
