"""Models against pipelines."""

import pandas as pd

from evalclaims.analyses.pipelines.facts import PipelineFacts
from evalclaims.data.facts import Facts
from evalclaims.report.section import Section, Tables, count, names
from evalclaims.stats.units import apart, rounded

TITLE = "Models and pipelines"
MOST_CARDS = 30
BY_TASK = (
    "Each task has pipelines of its own, so each is analysed alone. The main leaderboard joins "
    "those that share a name, which is one arbitrary choice for each task."
)
UNPAIRED = (
    "Without items, the pipelines' sampling errors are taken as independent. If they met the same "
    "items, that overstates sampling error and understates the interaction."
)


def sections(tables: Tables) -> list[Section]:
    spread, rest = tables["pipeline_spread"], [*_images(tables["pipeline_scores"]), _cards(tables)]
    if spread.empty:
        return [Section(TITLE, "score", skipped=Facts.of(spread).skipped), *rest]
    return [_spread(tables), _effects(tables), _boards(tables), *rest]


def _chosen(tables: Tables, *wanted: str) -> dict[str, pd.DataFrame]:
    return {name: tables[name] for name in wanted}


def _spread(tables: Tables) -> Section:
    shown = _chosen(
        tables, "pipeline_spread", "pipeline_variance", "pipeline_agreement", "pipeline_scores"
    )
    spread, variance, agreement, _ = shown.values()
    varied, facts = spread.dropna(subset="spread"), PipelineFacts.of(spread)
    if varied.empty:
        reason = "No model ran under two pipelines, so the two cannot be told apart."
        return Section(TITLE, "score", skipped=reason)
    median, widest = varied.median(numeric_only=True), varied.loc[varied["spread"].idxmax()]
    answer = f"The pipeline moves a model's score by {rounded(median['spread'])} at the median"
    if pd.notna(median["spread_noise"]):
        answer += f", where sampling error alone would give {rounded(median['spread_noise'])}"
    answer += "."
    if pd.notna(median["model_gap"]):
        answer += f" The nearest other model is {rounded(median['model_gap'])} away."
    if facts.by_task:
        answer += f" {BY_TASK}"
    text = [
        UNPAIRED if "unpaired" in facts.sampled else "",
        _shares(variance, facts.by_task),
        *variance["note"].dropna().unique(),
        *_agreement(agreement, spread),
    ]
    low, high = apart([widest["score_min"], widest["score_max"]], 3)
    figures = {
        "pipeline_spread": f"The widest range is that of {widest['model']}"
        f"{' on ' + widest['task'] if facts.by_task else ''}, from {low} to {high}.",
        "pipeline_scores": "The models with the most pipelines. The intervals are not paired.",
    }
    answers = {"How much is the pipeline?": answer}
    return Section(TITLE, "score", [*filter(None, text)], figures, shown, answers)


def _shares(variance: pd.DataFrame, by_task: bool) -> str:
    known = variance.dropna(subset="share")
    if known.empty:
        return ""
    if by_task:
        medians = known.groupby("component", sort=False)["share"].median()
        parts = [f"{name} {share:.0%}" for name, share in medians.items()]
        return f"Median shares of a task's variance: {', '.join(parts)}."
    parts = [
        f"{row.component} {row.share:.0%} ({row.share_low:.0%} to {row.share_high:.0%})"
        for row in known.itertuples()
    ]
    return f"Shares of variance, for models and pipelines like these: {', '.join(parts)}."


def _agreement(agreement: pd.DataFrame, spread: pd.DataFrame) -> list[str]:
    w, first = agreement["kendall_w"], agreement.iloc[0]
    if w.isna().all():
        return [first["note"]]
    if PipelineFacts.of(spread).by_task:
        return [
            f"Kendall's W, the agreement of the pipelines' rankings, runs from {w.min():.2f} to "
            f"{w.max():.2f} over tasks. Models that are first under some pipeline: "
            f"{agreement['models_first'].median():g} on the median task."
        ]
    return [
        f"Kendall's W, the agreement of the pipelines' rankings, is {w.item():.2f} on the largest "
        f"complete block: {first['models']:,} models under {first['pipelines']:,} pipelines. First "
        f"under some pipeline: {names(spread['model'][spread['firsts'] > 0], 6)}."
    ]


def _effects(tables: Tables) -> Section:
    shown = _chosen(tables, "pipeline_pairs", "pipeline_effects")
    pairs, effects = shown.values()
    facts = PipelineFacts.of(effects)
    general = pairs["general_p_adjusted"] < 1 - facts.confidence
    text = [
        f"Of {count(len(pairs), 'stored pair')} of pipelines, {(pairs['models'] == 0).sum():,} "
        "share no model and are unresolved. After Holm's adjustment, the gap is significant in "
        f"{pairs['resolved'].sum():,} of the {pairs['p_value'].count():,} that can be tested on "
        f"their shared models, and in {general.sum():,} of {pairs['general_p_value'].count():,} "
        "for models in general.",
        *facts.warnings,
    ]
    if (turned := pairs["raw_gap"] * pairs["gap"] < 0).any():
        text.append(
            f"In {turned.sum():,}, raw means over different models point the other way; the paired "
            f"gap is significant in {pairs['resolved'][turned].sum():,} of those."
        )
    caption = f"Paired changes from {facts.baseline}. Each interval holds on its own."
    means = effects[effects["model"].isna()].drop_duplicates("pipeline")
    if facts.by_task:
        caption = f"Paired changes from the baseline: {facts.baseline}."
    elif len(means) and means["sign_differs_clearly"].any():
        mixed = names(means["pipeline"][means["sign_differs_clearly"]])
        caption += f" Significantly better on some tasks and worse on others: {mixed}."
    return Section(
        "Pipeline against pipeline", "ranking", text, {"pipeline_effects": caption}, shown
    )


def _boards(tables: Tables) -> Section:
    shown = _chosen(tables, "model_leaderboard", "system_leaderboard")
    models, systems = shown.values()
    facts = PipelineFacts.of(models)
    tools = {True: "uses tools", False: "is tool-free", None: "is not known to be tool-free"}
    text = [
        f"The model leaderboard holds the pipeline fixed at {facts.baseline}, which "
        f"{tools[facts.baseline_uses_tools]}. The system leaderboard gives each model "
        "its best pipeline."
    ]
    if not facts.by_task and len(systems) and models["rank"].notna().any():
        first, best = (board[board["rank"].eq(1).fillna(False)] for board in (models, systems))
        text.append(
            f"First as a model: {names(first['model'])}. First as a system: "
            f"{names(best['model'] + ' under ' + best['pipeline'])}."
        )
    optimism = systems["optimism"][systems["pipelines"] > 1].dropna()
    text.append(
        f"On held-out items, picking the best flatters a score by {rounded(optimism.mean(), 2)} on "
        f"average, and by up to {rounded(optimism.max(), 2)}."
        if len(optimism)
        else "Picking the best flatters a score. To say how much needs a ranked model with "
        "two pipelines, and items to hold out."
    )
    return Section("Models apart from systems", "ranking", text, tables=shown)


def _images(scores: pd.DataFrame) -> list[Section]:
    apart, title = scores[scores["items"] != "all"], "Images"
    if apart.empty:
        return [Section(title, "score", skipped="It needs `has_image`, and items of both kinds.")]
    caption = "These are different questions, so the difference is not the effect of an image."
    return [Section(title, "score", [], {"pipeline_images": caption}, {"pipeline_scores": apart})]


def _cards(tables: Tables) -> Section:
    verdicts = {True: "met", False: "missed", None: "unknown"}
    text = [
        f"{row.recommendation}: {verdicts[None if pd.isna(row.met) else row.met]}. {row.reason}"
        for row in tables["pipeline_advice"].itertuples()
    ]
    cards = {
        str(name): dict(zip(rows["part"], rows["value"].fillna("not stated"), strict=True))
        for name, rows in tables["pipeline_cards"].groupby("pipeline")
        if rows["value"].notna().any()
    }
    if not cards:
        text.append("No pipeline is described. Add `factor_` columns, or `cards` in the config.")
    if len(cards) > MOST_CARDS:
        text.append(f"The first {MOST_CARDS} of {len(cards):,}; pipeline_cards.parquet has all.")
    return Section("Pipeline cards", "score", text, cards=dict([*cards.items()][:MOST_CARDS]))
