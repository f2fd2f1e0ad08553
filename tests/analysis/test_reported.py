import pandas as pd
import pytest

from checkout import ROOT
from evalclaims.analyses.reported.intervals import reported_correlations


def test_eight_targets_miss_significance_at_30_models():
    table = reported_correlations(pd.read_csv(ROOT / "config/reported/correlations.csv"), 30)
    assert (len(table), (~table["significant"]).sum()) == (17, 8)
    needed = table.attrs["needed"]
    assert (needed["pearson"], needed["kendall"]) == pytest.approx((0.361, 0.253), abs=5e-4)
