"""The answer that each reply gives."""

import re

import pandas as pd

from evalclaims.llm.choices import extract_choice, visible
from evalclaims.llm.numbers import numbers_in, plain

KEY = ["model", "pipeline", "task", "item"]
_STATEMENT = re.compile(
    r"(?i)answers?[*_]*(?:\s+(?:is|are)\b:?|\s*[:=])[*_]*\s*(?:\$\$|\\\[)?\s*(\S.*)"
)


def stated_answer(text: str) -> str | None:
    """The last box, or the rest of the line of the last answer statement, whichever is later."""
    statements, box = [*_STATEMENT.finditer(text)], text.rfind("\\boxed{")
    if statements and statements[-1].start() > box:
        return stated_answer(statements[-1][1]) or statements[-1][1].strip()
    depth, start = 1, box + len("\\boxed{")
    for brace in re.finditer(r"[{}]", text[start:] if box >= 0 else ""):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return text[start : start + brace.start()].strip() or None
    return None


def extract_numbers(text: str, count: int, strict: bool) -> str | None:
    """`count` values with their units, as "1.5 GPa; 300": the stated ones, or else the last."""
    boxes = text.split("\\boxed{")[1:][-count:]
    stated = stated_answer(text)
    if count > 1 and len(boxes) == count and len(numbers_in(stated or "", count)) != count:
        stated = ", ".join(stated_answer("\\boxed{" + box) or "" for box in boxes)
    if stated and count == 1:
        # In "2 * 7 = 14" the answer is 14, and in "14 at T = 300" too.
        stated = re.sub(r"^[^a-z]*=|^[^\d]*=", "", plain(stated))
    found = numbers_in(stated, count)[:count] if stated else []
    if not found and (not strict or re.fullmatch(r"[^a-z]*\d[^\n]{0,20}", plain(text).strip())):
        found = numbers_in(text, count if len(text) < 80 else None)[-count:]
    return "; ".join(f"{q.value:.12g} {q.unit.strip()[:40]}".strip() for q in found) or None


def extract_formula(text: str, strict: bool) -> str | None:
    lines = [line.strip() for line in text.splitlines() if re.search(r"\w", line)]
    return stated_answer(text) or (lines[-1] if lines and not strict else None)


def extract_answers(replies: pd.DataFrame, items: pd.DataFrame, extraction: str) -> pd.DataFrame:
    """A row per reply. A null `prediction` is unparsed, unless the call has an `error`."""
    rows = replies.merge(items[["task", "item", "type", "letters", "answer"]], validate="m:1")
    predictions = []
    for row in rows.itertuples():
        # The end of a reply that was cut off is the middle of a thought.
        text, strict = row.reply if pd.isna(row.error) else "", extraction == "strict" or row.cut
        if row.type == "choice":
            predictions.append(extract_choice(text, row.letters, strict=strict))
        elif row.type == "number":
            predictions.append(extract_numbers(visible(text), len(numbers_in(row.answer)), strict))
        else:
            predictions.append(extract_formula(visible(text), strict))
    empty = rows["error"].isna() & (rows["reply"].fillna("").str.strip() == "")
    return rows[[*KEY, "error", "cut", "tool_runs"]].assign(
        empty=empty, prediction=pd.Series(predictions, dtype="str")
    )
