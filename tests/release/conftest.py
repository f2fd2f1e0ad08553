import pytest

from evalclaims.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    """Runs `evalclaims` in the test's folder, checks the exit code and returns standard output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        try:
            returned = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            returned = stop.code
        out, err = capfd.readouterr()
        assert returned == code, out + err
        return out

    return run


@pytest.fixture
def quickly(command):
    """The flag that skips figure files. The release lacks it, and has to pass these tests too."""
    return ["--no-figures"] if "--no-figures" in command("audit", "--help") else []
