import os
from pathlib import Path

import pytest

from evalclaims.config import load_config


@pytest.fixture(scope="session")
def data():
    """The folder of public results and logs, which is not part of the project."""
    folder = os.environ.get("EVALCLAIMS_DATA")
    if folder and Path(folder).is_dir():
        return Path(folder).resolve()
    reason = "set EVALCLAIMS_DATA to the folder of public data"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def defaults():
    return load_config({})
