"""Numbers in text and in LaTeX, each with the unit that follows it."""

import re
from math import isfinite
from typing import NamedTuple

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_REWRITES = (
    (r"[⁻⁺]?[⁰¹²³⁴-⁹]+", lambda found: "^" + found[0].translate(_RAISED)),
    (r"[−–]", "-"),
    (r"\^\s*\{?\\circ\}?\s*", "°"),
    (r"\\mu\s*", "µ"),
    (r"\\Omega", "Ω"),
    (r"\{,\}|(?<=\d)(?:\\,|[\u2009\u202f])(?=\d{3}(?!\d))", ""),
    (r"\\times|\\cdot|[×·⋅]|(?<=\d)\s?x\s?(?=10)", "*"),
    (r"\\(?:text|math)\w*|\\(?:left|right|boxed|approx|sim)\b|\\[()\[\]!]|\$|\*\*(?![\d-])", ""),
    (r"\\[,; ]|~", " "),
    (r"\\[dt]?frac\{(-?[\d.]+)\}\{([\d.]+)\}", r"\1/\2"),
    (r"\^\s*[{(]\s*([-+]?)\s*([\d./]+)\s*[})]", r"^\1\2"),
    (r"_\{[^{}]*\}+|_\w+", ""),
    (r"[{}]|\\(?=%)", ""),
    (r"°\s+", "°"),
)
_DECIMAL = r"(?:\d+(?:\.\d+)?|\.\d+)"
_GROUPED = r"[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?"


def _pattern(digits: str) -> re.Pattern[str]:
    # A digit after a letter or ^ is part of a name or a unit, as in CO2 and m^-3.
    return re.compile(
        r"(?<![\w^.])(?<!\^[-+])(?<!\^\d/)(?P<sign>(?<![)%])[-+] ?)?"
        r"(?:10\^(?P<power>[-+]?[\d.]*\d)|"
        rf"(?P<digits>{digits})(?:[eE](?P<e>[-+]?\d+)|\s*\*\s*10(?:\^|\*\*)(?P<times>[-+]?\d+))?"
        rf"(?:/(?P<under>{_DECIMAL}))?)"
    )


_WITH_COMMAS, _PLAIN = _pattern(f"{_GROUPED}|{_DECIMAL}"), _pattern(_DECIMAL)


class Quantity(NamedTuple):
    value: float
    unit: str  # whatever follows, up to the next mark of punctuation


def plain(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def numbers_in(text: str, count: int | None = None, only: bool = False) -> list[Quantity]:
    """Commas group thousands, unless `count` numbers are expected and only a list gives that.

    With `only`, text that holds anything but numbers gives none.
    """
    text = plain(text)
    found = [*_WITH_COMMAS.finditer(text)]
    if len(found) != count and len(listed := [*_PLAIN.finditer(text)]) == count:
        found = listed
    if only and re.search(r"[^\s(),;\[\]%.]", _WITH_COMMAS.sub("", text)):
        return []
    ends = [*(match.start() for match in found[1:]), len(text)]
    quantities = [
        Quantity(
            _value(match), re.split(r"[,;=\n]|\.(?:\s|$)| and | \(", text[match.end() : end])[0]
        )
        for match, end in zip(found, ends, strict=False)
    ]
    return [quantity for quantity in quantities if isfinite(quantity.value)]


def _value(match: re.Match[str]) -> float:
    try:
        if match["power"]:
            size = 10 ** float(match["power"])
        else:
            size = float(f"{match['digits'].replace(',', '')}e{match['e'] or match['times'] or 0}")
        return (-size if "-" in (match["sign"] or "") else size) / float(match["under"] or 1)
    except (ArithmeticError, ValueError):
        return float("nan")
