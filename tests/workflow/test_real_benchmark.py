import pandas as pd
import pytest

from checkout import Checkout


def test_mmlu_redux_gets_all_three_sweeps(data, tmp_path):
    benchmark = {
        "name": "redux",
        "path": str(data / "results/mmlu_redux/derived/items.parquet"),
        "columns": {"prediction": "pred", "label": "answer", "flaw": "error_type"},
        "no_flaw": ["ok"],
    }
    Checkout(tmp_path, {"benchmarks": [benchmark]}).run("results/redux/figures/figure2.png")
    assert [path.name for path in (tmp_path / "results").iterdir()] == ["redux"]
    for sweep in ("noise", "reweighting", "contamination"):
        table = pd.read_parquet(tmp_path / f"results/redux/{sweep}.parquet")
        assert table["model"].nunique() == 14
    leader = table.nlargest(1, "score_clean").iloc[0]
    assert list(leader[["score_clean", "score_pool"]]) == pytest.approx([0.886492, 0.551351], 1e-5)
