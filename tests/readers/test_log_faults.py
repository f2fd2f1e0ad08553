import warnings

import pandas as pd
import pytest

import evalclaims
from harness_logs import FIRST, helm_files, inspect_log, lighteval_run, lm_results, save


def read(path, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = evalclaims.read(path, **options)
    return results, " ".join(results.attrs["warnings"])


def two_scorers(**spec):
    log = inspect_log([["C"], ["C"]])
    values = {"verdict": 1, "answer_length": 50}
    for sample in log["samples"]:
        sample["scores"] = {name: {"value": value} for name, value in values.items()}
    log["results"]["scores"] = [
        {"name": name, "scorer": name, "metrics": {"mean": {"value": value}}}
        for name, value in values.items()
    ]
    log["eval"] |= spec
    return log


def test_the_first_of_unfamiliar_metrics_is_a_guess(tmp_path):
    stated = {"t": {"solved,none": 0.8, "extract_fail,none": 0.1}}
    for path, score in (
        (save(tmp_path / f"results_{FIRST}.json", lm_results(stated)), 0.8),
        (save(tmp_path / "inspect.json", two_scorers()), 1),
    ):
        results, warned = read(path)
        assert results.score.mean() == score
        assert "is a guess" in warned
    assert read(path, metric="verdict")[1] == ""


def test_a_declared_headline_is_no_guess(tmp_path):
    log = two_scorers(headline_metric={"scorer": "answer_length"})
    results, warned = read(save(tmp_path / "a.json", log))
    assert (results.score.mean(), warned) == (50, "")


def test_the_order_of_a_tables_rows_does_not_choose_its_metric():
    frame = pd.DataFrame({"model": "m", "metric": ["wit", "tone"], "score": [0.2, 0.4]})
    for rows in (frame, frame[::-1]):
        results, warned = read(rows)
        assert list(results.score) == [0.4]
        assert "is a guess" in warned


def grouped(value, **params):
    inner = {"metric": {"name": "accuracy", "params": {}}, "group_key": "topic"}
    return {"metrics": {"all": {"group": "grouped", "value": value, "params": inner | params}}}


@pytest.mark.parametrize(
    ("stated", "name", "value"),
    [
        ({"reducer": "pass_at_2", "metrics": {"accuracy": {"value": 1}}}, "choice:pass_at_2", 1),
        (grouped(0.6, all="groups"), "choice:all", 0.6),
    ],
)
def test_a_headline_that_is_not_the_mean_gets_advice_that_works(tmp_path, stated, name, value):
    log = inspect_log()
    log["results"]["scores"][0] |= stated
    results, warned = read(save(tmp_path / "a.json", log))
    assert results.score.mean() == 0.75
    assert f"set metric={name!r}" in warned
    results, warned = read(tmp_path, metric=name)
    assert (list(results.score), warned) == ([value], "")


def test_a_grouped_headline_that_is_the_mean_gets_no_warning(tmp_path):
    log = inspect_log()
    log["results"]["scores"][0] |= grouped(0.75)
    assert "headline" not in read(save(tmp_path / "a.json", log))[1]


def test_the_metadata_of_a_clustered_error_is_the_cluster(tmp_path):
    log = inspect_log([["C"], ["C"], ["C"], ["I"]])
    log["results"]["scores"][0]["metrics"]["stderr"]["params"] = {"cluster": "topic"}
    for sample, topic in zip(log["samples"], [0, 0, 1, 1], strict=True):
        sample["metadata"] = {"topic": topic}
    results, warned = read(save(tmp_path / "a.json", log))
    assert list(results.cluster) == ["0", "0", "1", "1"]
    assert "some samples lack" not in warned
    del log["samples"][0]["metadata"]
    assert "some samples lack" in read(save(tmp_path / "a.json", log))[1]


@pytest.mark.parametrize(
    ("scenario", "metric", "lower"),
    [
        *(("qa", name, True) for name in ("wer_score", "toxic_frac", "error_rate", "mer_score")),
        ("qa", "nsfw_frac_given_toxic_prompt=True", True),
        ("copyright", "edit_similarity", True),
        ("copyright", "edit_distance", False),
        ("qa", "edit_distance", True),
        ("image2latex", "edit_similarity", False),
        ("qa", "fid_similarity", False),
        ("qa", "medec_error_flag_accuracy", False),
    ],
)
def test_helm_metrics_point_as_in_its_schemas(tmp_path, scenario, metric, lower):
    save(tmp_path / "run_spec.json", helm_files()["run_spec.json"] | {"name": scenario})
    save(tmp_path / "stats.json", [{"name": {"name": metric, "split": "test"}, "mean": 0.2}])
    assert read(tmp_path)[0].attrs["lower_is_better"] == lower


def test_lighteval_splits_share_ids_but_not_items(tmp_path):
    asked = [("0", "a"), ("1", "b"), ("0", "c"), ("1", "d")]
    records = [{"doc": {"id": id_, "query": query}, "metric": {"acc": 0.5}} for id_, query in asked]
    lighteval_run(tmp_path / "once", "t|0", records)
    lighteval_run(tmp_path / "two seeds", "t|0", records[::-1] * 2)
    once, twice = read(tmp_path / "once")[0], read(tmp_path / "two seeds")[0]
    assert once["item"].nunique() == 4
    assert "repeat" not in once
    assert set(twice["item"]) == set(once["item"])
    assert set(twice["repeat"]) == {"1", "2"}
