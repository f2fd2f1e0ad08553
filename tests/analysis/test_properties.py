"""Degenerate tables, row order and names, through every analysis."""

import numpy as np
import pandas as pd
import pytest

import evalclaims as ec
from evalclaims.analyses.flawed_items.contamination import contamination_sweep
from evalclaims.analyses.flawed_items.flaws import flaw_fragility
from evalclaims.analyses.label_noise.flips import noise_fragility
from evalclaims.analyses.label_noise.sweep import noise_sweep
from evalclaims.analyses.pipelines.cards import pipeline_cards
from evalclaims.analyses.pipelines.grid import grid_of
from evalclaims.analyses.pipelines.tables import pipeline_tables
from evalclaims.analyses.task_mix.reweighting import reweighting_sweep
from evalclaims.claims.verdict import judge_claims
from evalclaims.config.load import load_config
from evalclaims.stats.estimates import design_of, sampled
from evalclaims.stats.kernels.pairs import pair_estimates
from evalclaims.stats.weights import weighted_matrix
from tables import classified, long

TOLERANCES = load_config({}).tolerances


def pipelines(table):
    settings = {"baseline": None, "by_task": False, "claimed": [], "confidence": 0.95, "seed": 0}
    grid = grid_of(*weighted_matrix(table), 0.9)
    return [*pipeline_tables(grid, pipeline_cards(table, {}), **settings).values()]


ANALYSES = {
    "leaderboard": lambda table: [ec.leaderboard(table), ec.leaderboard(table, "task")],
    "compare": lambda table: [ec.compare(table), ec.compare(table, "task")],
    "tipping": lambda table: [ec.tipping_points(table)],
    "flaws": lambda table: flaw_fragility(table, [0.1]),
    "flips": lambda table: noise_fragility(table, [0.1]),
    "noise": lambda table: [noise_sweep(table, [0, 0.1], draws=3)],
    "reweighting": lambda table: reweighting_sweep(table, points=3),
    "contamination": lambda table: [contamination_sweep(table, [0.5], draws=3)],
    "transfer": lambda table: [ec.transfer(table)],
    "claims": lambda table: [judge_claims(table, [], TOLERANCES)],
    "ratings": lambda table: [ec.ratings(ec.votes_from_scores(table))],
    "spread": lambda table: [ec.pipeline_spread(table)],
    "pipelines": pipelines,
}


def benchmark(seed):
    rng = np.random.default_rng(seed)
    parts = [
        classified(np.random.default_rng(seed), skill, 90, 4, 3)
        for skill in rng.uniform(0.2, 0.9, (2, 5))
    ]
    table = pd.concat([part.assign(pipeline=name) for name, part in zip("pq", parts, strict=True)])
    table["flaw"] = np.where(table["item"].str.endswith("7"), "typo", None)
    return table[rng.random(len(table)) > 0.02].reset_index(drop=True)


WHOLE = benchmark(0)
DEGENERATE = {
    "one model": WHOLE.query("model == 'm0' and pipeline == 'p'"),
    "one item": WHOLE.query("item == 'i00000'"),
    "one row": WHOLE[:1],
    "all tied": WHOLE.assign(score=1.0, prediction=WHOLE["label"]),
    "one model all missing": WHOLE.assign(score=WHOLE["score"].mask(WHOLE["model"] == "m0")),
    "all missing": WHOLE.assign(score=np.nan),
}


@pytest.mark.parametrize("analysis", ANALYSES)
@pytest.mark.parametrize("case", DEGENERATE)
def test_a_degenerate_table_gives_tables_or_a_refusal_and_never_a_finding(analysis, case):
    try:
        tables = ANALYSES[analysis](DEGENERATE[case])
    except ec.InputError:
        assert analysis in ("transfer", "ratings") or case == "all missing"
        return
    for table in tables:
        assert isinstance(table, pd.DataFrame)
        if case != "one model all missing":
            assert not (table.filter(like="p_adjusted") < 0.05).any(axis=None)
            assert "supported" not in set(table.get("verdict", []))


def numbers(table):
    """Each numeric column, sorted. `position` breaks ties by name, as the paper does."""
    columns = table.select_dtypes("number").drop(columns="position", errors="ignore")
    return np.sort(columns.to_numpy(float, na_value=np.nan), axis=0)


@pytest.mark.parametrize("analysis", ANALYSES)
@pytest.mark.parametrize("seed", [1, 2])
def test_row_order_and_names_change_no_number(analysis, seed):
    table = benchmark(seed)
    other = table.sample(frac=1, random_state=seed)
    other["model"] = other["model"].map(lambda name: f"{9 - int(name[1:])} ünï/code")
    for ours, theirs in zip(ANALYSES[analysis](table), ANALYSES[analysis](other), strict=True):
        np.testing.assert_allclose(numbers(ours), numbers(theirs), rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize("weighting", ["item", "task"])
@pytest.mark.parametrize("bounded", [False, True])
def test_ragged_pairs_by_matrix_products_match_one_by_one(weighting, bounded):
    rng = np.random.default_rng(0)
    values = rng.integers(2, size=(14, 60)) if bounded else 100 + rng.lognormal(size=(14, 60))
    values = np.where(rng.random(values.shape) < 0.3, np.nan, values)
    values[1], values[2, :30], values[3, 30:] = values[0], np.nan, np.nan
    table = long(dict(enumerate(values)), task=np.repeat([*"abcd"], [1, 3, 16, 40]))
    (scores, mix), (a, b) = weighted_matrix(table, weighting), np.triu_indices(14, 1)
    slow = sampled(scores.values[a] - scores.values[b], design_of(scores, mix))[0]
    for name, found in vars(pair_estimates(scores, mix, a, b)).items():
        if not (bounded and name == "third"):
            np.testing.assert_allclose(found, getattr(slow, name), atol=1e-11, err_msg=name)


@pytest.mark.parametrize("weighting", ["item", "task"])
def test_a_crowded_field_is_tested_in_strips_with_the_same_result(weighting, monkeypatch):
    tables = [WHOLE, WHOLE.assign(score=WHOLE["score"] + np.sqrt(WHOLE.index))]
    expected = [ec.compare(table, weighting) for table in tables]
    monkeypatch.setattr("evalclaims.stats.standings.MOST_SYSTEMS", 2)
    monkeypatch.setattr("evalclaims.arrays.BLOCK", 30)
    for table, whole in zip(tables, expected, strict=True):
        pd.testing.assert_frame_equal(ec.compare(table, weighting), whole)
