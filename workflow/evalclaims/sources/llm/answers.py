"""The answer that each reply gives."""

import re

import pandas as pd

from evalclaims.sources.llm.choices import extract_choice, visible
from evalclaims.sources.llm.numbers import Quantity, numbers_in, plain

KEY = ["model", "pipeline", "task", "item"]
_STATEMENT = re.compile(
    r"(?im)answers?[*_\"]*(?:\s(?P<prose>is|are)\b:?| ?[:=]|>(?<=<answer>)|(?<=answer)[*]*$)"
    r"[*_]*\s{0,9}(?:\$\$|\\\[|```\w*)?\s{0,9}(?=\S)"
)
# "This answer is correct to 3 figures" states nothing.
_REMARK = re.compile(r"(?!approx|about|around|roughly|equal|sin|cos|tan|log|exp|sqrt)[a-z]{3,}\b")
_BOX = "\\boxed{"


def _unboxed(text: str) -> tuple[str, str]:
    """What lies in a box that has just been opened, and what follows it."""
    depth = 1
    for brace in re.finditer(r"[{}]", text):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return text[: brace.start()].strip(), text[brace.end() :]
    return "", ""


def stated_answer(text: str) -> tuple[str, str]:
    """The last box or answer statement, and the text that follows it."""
    statements = [*_STATEMENT.finditer(text)]
    firm = [s for s in statements if not (s["prose"] and _REMARK.match(text, s.end()))]
    box = text.rfind(_BOX)
    last = (firm or (statements if box < 0 else []))[-1:]
    if last and last[0].start() > box:
        line, _, rest = text[last[0].end() :].partition("</answer>")[0].partition("\n")
        return line.strip(), f"\n{rest}"
    return _unboxed(text[box + len(_BOX) :]) if box >= 0 else ("", "")


def _stated_numbers(text: str, count: int) -> list[Quantity] | None:
    """Empty if no value is stated, and None for a hedge such as "250 or 300"."""
    stated, after = stated_answer(re.sub(r"(?m)^ *\d[.)] (?=\S)", "", text))
    if unit := re.match(r"(?:\$|\\[)\]])* ?[^\d\n.,;]{1,20}(?:\d[^\n.,;]{0,10})?", after):
        stated += "" if re.search(r" \d", unit[0]) else f" {unit[0]}"
    if count == 1:
        # The answer is 14 in "2 * 7 = 14", in "14 at T = 300" and in "the 0.2% yield is 14".
        clause = re.split(
            r"(?<=[\d\w]) (?:at|when|where|for|with|since|because|which)\b|, ", plain(stated)
        )
        clause = [part for part in clause if numbers_in(part)][:1] or [""]
        if re.fullmatch(r"\s*[\d.]+ or [\d.]+\D*", clause[0]) and "%" not in stated:
            return None
        parts = [numbers_in(part, 1) for part in re.split(r"=| is ", clause[0].partition(" (")[0])]
        return next(filter(None, [*parts[::-1], numbers_in(clause[0], 1)]), [])[:1]
    boxes = ", ".join(_unboxed(box)[0] for box in text.split(_BOX)[1:][-count:])
    lines = "\n".join((stated + after).splitlines()[:count])
    readings = [
        numbers_in(part, count) for part in (stated.rpartition("=")[2], stated, boxes, lines)
    ]
    return next((found for found in readings if len(found) == count), readings[1][:count])


def extract_numbers(text: str, count: int, strict: bool) -> str | None:
    """`count` values with their units, as "1.5 GPa; 300": the stated ones, or else the last."""
    found = _stated_numbers(text, count)
    if found is None:
        return None
    bare = len(text) < 80 and re.fullmatch(r"[^a-z]*\d[^\n]{0,20}", plain(text).strip())
    if not found and (bare or not strict):
        found = numbers_in(text, count)[-count:] if len(text) < 80 else numbers_in(text)[-count:]
    return "; ".join(f"{q.value:.12g} {q.unit.lstrip(' )')[:40]}".strip() for q in found) or None


def extract_formula(text: str, strict: bool) -> str | None:
    lines = [line.strip() for line in text.splitlines() if re.search(r"\w", line)]
    return stated_answer(text)[0] or (lines[-1] if lines and not strict else None)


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
