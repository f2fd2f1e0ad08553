"""How the models' replies ended."""

from evalclaims.report.section import Section, Tables


def sections(tables: Tables) -> list[Section]:
    outcomes = tables["outcomes"]
    total = outcomes.sum(numeric_only=True)
    text = (
        f"Right: {total['right']:,}. Wrong: {total['wrong']:,}. Unparsed, which scores 0: "
        f"{total['unparsed']:,}. Failed calls, which have no score: {total['failed']:,}. Among all "
        f"these, cut off at the limit on tokens: {total['cut']:,}; empty: {total['empty']:,}."
    )
    return [Section("Replies", "score", [text], tables={"outcomes": outcomes})]
