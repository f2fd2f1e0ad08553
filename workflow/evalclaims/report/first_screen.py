"""What a reader meets first: the verdicts, the answers, the main threat, and the input."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from evalclaims.report.section import Section, Tables

MEANINGS = {
    "supported": "holds, and survives every check that applies",
    "conditional": "holds, but is not shown to survive every check",
    "fragile": "holds as measured, but a check overturns it",
    "unresolved": "the data do not settle it",
    "contradicted": "the data show the opposite",
}


def verdicts(tables: Tables) -> list[dict[str, Any]]:
    """The rows of `claims`, each with the `meaning` of its verdict."""
    claims = tables["claims"].to_dict("records") if "claims" in tables else []
    return [{**claim, "meaning": MEANINGS[claim["verdict"]]} for claim in claims]


def answers(sections: Sequence[Section]) -> dict[str, str]:
    found = defaultdict(list)
    for section in sections:
        for question, answer in section.answers.items():
            found[question].append(answer)
    return {question: " ".join(sentences) for question, sentences in found.items()}


def most_threatening(sections: Sequence[Section]) -> Section | None:
    priorities = [(one.threat.priority, one) for one in sections if one.threat]
    return max(priorities, key=lambda pair: pair[0])[1] if priorities else None


def input_caveats(record: Mapping[str, Any]) -> list[str]:
    """What was left out of the input, and each doubt about it."""
    left_out = [note for note in record["notes"] if note.startswith("Left out")]
    return [*left_out, *record["warnings"]]
