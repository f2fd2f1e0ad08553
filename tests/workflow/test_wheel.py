import subprocess
import sys

import pytest

from checkout import ROOT


@pytest.mark.wheel
def test_the_wheel_carries_the_workflow(data, tmp_path):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    run(sys.executable, "-m", "build", "--wheel", "--outdir", "dist", ROOT)
    run(sys.executable, "-m", "venv", "venv")
    (wheel,) = tmp_path.glob("dist/*.whl")
    run("venv/bin/pip", "install", "--quiet", "--constraint", ROOT / "requirements.txt", wheel)
    run("venv/bin/evalclaims", "audit", data / "results/mmlu_redux/derived", "--out", "out")
    assert (tmp_path / "out/results/audit/report.html").exists()
    figure = "results/testbed/figures/figure2.png"
    run("venv/bin/evalclaims", "run", "--cores", "2", figure)
    assert (tmp_path / figure).exists()
