import pytest

from evalclaims import InputError
from evalclaims.cli.run import snakemake
from evalclaims.config.yaml_file import load_yaml

ALIASES = "- &a0 [x, x]\n" + "".join(f"- &a{i + 1} [*a{i}, *a{i}]\n" for i in range(25))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("claims: [a]\nclaims: [b]", "line 2.*'claims' is given twice"),
        ("- {model: A, at_least: 1, at_least: 2}", "given twice"),
        ("{1: a, 01: b}", "given twice"),
        (ALIASES, "aliases stand for"),
        ("&a [*a]", "its own anchor"),
        ("[" * 5000, "levels deep"),
        ("- {better: 2031-19-40}", "not a valid timestamp"),
        ("!!bool perhaps", "not a valid bool"),
        ("{[a]: b}", "a key is a list"),
    ],
    ids=lambda value: value[:20],
)
def test_odd_yaml_is_refused(tmp_path, text, cause):
    (tmp_path / "claims.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_yaml(tmp_path / "claims.yaml")


def test_a_merged_key_may_be_overridden(tmp_path):
    (tmp_path / "claims.yaml").write_text("- &one {a: 1, b: 2}\n- {<<: *one, b: 3}")
    assert load_yaml(tmp_path / "claims.yaml")[1] == {"a": 1, "b": 3}


def test_snakemake_refuses_a_repeated_key(tmp_path, capfd):
    (tmp_path / "twice.yaml").write_text("seed: 1\nseed: 2")
    assert snakemake(["--dry-run", "--configfile", "twice.yaml"], tmp_path) == 2
    assert "'seed' is given twice" in capfd.readouterr().err
