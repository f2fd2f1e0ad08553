"""The readers of harness logs, on small logs in each harness's format."""

import copy
import gzip
import json
import math
import struct
import zipfile
import zlib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard

from evalclaims.errors import InputError
from evalclaims.readers.logs.detect import companions, read_logs
from evalclaims.readers.notes import Notes

FIRST, SECOND = "2025-01-01T00-00-00.000001", "2025-01-02T00-00-00.000002"


def read(*paths):
    files = [file for path in paths for file in (path.rglob("*") if path.is_dir() else [path])]
    notes = Notes()
    (rows,), _ = read_logs(sorted(file for file in files if file.is_file()), notes)
    return rows, " ".join(notes.notes), " ".join(notes.warnings)


def means(rows, *by):
    return rows[rows["item"].notna()].groupby(list(by) if by[1:] else by[0]).score.mean().to_dict()


def save(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = value if path.suffix == ".jsonl" else [value]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


# lm-evaluation-harness


def lm_results(tasks, shots=0, model="pretrained=org/m", **more):
    return {
        "results": tasks,
        "configs": {task: {"num_fewshot": shots} for task in tasks},
        "config": {"model": "hf", "model_args": model},
        **more,
    }


def lm_sample(doc_id, answer="4", **more):
    doc = {"question": f"q{doc_id}"}
    return {"doc_id": doc_id, "doc": doc, "target": "4", "filtered_resps": [answer], **more}


def lm_run(folder, stamp=FIRST, tasks=("t",), **options):
    for task in tasks:
        samples = [lm_sample(0, acc=1), lm_sample(1, acc=0)]
        save(folder / f"samples_{task}_{stamp}.jsonl", samples)
    stated = {task: {"acc,none": 0.5, "acc_stderr,none": "N/A"} for task in tasks}
    return save(folder / f"results_{stamp}.json", lm_results(stated, **options))


def filtered_run(folder, named=True, cut=4):
    rows = [(0, "strict", 0), (1, "strict", 1), (0, "flexible", 1), (1, "flexible", 1)][:cut]
    samples = [
        lm_sample(doc, "4" if score else "[invalid]", em=score, **{"filter": name} if named else {})
        for doc, name, score in rows
    ]
    save(folder / f"samples_g_{FIRST}.jsonl", samples)
    stated = {"g": {"em,strict": 0.5, "em,flexible": 1.0}, "single": {"em,none": 0.25}}
    return save(folder / f"results_{FIRST}.json", lm_results(stated))


@pytest.mark.parametrize("named", [True, False])
def test_each_filter_is_a_pipeline(tmp_path, named):
    rows, notes, _ = read(filtered_run(tmp_path, named))
    assert means(rows, "pipeline") == {"strict": 0.5, "flexible": 1.0}
    assert set(rows[rows.task == "single"].pipeline) == {"strict", "flexible"}
    assert "'single'" in notes
    assert (rows.label.notna() & rows.prediction.isna()).sum() == 1


def test_unnamed_filters_in_a_cut_file_are_refused(tmp_path):
    with pytest.raises(InputError, match="name no answer filter"):
        read(filtered_run(tmp_path, named=False, cut=3))


def test_either_file_finds_the_other(tmp_path):
    results = lm_run(tmp_path, tasks=("t", "u"))
    lm_run(tmp_path, SECOND, model="pretrained=other")
    samples = tmp_path / f"samples_t_{FIRST}.jsonl"
    rows, _, _ = read(results)
    assert means(rows, "model", "task") == {("org/m", "t"): 0.5, ("org/m", "u"): 0.5}
    assert not {"pipeline", "repeat", "stderr"} & set(rows)
    rows, _, _ = read(samples)
    assert (set(rows.model), set(rows.task), len(rows)) == ({"org/m"}, {"t"}, 3)
    assert companions([samples]) == [results]
    assert len(companions([results])) == 2


def test_samples_alone_take_the_folders_name(tmp_path):
    lm_run(tmp_path / "org__m").unlink()
    rows, _, warnings = read(tmp_path)
    assert means(rows, "model", "task") == {("org/m", "t"): 0.5}
    assert "no results file" in warnings


def test_samples_in_an_indented_array(tmp_path):
    save(tmp_path / "results.json", lm_results({"b": {"acc,none": 0}, "a_b": {"acc,none": 1}}))
    (tmp_path / "pretrained__m_a_b.jsonl").write_text(json.dumps([lm_sample(0, acc=1)], indent=2))
    assert means(read(tmp_path)[0], "task") == {"a_b": 1}


def test_gzipped_logs(tmp_path):
    lm_run(tmp_path)
    for path in list(tmp_path.iterdir()):
        path.with_name(path.name + ".gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    assert means(read(tmp_path)[0], "model", "task") == {("org/m", "t"): 0.5}


def test_groups_are_not_tasks(tmp_path):
    stated = {name: {"acc,none": 0.5} for name in ("top", "inner", "a", "b")}
    members = {"top": ["inner"], "inner": ["a"], "b": []}
    rows, _, _ = read(save(tmp_path / "r.json", lm_results(stated, group_subtasks=members)))
    assert dict(zip(rows.task, rows.group.fillna(""), strict=True)) == {"a": "top", "b": ""}


def test_only_means_have_sample_rows(tmp_path):
    log = lm_results({"t": {"perplexity,none": 7.4, "f1,none": 1, "own,none": 0.5, "x,none": 50}})
    log["configs"]["t"]["metric_list"] = [
        {"metric": m, "aggregation": "def f"} for m in ("own", "x")
    ]
    sample = lm_sample(0, perplexity=-2, f1=[1, 1], own=0.5, x=0.5)
    save(tmp_path / f"samples_t_{FIRST}.jsonl", [sample])
    rows, notes, _ = read(save(tmp_path / f"results_{FIRST}.json", log))
    assert means(rows, "metric") == {"own": 0.5}
    assert list(rows[rows.lower_is_better].metric) == ["perplexity"]
    assert all(name in notes for name in ("'perplexity'", "'f1'", "'x'"))


def test_settings_name_pipelines_alike_for_all_models(tmp_path):
    lm_run(tmp_path / "a", shots=0)
    lm_run(tmp_path / "a", SECOND, shots=5, chat_template="{{x}}")
    lm_run(tmp_path / "b", shots=5, model="pretrained=b", chat_template="{{y}}")
    rows, _, _ = read(tmp_path)
    assert set(means(rows, "model", "pipeline", "factor_shots")) == {
        ("org/m", "0-shot, no chat template", "0"),
        ("org/m", "5-shot, chat template", "5"),
        ("b", "5-shot, chat template", "5"),
    }


def test_a_task_that_fits_no_pipeline_joins_each(tmp_path):
    lm_run(tmp_path / "a", shots=0)
    lm_run(tmp_path / "b", shots=5)
    lm_run(tmp_path / "c", tasks=["u"], shots=25)
    rows, notes, _ = read(tmp_path)
    assert set(rows[rows.task == "u"].pipeline) == {"0-shot", "5-shot"}
    assert "'u' ran with one setting" in notes


def test_models_with_unlike_settings_are_reported(tmp_path):
    lm_run(tmp_path / "a", shots=0)
    lm_run(tmp_path / "b", shots=5, model="pretrained=b")
    assert "different settings of 'shots'" in read(tmp_path)[2]


def test_reruns_are_repeats_and_copies_are_not(tmp_path):
    lm_run(tmp_path, model="pretrained=m,batch_size=1,api_key=one,token=a")
    lm_run(tmp_path, SECOND, model="pretrained=m,batch_size=8,api_key=two,token=b")
    lm_run(tmp_path / "copy", SECOND, model="pretrained=m")
    rows, notes, _ = read(tmp_path)
    assert means(rows, "repeat") == {"1": 0.5, "2": 0.5}
    assert "pipeline" not in rows
    assert "repeats" in notes
    assert "a copy of" in notes


def test_other_weights_are_other_models(tmp_path):
    for name, extra in enumerate(["", ",revision=step1", ",peft=lora"]):
        lm_run(tmp_path / str(name), model=f"pretrained=m{extra}")
    assert set(read(tmp_path)[0].model) == {"m", "m@step1", "m+lora"}


def test_a_run_without_scores_is_refused(tmp_path):
    with pytest.raises(InputError, match="no scores"):
        read(save(tmp_path / "r.json", lm_results({"t": {"bypass,none": 999}})))


# Inspect


def inspect_log(values=(("C", "C"), ("C", "I")), **more):
    samples = [
        {"id": item, "epoch": epoch, "input": f"q{item}", "target": "A", "choices": ["x", "y"]}
        | (
            {"error": {"message": "timeout"}}
            if value is None
            else {"scores": {"choice": {"value": value, "answer": "A" if value == "C" else ""}}}
        )
        for item, own in enumerate(values)
        for epoch, value in enumerate(own, 1)
    ]
    metrics = {"accuracy": {"value": 0.75}, "stderr": {"value": 0.25}}
    return {
        "version": 2,
        "status": "success",
        "eval": {"task": "t", "model": "m", "config": {"epochs": len(values[0])}},
        "plan": {"steps": [{"solver": "generate"}]},
        "results": {"scores": [{"name": "choice", "scorer": "choice", "metrics": metrics}]},
        "samples": samples,
        **more,
    }


def members_of(log):
    samples = {f"samples/{one['id']}_epoch_{one['epoch']}.json": one for one in log["samples"]}
    members = samples | {"header.json": {**log, "samples": None}}
    return {name: json.dumps(value).encode() for name, value in members.items()}


def zstd_archive(path, members, declared=None):
    """Python 3.11's zipfile cannot write zstd. Each member has two frames, as large ones do."""
    body = directory = b""
    for name, content in members.items():
        packed = zstandard.compress(content[:9]) + zstandard.compress(content[9:])
        sizes = (zlib.crc32(content), len(packed), declared or len(content), len(name), 0)
        fields = struct.pack("<5H3L2H", 63, 0, 93, 0, 33, *sizes)
        directory += b"PK\x01\x02?\x00" + fields + struct.pack("<3H2L", 0, 0, 0, 0, len(body))
        directory += name.encode()
        body += b"PK\x03\x04" + fields + name.encode() + packed
    end = struct.pack("<4H2LH", 0, 0, len(members), len(members), len(directory), len(body), 0)
    path.write_bytes(body + directory + b"PK\x05\x06" + end)
    return path


@pytest.mark.parametrize("form", ["json", "deflate", "zstd"])
def test_epochs_are_repeats(tmp_path, form):
    path = tmp_path / "log.eval"
    if form == "json":
        path = save(tmp_path / "log.json", inspect_log())
    elif form == "zstd":
        zstd_archive(path, members_of(inspect_log()))
    else:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members_of(inspect_log()).items():
                archive.writestr(name, content)
    rows, _, _ = read(path)
    assert means(rows, "repeat") == {"1": 1, "2": 0.5}
    stated = rows[rows["item"].isna()].iloc[0]
    assert (stated.metric, stated.score, stated.stderr) == ("choice", 0.75, 0.25)
    assert rows.prediction.count() == 3


@pytest.mark.parametrize(("declared", "cause"), [(5, "checksum"), (1 << 30, "expands")])
def test_archives_with_false_sizes_are_refused(tmp_path, declared, cause):
    with pytest.raises(InputError, match=cause):
        read(zstd_archive(tmp_path / "log.eval", members_of(inspect_log()), declared))


def test_cut_and_unfinished_archives_are_refused(tmp_path):
    path = zstd_archive(tmp_path / "log.eval", {"_journal/start.json": b'{"version": 2}'})
    with pytest.raises(InputError, match="not finished"):
        read(path)
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(InputError, match="cannot be read"):
        read(path)


def test_errors_and_unreadable_values_are_not_zero(tmp_path):
    values = ["C", "P", "I", "N", "Yes", False, "0.25", None, "maybe", [1]]
    rows, _, warnings = read(save(tmp_path / "a.json", inspect_log([[one] for one in values])))
    expected = [1, 0.5, 0, 0, 1, 0, 0.25, math.nan, math.nan, math.nan]
    assert list(rows.score[:10]) == pytest.approx(expected, nan_ok=True)
    assert "ended in an error" in warnings
    assert "'8', '9'" in warnings


def test_dict_values_and_other_reducers(tmp_path):
    log = inspect_log([[{"a": 1}, {"a": 0}]])
    log["results"]["scores"][0] |= {"name": "a", "reducer": "max"}
    rows, _, _ = read(save(tmp_path / "a.json", log))
    assert list(rows.metric) == ["choice/a", "choice/a", "choice/a:max"]


def test_solvers_and_task_arguments_are_pipelines(tmp_path):
    save(tmp_path / "a.json", inspect_log())
    log = inspect_log(plan={"steps": [{"solver": "react"}]})
    log["eval"]["task_args"] = {"cache": True}
    save(tmp_path / "b.json", log)
    names = {"solver=generate, cache=default", "solver=react, cache=True"}
    assert set(read(tmp_path)[0].pipeline) == names


def test_a_cancelled_log_is_left_out_or_refused(tmp_path):
    save(tmp_path / "a.json", inspect_log(status="cancelled"))
    with pytest.raises(InputError, match=r"a\.json: the evaluation was cancelled"):
        read(tmp_path)
    save(tmp_path / "b.json", inspect_log())
    assert "a.json: the evaluation was cancelled" in read(tmp_path)[2]


# HELM


def helm_files():
    def stat(name, mean, **more):
        return {"name": {"name": name, "split": "test", **more}, "count": 1, "mean": mean}

    def entry(item, trial, score, **more):
        stats = [stat("exact_match", score), stat("num_prompt_tokens", 9)]
        return {"instance_id": item, "train_trial_index": trial, "stats": stats, **more}

    typos = {"perturbation": {"name": "typos"}}
    state = {
        "instance": {"id": "id1", "input": {"text": "q"}, "references": []},
        "result": {"success": False},
        "train_trial_index": 1,
    }
    adapter = {"model": "org/m", "method": "generation", "max_train_instances": 5}
    return {
        "run_spec.json": {"name": "qa:topic=x,model=org_m", "adapter_spec": adapter},
        "scenario.json": {"name": "qa"},
        "scenario_state.json": {"request_states": [state]},
        "stats.json": [stat("exact_match", 0.5), stat("exact_match", 0, **typos)],
        "per_instance_stats.json": [
            entry("id1", 0, 1),
            entry("id1", 1, 0),
            entry("id1", 0, 0, **typos),
        ],
    }


def test_helm_trials_failures_and_perturbations(tmp_path):
    for name, value in helm_files().items():
        save(tmp_path / name, value)
    assert read_logs(sorted(tmp_path.iterdir()), Notes())[1] == []
    rows, _, _ = read(tmp_path / "stats.json")
    assert (set(rows.task), set(rows.metric)) == ({"qa:topic=x"}, {"exact_match"})
    assert list(rows.score) == pytest.approx([1, math.nan, 0.5], nan_ok=True)
    assert list(rows["repeat"].dropna()) == ["0", "1"]


# lighteval


def lighteval_results(key="mmlu:law|5"):
    metrics = [
        {"metric_name": "acc", "higher_is_better": True, "corpus_level_fn": "mean"},
        {"metric_name": ["ter"], "higher_is_better": {"ter": False}, "corpus_level_fn": "Corpus"},
    ]
    scores = {"acc": 0.5, "acc_stderr": 0.5, "ter": 30}
    return {
        "config_general": {"model_name": "org/m", "model_config": {"revision": "main"}},
        "results": {key: scores, "mmlu:_average|5": scores, "all": scores},
        "config_tasks": {key: {"metrics": metrics}},
    }


def lighteval_run(folder, key, records):
    details = folder / "details/org/m" / FIRST / f"details_{key}_{FIRST}.parquet"
    details.parent.mkdir(parents=True)
    pq.write_table(pa.Table.from_pylist(records), details)
    return save(folder / f"results/org/m/results_{FIRST}.json", lighteval_results(key)), details


def test_lighteval_details(tmp_path):
    records = [
        {
            "doc": {"id": str(gold + 7), "query": "q", "choices": ["a", "b"], "gold_index": gold},
            "metric": {"acc": 1 - gold, "ter": 0.1},
            "model_response": {"logprobs": [-1.0, -2.0], "input_tokens": [1, 2]},
        }
        for gold in (0, 1)
    ]
    results, details = lighteval_run(tmp_path, "mmlu:law|5", records)
    for path in (tmp_path, results, details):
        rows, _, _ = read(path)
        assert means(rows, "model", "group", "task", "metric") == {
            ("org/m", "mmlu", "mmlu:law", "acc"): 0.5
        }
        assert len(rows) == 4
        assert list(rows.dropna(subset="item").eval("item + label + prediction")) == ["700", "810"]
        assert list(rows[rows.lower_is_better].metric) == ["ter"]
    results.unlink()
    rows, _, warnings = read(details)
    assert set(rows.model) == {"org/m"}
    assert "no results file" in warnings


def test_older_lighteval_details_hold_text(tmp_path):
    texts = ["{'acc': np.float64(1.0), 'ter': Input(a=1)}", "{'acc': 0, 'ter': Input(a=2)}"]
    records = [{"example": text, "choices": "['a']", "metrics": text} for text in texts]
    lighteval_run(tmp_path, "leaderboard|mmlu:law|5", records)
    assert means(read(tmp_path)[0], "task", "metric") == {("mmlu:law", "acc"): 0.5}


# Any log


def test_tables_come_back_unparsed(tmp_path):
    contents = {
        "a.csv": "model,score\nm,1\n",
        "b.jsonl": '{"model": "m", "doc_id": 1, "resps": "x", "score": 1}\n{not json',
        "c.json": '{"results": [{"model": "m", "acc_stderr": 1}], "versions": 1}',
        "d.jsonl": '{"results": {"acc_stderr": 1}}\n{"results": {"acc_stderr": 1}}\n',
        "empty.json": "",
        "stats.json": '[{"model": "m", "score": 1}]',
    }
    for name, text in contents.items():
        (tmp_path / name).write_text(text)
    pq.write_table(pa.table({"score": [1]}), tmp_path / "t.parquet")
    with zipfile.ZipFile(tmp_path / "u.xlsx", "w") as archive:
        archive.writestr("[Content_Types].xml", "")
    files = sorted(tmp_path.iterdir())
    assert read_logs(files, Notes()) == ([], files)


def damaged(value):
    """Copies of a JSON value, each with one field removed or of another type."""
    keys = range(min(len(value), 1)) if isinstance(value, list) else value
    for key in keys if isinstance(value, list | dict) else ():
        without = copy.copy(value)
        del without[key]
        yield without
        for other in (None, "x", 3, [[1]], {"x": []}, *damaged(value[key])):
            changed = copy.copy(value)
            changed[key] = other
            yield changed


LOGS = {
    "lm-eval": {
        f"results_{FIRST}.json": lm_results({"t": {"acc,none": 1}}, group_subtasks={"g": ["t"]}),
        f"samples_t_{FIRST}.jsonl": [lm_sample(0, acc=1, filter="none", metrics=["acc"])],
    },
    "inspect": {"log.json": inspect_log()},
    "helm": helm_files(),
    "lighteval": {"results.json": lighteval_results()},
}


@pytest.mark.parametrize("harness", LOGS)
def test_damage_gives_an_input_error_or_a_table(tmp_path, harness):
    files = [save(tmp_path / name, value) for name, value in LOGS[harness].items()]
    for name, value in LOGS[harness].items():
        for broken in damaged(value):
            save(tmp_path / name, broken)
            try:
                read_logs(files, Notes())
            except InputError as error:
                assert error.file
        save(tmp_path / name, value)
