"""The `topics` chunk."""

from typing import Any

import pandas as pd

from collegia.config.periods import WHOLE_CORPUS
from collegia.report.data import ReportData
from collegia.report.explorer.budget import CorpusSubset
from collegia.report.yearly_trends import drop_sparse_years, read_incomplete_year
from collegia.tables.paths import MAIN_METHOD
from collegia.tables.topics import (
    COMMUNITY_TOPICS,
    TOPIC_TRENDS,
    TOPIC_WORDS,
    TOPICS,
    TREND_TESTS,
    YEARLY_TRENDS,
)
from collegia.topics.trends import describe_basis, describe_tests

MAX_WORDS = 15
MAX_LEADING_COMMUNITIES = 8
MAX_TOPIC_RANK = 3  # A community leads a topic only if the topic has at most this rank in it.
COMMUNITY_COLUMNS = ["period", "method", "id", "name", "size", "colour"]


def build_topics_chunk(data: ReportData, subset: CorpusSubset) -> dict[str, Any]:
    topics = data.read_table(TOPICS).set_index("topic")
    words = data.read_table(TOPIC_WORDS)
    words = _group_by_topic(words[words["rank"] <= MAX_WORDS], ["word", "probability"])
    trends, yearly = data.read_table(TOPIC_TRENDS), data.read_table(YEARLY_TRENDS)
    tests = data.read_table(TREND_TESTS)
    test_by_topic = tests.set_index("topic")[["direction", "slope", "q_value"]].to_dict("index")
    paper_shares = trends[trends["period"] == WHOLE_CORPUS].set_index("topic")["share"]
    periods, period_series = _pack_series(trends.set_index("period"), data.periods)
    plotted, omission_caption = drop_sparse_years(yearly)
    years, year_series = _pack_series(plotted.set_index("year"), plotted["year"].unique().tolist())
    communities = _group_by_topic(_find_leading_communities(data), COMMUNITY_COLUMNS)
    authors = topics["leading_authors"].explode().dropna().astype(str)
    authors = pd.Series(subset.find_people(authors), authors.index)
    papers = topics["leading_papers"].explode().dropna().astype(str)
    papers = pd.Series(subset.find_papers(papers), papers.index)
    return {
        "basis": describe_basis(trends, data.periods),
        "test_summary": describe_tests(tests, yearly),
        "periods": periods,
        "years": years,
        "incomplete_year": read_incomplete_year(data, plotted),
        "omission_caption": omission_caption,
        "list": [
            {
                "id": topic,
                "label": row["label"],
                "token_share": row["share"],
                "paper_share": paper_shares.get(topic, 0),
                "coherence": None if pd.isna(row["coherence"]) else row["coherence"],
                "by_period": period_series.get(topic),
                "by_year": year_series.get(topic),
                "test": test_by_topic.get(topic),
                "words": words.get(topic, []),
                "authors": authors[(authors.index == topic) & (authors >= 0)].tolist(),
                "papers": papers[(papers.index == topic) & (papers >= 0)].tolist(),
                "communities": communities.get(topic, []),
            }
            for topic, row in topics.iterrows()
        ],
    }


def _pack_series(
    trends: pd.DataFrame, names: list[Any]
) -> tuple[dict[str, Any], dict[int, dict[str, Any]]]:
    """Return the axis and each topic's series, for the periods or years `names` in the index."""

    def pack_columns(rows: pd.DataFrame, **columns: str) -> dict[str, Any]:
        rows = rows.reindex(names)
        return {key: _convert_to_json_numbers(rows[column]) for key, column in columns.items()}

    axis = pack_columns(trends.groupby(level=0).first(), papers="papers", coverage="coverage")
    return axis | {"names": names}, {
        topic: pack_columns(rows, share="share", low="share_low", high="share_high")
        for topic, rows in trends.groupby("topic")
    }


def _find_leading_communities(data: ReportData) -> pd.DataFrame:
    """Return the communities with the most links on each topic, at most one per lineage."""
    frames = []
    for period in data.periods or [WHOLE_CORPUS]:
        rows = data.read_table(COMMUNITY_TOPICS, period)
        rows = rows[(rows["method"] == MAIN_METHOD) & (rows["rank"] <= MAX_TOPIC_RANK)]
        frames.append(rows.merge(data.get_communities(period)).assign(period=period))
    rows = pd.concat(frames).sort_values(["lasting", "frequency"], ascending=False, kind="stable")
    rows = rows.drop_duplicates(["topic", "lineage_name"]).rename(columns={"community": "id"})
    return rows.groupby("topic").head(MAX_LEADING_COMMUNITIES)


def _group_by_topic(frame: pd.DataFrame, columns: list[str]) -> dict[int, list[dict[str, Any]]]:
    groups = frame.groupby("topic")
    return {topic: rows[columns].round(5).to_dict("records") for topic, rows in groups}


def _convert_to_json_numbers(values: pd.Series) -> list[float | None]:
    return [None if pd.isna(value) else round(value, 5) for value in values]
