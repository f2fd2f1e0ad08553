"""`evalclaims audit`, as a user runs it."""

import shutil
import subprocess
import sys

import pytest
import yaml

from checkout import ROOT
from evalclaims import cli
from evalclaims.cli.audit import _keep_config
from evalclaims.errors import InputError

pytestmark = pytest.mark.xdist_group("audit")


def audit(folder, *arguments, code=0):
    command = [sys.executable, "-m", "evalclaims", "audit", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def test_the_example_is_audited_and_a_repeat_reruns_nothing(tmp_path):
    source = tmp_path / "my {results} $x.csv"
    shutil.copy(ROOT / "examples/results.csv", source)
    (tmp_path / "claims.yaml").write_text("- {better: atlas-70b, than: dune-3b}")
    done = audit(tmp_path, source.name, "--out", "an audit", "--claims", "claims.yaml", "--strict")
    assert "SUPPORTED: atlas-70b is better than dune-3b" in done.stdout
    assert "4 models, 3 tasks, 300 items" in done.stdout
    assert "atlas-70b" in done.stdout
    assert (tmp_path / "an audit/results/audit/figures/figure2.png").exists()
    assert source.read_bytes() == (ROOT / "examples/results.csv").read_bytes()
    again = audit(tmp_path, "--out", "an audit")
    assert (again.stdout, again.stderr) == (done.stdout, "")
    config = tmp_path / "an audit/config.yaml"
    edited = yaml.safe_load(config.read_text())
    # This lead is erased by task weights within a factor of 2.7.
    edited["benchmarks"][0]["claims"][0] |= {"than": "birch-32b", "tolerances": {"task_mix": 4}}
    config.write_text(yaml.safe_dump(edited))
    assert "FRAGILE" in audit(tmp_path, "--out", "an audit", "--strict", code=1).stdout
    source.write_text("model,item,score\nA,1,oops\n")
    refused = audit(tmp_path, "--out", "an audit", code=2)
    assert "row 2, column 'score': 'oops'" in refused.stderr


def test_a_folder_of_the_users_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("model,score\nA,1\n")
    assert "did not create it" in audit(tmp_path, "a.csv", "--out", ".", code=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_an_edited_config_is_kept(tmp_path):
    _keep_config({"seed": 1}, tmp_path)
    _keep_config({"seed": 2}, tmp_path)
    (tmp_path / "config.yaml").write_text("seed: 3")
    _keep_config({"seed": 2}, tmp_path)
    with pytest.raises(InputError, match="has been edited"):
        _keep_config({"seed": 4}, tmp_path)
    assert yaml.safe_load((tmp_path / "config.yaml").read_text()) == {"seed": 3}


def test_flags_become_the_options_of_read():
    flags = (
        "--columns model=a model=b --aliases task:x=y --metric t=acc --weighting t=2 --no-flaw ok"
    )
    assert cli._settings(cli._parser().parse_args(["audit", "--out", "o", *flags.split()])) == {
        "columns": {"model": ["a", "b"]},
        "aliases": {"task": {"x": "y"}},
        "metric": {"t": ["acc"]},
        "no_flaw": ["ok"],
        "scoring": {"weighting": {"t": "2"}},
    }
