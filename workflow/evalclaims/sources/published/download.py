"""Fetch pinned files. A file appears only once it is whole and its checksum is right."""

import hashlib
import time
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

from evalclaims.data.atomic import replacing
from evalclaims.errors import InputError
from evalclaims.sources.published.pins import Pinned

SERVER = "https://raw.githubusercontent.com"
PAUSES = (1, 2, 4, 8)  # seconds before each retry
_OFFLINE = "set `data_folder` to a folder that holds the file"


def fetch(source: Pinned, targets: Iterable[str], folder: str | None) -> None:
    """Write each of the source's files to its target, from a local folder if one is given."""
    for (path, sha256), target in zip(source.files.items(), targets, strict=True):
        if folder is None:
            content = download(
                f"{SERVER}/{source.repository}/{source.commit}/{quote(path)}", sha256
            )
        else:
            content = _find(Path(folder).expanduser(), Path(path).name, sha256)
        with replacing(target) as scratch:
            scratch.write_bytes(content)


def download(url: str, sha256: str) -> bytes:
    for pause in (0, *PAUSES):
        time.sleep(pause)
        try:
            with urlopen(url, timeout=60) as response:
                content = response.read()
        except (OSError, HTTPException) as error:
            cause = f"the download failed ({error})"
            if isinstance(error, HTTPError) and error.code < 500 and error.code not in (408, 429):
                break
            continue
        # A cut connection can look like a whole reply, so a wrong checksum is tried again too.
        if (found := hashlib.sha256(content).hexdigest()) == sha256:
            return content
        cause = f"its SHA-256 is {found}, not the pinned {sha256}"
    raise InputError(cause, f"Try again later, or {_OFFLINE}", url)


def _find(folder: Path, name: str, sha256: str) -> bytes:
    """The checksum identifies a file, so the folder may have any layout."""
    namesakes = sorted(file for file in folder.rglob(name) if file.is_file())
    for file in namesakes:
        if hashlib.sha256(content := file.read_bytes()).hexdigest() == sha256:
            return content
    cause = f"no {name} in it has the SHA-256 {sha256}" if namesakes else f"it holds no {name}"
    raise InputError(cause, f"Unset it to download, or {_OFFLINE}", folder, "data_folder")
