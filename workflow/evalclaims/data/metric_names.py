"""What the name of a metric or a column says about its direction."""

import re

_DOWN, _UP = "↓⬇▼🔽", "↑⬆▲🔼"
# Errors, losses, distances and expenses, as whole words of a name.
_LOWER = re.compile(
    r"\b((cp|tcp)?wer|cer|ter|eer|(word|char|character) errors?|err(ors?)? rate"
    r"|(top ?\d+|test|val|classification|calibration|squared|absolute) err(or)?"
    r"|^err(or)?s?$|r?mse|rmsle|mae|s?mape|mase|crps|ece|brier"
    r"|(fid|fvd|lpips)(?! similarity)"
    r"|perplexity|ppl|bpb|bpc|bits per (byte|char|character)|nll|cross entropy|(log)?loss"
    r"|(edit|levenshtein) distance|toxic frac|(hallucination|failure|attack success) rate"
    r"|^latency( m?s| seconds)?$|^cost( usd)?$|^runtime$)\b"
)
_HIGHER = re.compile(
    r"\b(acc|accuracy|exact match|em|f1|(sacre)?bleu|chrf|rouge[\dl]?|meteor|auc|auroc|mcc"
    r"|precision|recall|ndcg|mrr|(win|pass|(?<!attack )success) ?rate|pass \d+|elo|rtfx"
    r"|throughput)\b"
)
# These turn an error round, as in "1 - WER", or make it a topic, as in "loss aversion".
_NO_ERROR = re.compile(
    r"^(1|100|one minus) |\b(neg|negative|negated|inverse|reduction|improvement|ratio|win"
    r"|detection|correction|prediction|aversion)\b"
)


def plain(name: str) -> str:
    """A name without its letter case, spacing and punctuation."""
    return "_".join(
        re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID)", "_", name))
    ).casefold()


def stated_direction(name: str) -> bool | None:
    """Whether lower is better by an arrow in the name, or by those very words."""
    words = plain(name)
    down = any(arrow in name for arrow in _DOWN) or re.search("downarrow|lower_(is_)?better", words)
    up = any(arrow in name for arrow in _UP) or re.search("uparrow|higher_(is_)?better", words)
    return bool(down) if bool(down) != bool(up) else None


def is_lower_better(name: str) -> bool | None:
    """The direction of a metric or a column, by an arrow or a known name. None if unknown."""
    if (stated := stated_direction(name)) is not None:
        return stated
    words = plain(name).replace("_", " ")
    lower = bool(_LOWER.search(words)) and not _NO_ERROR.search(words)
    return lower if lower != bool(_HIGHER.search(words)) else None


def is_metric(name: str) -> bool:
    """Whether a name is that of a known metric and nothing more: "WER", but not "calls WER"."""
    words = plain(name).replace("_", " ")
    return bool(_LOWER.fullmatch(words) or _HIGHER.fullmatch(words))
