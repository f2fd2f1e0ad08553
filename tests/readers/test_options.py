"""Options that choose nothing, and the columns that `keep` adds."""

import pandas as pd
import pytest

from evalclaims import InputError, read
from evalclaims.cli import main

ROWS = pd.DataFrame({"model": "oak", "task": "law", "item": [1, 2], "score": [0, 1]})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": {"task": []}}, "where.task: it names nothing"),
        ({"groups": {"all": None}}, "groups.all: it names nothing"),
        ({"metric": {"law": []}}, "metric: it names nothing"),
        ({"columns": {"score": []}}, "columns.score: it names nothing"),
        ({"exclude": {"model": "oak"}}, "exclude: every row has 'oak' in 'model'"),
    ],
)
def test_an_option_that_leaves_nothing_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        read(ROWS, **options)


def test_a_kept_column_is_averaged_with_the_scores():
    by_task = read(ROWS.assign(calls=[1, 9]), keep="calls", level="task")
    assert by_task[["score", "calls"]].to_numpy().tolist() == [[0.5, 5]]


def test_keep_is_a_flag(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.csv"
    ROWS.assign(calls=[1, 9]).to_csv(source, index=False)
    assert main(["read", str(source), "--keep", "calls", "--out", str(out)]) == 0
    assert list(pd.read_csv(out)["calls"]) == [1, 9]
