"""Numbers in text and in LaTeX, each with the unit that follows it."""

import re
from decimal import Decimal
from math import isfinite, pi, sqrt
from typing import Any, NamedTuple
from unicodedata import normalize

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_SHORT = r"\d{1,3}(?:\.\d{1,15})?"


def _product(found: re.Match[str]) -> str:
    return f"{float(found[1] or 1) * (sqrt(float(found[2])) if found[2] else pi):.12f}"


def _mixed(found: re.Match[str]) -> str:
    return f"{int(found[1]) + float(found[2]) / int(found[3]):.12f}"


def _power(found: re.Match[str]) -> str:
    return f"{float(Decimal(found[1]) ** int(found[2])):.12g}"


_REWRITES: tuple[tuple[str, Any], ...] = (
    (r"[⁻⁺]?[⁰¹²³⁴-⁹]+", lambda found: "^" + found[0].translate(_RAISED)),
    (r"[−–]", "-"),
    (r"\^\s*\{?\\circ\}?\s*", "°"),
    (r"\\mu\s*", "µ"),
    (r"\\Omega", "Ω"),
    (r"\\AA\b", "Å"),
    (
        r"[¼-¾⅐-⅞]",
        lambda found: r"\frac{{{}}}{{{}}}".format(*normalize("NFKD", found[0]).split("⁄")),
    ),
    (r"(?<=\d) (\d)/(\d)(?!\d)", r"\\frac{\1}{\2}"),
    (r"\\[dt]?frac(\d)(\d)", r"\\frac{\1}{\2}"),
    (r"(?<![\d.])\d{1,3}(?:(?: \d{3}){2,}| 0\d\d)(?!\d)", lambda found: found[0].replace(" ", "")),
    (r"(?<=[={(]) ?- (?=\d)", "-"),
    (r"\\approx|≈", "="),
    (r"\{,\}|(?<=\d)(?:\\,|[\u2009\u202f])(?=\d{3}(?!\d))", ""),
    (r"\\times|\\cdot|[×·⋅]|(?<=\d)\s?[xX]\s?(?=10)", "*"),
    (r"\\(?:text|math)\w*|\\(?:left|right|boxed|sim)\b|\\[()\[\]!]|\$|\*\*(?![\d-])", ""),
    (r"\\[,; ]|~", " "),
    (rf"(?<![\w^.])({_SHORT})?(?: ?\* ?)?(?:\\pi\b|π|\\sqrt\{{({_SHORT})\}})", _product),
    (rf"(?<![\w^.])(\d{{1,9}}) ?\\[dt]?frac\{{({_SHORT})\}}\{{([1-9]\d{{0,8}})\}}", _mixed),
    (r"\\[dt]?frac\{(-?[\d.]+)\}\{([\d.]+)\}", r"\1/\2"),
    (r"\^\s*[{(]\s*([-+]?)\s*([\d./]+)\s*[})]", r"^\1\2"),
    (rf"(?<![\w^.])(?!10\^)(?=[\d.]*[1-9])({_SHORT})\^(-?\d\d?)(?![\d./])", _power),
    (r"_\{[^{}]*\}+|_\w+", ""),
    (r"[{}]|\\(?=%)", ""),
    (r"°\s+", "°"),
)
_DECIMAL = r"(?:\d+(?:\.\d+)?|\.\d+)"
_GROUPED = r"[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?"


def _pattern(digits: str) -> re.Pattern[str]:
    # A digit after a letter or ^ is part of a name or a unit, as in CO2 and m^-3.
    return re.compile(
        r"(?<![\w^.])(?<!\^[-+])(?<!\^\d/)(?P<sign>(?<![)%])[-+])?"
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
    """Commas group thousands, unless `count` numbers are expected and only a list gives that,
    or they stand in brackets as in (250,400).

    With `only`, text that holds anything but numbers gives none.
    """
    text = plain(text)
    found = [*_WITH_COMMAS.finditer(text)]
    listed, tight = [*_PLAIN.finditer(text)], re.fullmatch(r"\s*\(\S*\)\s*", text)
    if len(found) != count and (len(listed) == count or (tight and count is None)):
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
