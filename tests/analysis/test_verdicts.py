"""Each verdict, on tables built to deserve it."""

import numpy as np
import pandas as pd
import pytest

from evalclaims import InputError
from evalclaims.claims.verdict import judge_claims
from evalclaims.evidence import Evidence
from evalclaims.sources.testbed.classifiers import predict, train
from evalclaims.sources.testbed.data import generate
from evalclaims.sources.testbed.leak import tune_leak
from evalclaims.sources.testbed.results import results_table
from tables import evidence_of, long

BETTER = {"better": "A", "than": "B"}


def accuracies(a, b, n=1000, **columns):
    """Two tasks of n items each, with exactly these accuracies."""
    scores = {
        m: np.concatenate([np.arange(n) < p * n for p in ps]) for m, ps in (("A", a), ("B", b))
    }
    return long(scores, task=np.repeat(["x", "y"], n), **columns)


def judge(table, *claims):
    return judge_claims(evidence_of(table, claims=list(claims))).iloc[0]


@pytest.mark.parametrize(
    ("a", "claim", "verdict", "overturned_by"),
    [
        ((0.8, 0.8), BETTER, "supported", []),
        ((0.6, 0.6), BETTER, "contradicted", []),
        ((0.702, 0.7), BETTER, "unresolved", []),
        ((0.95, 0.55), BETTER, "fragile", ["task mix"]),
        ((0.95, 0.55), BETTER | {"tolerances": {"task_mix": 1.1}}, "supported", []),
        ((0.95, 0.55), BETTER | {"weighting": {"y": 1}}, "contradicted", []),
        ((0.708, 0.708), BETTER, "fragile", ["unflagged flaws"]),
        ((0.72, 0.72), BETTER | {"tolerances": {"label_flips": 0.45}}, "fragile", ["label flips"]),
        ((0.9, 0.9), {"model": "A", "at_least": 0.8}, "supported", []),
        ((0.9, 0.9), {"model": "A", "at_least": 0.87}, "fragile", ["label flips"]),
        ((0.9, 0.9), {"model": "A", "at_least": 0.9}, "unresolved", []),
        ((0.9, 0.9), {"model": "A", "at_least": 0.95}, "contradicted", []),
        ((0.9, 0.5), {"model": "A", "at_least": 0.65}, "fragile", ["task mix"]),
        ((0.9, 0.5), {"model": "A", "at_least": 0.65, "weighting": {"y": 1}}, "contradicted", []),
        ((0.1, 0.1), {"model": "A", "at_most": 0.2}, "supported", []),
        ((0.1, 0.1), {"model": "A", "at_most": 0.13}, "fragile", ["label flips"]),
        ((0.1, 0.5), {"model": "A", "at_most": 0.35}, "fragile", ["task mix"]),
        ((0.1, 0.1), {"model": "A", "at_most": 0.05}, "contradicted", []),
    ],
)
def test_verdicts(a, claim, verdict, overturned_by):
    found = judge(accuracies(a, (0.7, 0.7)), claim)
    assert (found.verdict, found.overturned_by) == (verdict, overturned_by)


def test_the_deciding_numbers():
    found = judge(accuracies((0.9, 0.5), (0.7, 0.7)), {"model": "A", "at_least": 0.6})
    assert (found.under_flips, found.under_leak) == pytest.approx((0.9 * 0.7 + 0.05, 0.69 / 0.99))
    assert found.under_mix == pytest.approx(0.2 * 0.9 + 0.8 * 0.5)
    assert "names no construct or domain" in found.sentence
    assert "readiness for deployment" in found.not_checked[-1]


def test_a_lead_that_rests_on_flagged_or_missing_items_is_fragile():
    leaked = np.where((np.arange(2000) % 1000) // 100 == 7, "leak", None)
    assert judge(accuracies((0.8, 0.8), (0.7, 0.7), flaw=leaked), BETTER).overturned_by == [
        "flagged flaws"
    ]
    table = accuracies((0.8, 0.8), (0.7, 0.7))
    table.loc[(table["model"] == "A") & (table.index % 2 == 0), "score"] = np.nan
    assert judge(table, BETTER).overturned_by == ["missing items"]


def test_the_default_claim_and_what_it_is_about():
    table = accuracies((0.6, 0.6), (0.7, 0.7))
    assert (judge(table).claim, judge(table).about) == (
        "B is better than A",
        "these two fitted models",
    )
    runs = pd.concat([table.assign(replicate=run) for run in range(5)])
    assert "methods" in judge(runs).about


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"better": "a", "than": "B"}, r"claims\[0\]: there is no model 'a'. The nearest is 'A'"),
        ({"model": "A", "at_least": 85}, "on the scale of the scores"),
        ({"model": "A"}, "is not a claim"),
        ({"model": "A", "at_least": 0.5, "constuct": "x"}, "nearest is 'construct'"),
    ],
)
def test_bad_claims_are_refused(claim, message):
    with pytest.raises(InputError, match=message):
        judge(accuracies((0.8, 0.8), (0.7, 0.7), n=10), claim)


def test_the_default_claims_show_the_papers_lesson(defaults):
    testbed, benchmark = defaults.testbed, defaults.benchmark("testbed")
    leak = testbed.leak.model_copy(update={"fresh_draws": 1})
    tuned, _ = tune_leak(testbed.data, leak, testbed.classifiers, defaults.seed)
    data = generate(testbed.data, tuned["leak"].item(), defaults.seed)
    specs = {
        name: testbed.classifiers[name] for name in ("Logistic C=0.6", "RBF SVM gamma=0.2", "1-NN")
    }
    results = results_table(predict(train(data, specs, defaults.seed), data), data, 1e-6)
    claims = judge_claims(Evidence(benchmark, lambda: results))
    assert list(claims["verdict"]) == ["supported", "fragile", "contradicted"]
    assert claims["overturned_by"][1] == ["label flips"]
    assert 0 < claims["contamination_needed"][2] < 0.75
