"""The process behind the `evalclaims` command."""

import gc
import sys


def start() -> int:
    # Imports make many objects that last. Searching them for garbage, then and at exit, is slow.
    gc.set_threshold(200_000)
    from evalclaims.cli import main

    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(start())
