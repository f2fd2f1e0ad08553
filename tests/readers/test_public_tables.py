"""The public results and logs read with options alone."""

import pytest

from evalclaims import InputError, leaderboard, read

SIX = ["ifeval", "bbh", "math_lvl_5", "gpqa", "musr", "mmlupro"]


@pytest.mark.parametrize(
    ("path", "options", "counts"),
    [
        ("agent_benchmarks/derived/swebench_verified.parquet", {}, (134, 12, 500)),
        ("agieval_teknium/derived", {"metric": ["acc", "multiple_choice_grade"]}, (38, 41)),
        ("obsscaling/base_llm_benchmark_eval.csv", {}, (148, 8)),
        ("multi_prompt/derived", {"columns": {"pipeline": "prompt"}}, (16, 265, 25)),
        (
            "open_llm_leaderboard/2024-11-25",
            {"tasks": SIX, "columns": {"model": ["model", "precision"]}},
            (2008, 6),
        ),
        (
            "timm_imagenet/results-imagenet.csv",
            {"metric": "top1", "columns": {"model": ["model", "img_size"]}},
            (1556,),
        ),
    ],
)
def test_counts(data, path, options, counts):
    assert tuple(read(data / "results" / path, **options).attrs["counts"].values()) == counts


def test_mmlu_redux_from_its_wide_files_of_predictions(data):
    table = read(
        data / "results/mmlu_redux/outputs",
        columns={"task": "@file", "item": "@row", "label": "groundtruth_answer"},
        models="*_*-*",
        aliases={"label": dict(enumerate("ABCD"))},
    )
    assert leaderboard(table)["score"][0] == pytest.approx(4929 / 5700)


def test_mmlu_pro_conflicts_are_reported(data):
    warnings = " ".join(read(data / "results/mmlu_pro/derived").attrs["warnings"])
    for text in ("7 ids have different questions", "33 ids have different gold", "Chat 23.3"):
        assert text in warnings


def test_a_leaderboard_with_many_kinds_of_column_asks_for_tasks(data):
    with pytest.raises(InputError, match="tasks="):
        read(data / "results/open_llm_leaderboard/2024-11-25")
