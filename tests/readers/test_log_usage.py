import json

import evalclaims
from harness_logs import helm_files, inspect_log, lm_run, read, save


def test_inspect_samples_carry_what_the_evaluated_model_used(tmp_path):
    log = inspect_log()
    own = {"input_tokens": 5, "input_tokens_cache_read": 2, "output_tokens": 3, "total_cost": 0.25}
    grader = {"input_tokens": 100, "output_tokens": 100, "total_cost": 9}
    log["samples"][0] |= {"model_usage": {"m": own, "g": grader}, "working_time": 1.5}
    rows = read(save(tmp_path / "a.json", log))[0]
    usage = rows[["cost", "latency", "input_tokens", "output_tokens"]]
    assert list(usage.iloc[0]) == [0.25, 1.5, 7, 3]
    assert usage.iloc[1:].isna().all(axis=None)


def test_helm_samples_carry_their_tokens(tmp_path):
    for name, value in helm_files().items():
        save(tmp_path / name, value)
    rows = read(tmp_path)[0]
    assert list(rows.input_tokens.dropna()) == [9, 9]
    assert "cost" not in rows


def test_settings_are_recorded_without_secrets_or_paths(tmp_path):
    lm_run(tmp_path, shots=5, model="pretrained=org/m,dtype=half,api_key=sk1,tokenizer=/srv/tok")
    results = evalclaims.read(tmp_path, aliases={"model": {"org/m": "m"}})
    settings = results.attrs["run_settings"]["m"]["t"]
    assert (settings["shots"], settings["dtype"]) == ("5", "half")
    assert "tokenizer" in settings
    assert not any(text in json.dumps(settings) for text in ("sk1", "api_key", "srv"))
    assert evalclaims.read(results).attrs["run_settings"] == results.attrs["run_settings"]
