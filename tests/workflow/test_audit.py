"""`evalclaims audit`, as a user runs it."""

import shutil
import subprocess
import sys

import pytest
import yaml

from checkout import ROOT
from evalclaims import cli
from evalclaims.cli.audit_folder import keep_config
from evalclaims.cli.flags import benchmark_settings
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
    assert not [*tmp_path.glob("an audit/results/audit/figures/pipeline*")]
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
    pages = sorted(page.name for page in tmp_path.rglob("*.html"))
    assert pages == ["index.outdated.html", "report.outdated.html"]
    assert (tmp_path / "an audit/results/audit/leaderboard.parquet").exists()


def test_a_folder_of_the_users_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("model,score\nA,1\n")
    assert "did not create it" in audit(tmp_path, "a.csv", "--out", ".", code=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_an_edited_config_is_kept(tmp_path):
    def keep(name):
        keep_config({"name": name, "path": [str(tmp_path / "a.csv")]}, tmp_path)

    keep("first")
    keep("second")
    (tmp_path / "config.yaml").write_text("seed: 3")
    keep("second")
    with pytest.raises(InputError, match="has been edited"):
        keep("third")
    assert yaml.safe_load((tmp_path / "config.yaml").read_text()) == {"seed": 3}


def test_the_folder_moves_with_its_inputs_and_keeps_nothing_unasked(tmp_path, capsys):
    (here := tmp_path / "here").mkdir()
    shutil.copy(ROOT / "examples/results.csv", here)
    flags = ["--out", str(here / "out"), "--cores", "1", "--no-figures"]
    assert cli.main(["audit", str(here / "results.csv"), "--targets", "coding", *flags]) == 0
    assert (here / "out/results/audit/transfer.parquet").exists()
    assert not (here / "out/results/audit/figures").exists()
    out = here.rename(tmp_path / "there") / "out"
    config = yaml.safe_load((out / "config.yaml").read_text())
    del config["benchmarks"][0]["transfer"]
    (out / "config.yaml").write_text(yaml.safe_dump(config))
    capsys.readouterr()
    assert cli.main(["audit", "--out", str(out), *flags[2:]]) == 0
    assert "rank models" not in capsys.readouterr().err
    assert not [*out.glob("results/audit/transfer*")]


def test_flags_become_the_options_of_read():
    flags = (
        "--columns model=a model=b --aliases task:x=y --metric t=acc --weighting t=2 --no-flaw ok"
    )
    assert benchmark_settings(cli.parser().parse_args(["audit", "--out", "o", *flags.split()])) == {
        "columns": {"model": ["a", "b"]},
        "aliases": {"task": {"x": "y"}},
        "metric": {"t": ["acc"]},
        "no_flaw": ["ok"],
        "scoring": {"weighting": {"t": "2"}},
    }
