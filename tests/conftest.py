import os
import shutil
from pathlib import Path

import pytest

from evalclaims.config import load_config


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    """The folder of public results and logs, which is not part of the project."""
    folder = os.environ.get("EVALCLAIMS_DATA")
    if folder and Path(folder).is_dir():
        return Path(folder).resolve()
    unavailable("set EVALCLAIMS_DATA to the folder of public data")


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or unavailable("Chromium is not on the PATH")


@pytest.fixture(scope="session")
def defaults():
    return load_config({})
