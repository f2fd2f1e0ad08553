"""How the models' replies ended."""

from evalclaims.report.section import Section, Tables


def sections(tables: Tables) -> list[Section]:
    outcomes = tables["outcomes"]
    total = outcomes.sum(numeric_only=True)
    text = (
        f"Of {total[['right', 'wrong', 'unparsed', 'failed']].sum():,} replies, {total['right']:,} "
        f"were right and {total['wrong']:,} wrong. No answer could be found in "
        f"{total['unparsed']:,}, which score 0. For {total['failed']:,} a call failed, and they "
        f"have no score. Among all these, {total['cut']:,} were cut off at the limit on tokens and "
        f"{total['empty']:,} were empty."
    )
    return [Section("Replies", "score", [text], tables={"outcomes": outcomes})]
