"""Downloads, against a server on loopback that follows a script."""

import hashlib
from http.server import BaseHTTPRequestHandler

import pytest

from evalclaims import InputError
from evalclaims.sources.published import download
from evalclaims.sources.published.pins import Pinned
from loopback import serving

CONTENT = b"model,score\nA,1\n"
SOURCE = Pinned(
    credit="", repository="o/r", commit="c", files={"a b.csv": hashlib.sha256(CONTENT).hexdigest()}
)


@pytest.fixture
def replies(monkeypatch):
    script = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = script.pop(0) if self.path == "/o/r/c/a%20b.csv" else 404
            self.send_response(reply if isinstance(reply, int) else 200)
            self.send_header("Content-Length", len(CONTENT))
            self.end_headers()
            self.wfile.write({"cut": CONTENT[:5], "other": CONTENT.lower()}.get(reply, CONTENT))

    monkeypatch.setattr(download, "PAUSES", (0, 0, 0))
    with serving(Handler) as url:
        monkeypatch.setattr(download, "SERVER", url)
        yield script


def test_passing_troubles_are_retried(replies, tmp_path):
    replies += [500, "cut", 429, 200]
    download.fetch(SOURCE, [tmp_path / "out"], None)
    assert (tmp_path / "out").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("script", "cause"),
    [(["other"] * 4, "not the pinned"), (["cut"] * 4, "IncompleteRead"), ([404], "404")],
)
def test_a_failure_is_named_and_leaves_no_file(replies, tmp_path, script, cause):
    replies += script
    with pytest.raises(InputError, match=cause):
        download.fetch(SOURCE, [tmp_path / "out"], None)
    assert replies == list(tmp_path.iterdir()) == []


def test_a_local_file_is_checked_too(tmp_path):
    (tmp_path / "a b.csv").write_text("edited")
    with pytest.raises(InputError, match="has the SHA-256"):
        download.fetch(SOURCE, [tmp_path / "out"], tmp_path)
