"""The chunks `people`, `papers`, `phrases`, `profiles` and `nearest`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from collegia.report.data import ReportData
from collegia.report.explorer.budget import CorpusSubset
from collegia.report.explorer.chunks import RaggedArray, get_columns
from collegia.tables import paths
from collegia.tables.affinity import MISSING_COLLABORATIONS, RESEARCHERS
from collegia.tables.topics import AUTHOR_TOPICS

# The maximum list lengths for the budget's `detailed_people`, and for everyone else.
MAX_LIST_LENGTHS = {"phrases": (10, 4), "topics": (6, 2), "nearest": (6, 3)}
MAX_SHARED_TERMS = 3
CENTRALITIES = ("betweenness", "eigenvector")
LEVELS_PER_DECADE = 20
MIN_RELATIVE_CENTRALITY = 1e-30  # Relative to the maximum.
BOX_QUANTILES = [0.05, 0.25, 0.5, 0.75, 0.95]


def iter_people_chunks(data: ReportData, subset: CorpusSubset) -> Iterator[tuple[str, Any]]:
    researchers = data.read_table(RESEARCHERS)
    included = subset.people[["author_id"]].merge(researchers, how="left")
    unit, units = _factorize_by_frequency(included["unit"].replace("", None))
    yield "people", {**get_columns(subset.people, "name", "papers"), "unit": unit, "units": units}
    yield "papers", _pack_papers(subset)
    yield "phrases", _pack_phrases(included["keywords"], subset)
    centralities = {name: _pack_centrality(researchers, included, name) for name in CENTRALITIES}
    betweenness = data.store.read_json(paths.AFFINITY_SUMMARY)["betweenness"]
    centralities["betweenness"]["estimated"] = betweenness["method"] == "sampled"
    yield "profiles", {**centralities, "topics": _pack_topics(data, subset)}
    yield "nearest", _pack_nearest(data, subset)


def _factorize_by_frequency(values: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Return the codes (-1 if missing) and the distinct `values`, by decreasing frequency."""
    codes, uniques = pd.factorize(values, sort=True)
    order = np.argsort(-np.bincount(codes[codes >= 0], minlength=len(uniques)), kind="stable")
    return np.r_[np.argsort(order), -1][codes], uniques[order].astype(str)


def _truncate_lists(
    people: np.ndarray, ranks: pd.Series | np.ndarray, list_name: str, subset: CorpusSubset
) -> np.ndarray:
    """Return `people`, with -1 where `ranks` exceeds the person's maximum list length."""
    max_ranks = np.where(people < subset.budget.detailed_people, *MAX_LIST_LENGTHS[list_name])
    return np.where(ranks <= max_ranks, people, -1)


def _pack_papers(subset: CorpusSubset) -> dict[str, Any]:
    venue, venues = _factorize_by_frequency(subset.papers["venue"])
    return {
        **get_columns(subset.papers, "title", "doi", "author_count"),
        "year": subset.papers["year"].fillna(0).astype(int),
        "venue": venue,
        "venues": venues,
        "authors": subset.bylines,
    }


def _pack_phrases(keywords: pd.Series, subset: CorpusSubset) -> dict[str, Any]:
    phrases = keywords.explode().dropna()
    ranks = phrases.groupby(level=0).cumcount().to_numpy() + 1
    people = _truncate_lists(phrases.index.to_numpy(), ranks, "phrases", subset)
    codes, texts = _factorize_by_frequency(phrases[people >= 0])
    by_person = RaggedArray.from_rows(people[people >= 0], len(keywords), phrase=codes)
    return {"texts": texts, "by_person": by_person}


def _pack_topics(data: ReportData, subset: CorpusSubset) -> RaggedArray:
    rows = data.read_table(AUTHOR_TOPICS)
    people = _truncate_lists(subset.find_people(rows["author_id"]), rows["rank"], "topics", subset)
    percent = _convert_to_percent(rows["probability"])
    return RaggedArray.from_rows(people, len(subset.people), topic=rows["topic"], percent=percent)


def _pack_nearest(data: ReportData, subset: CorpusSubset) -> dict[str, Any]:
    columns = ["source", "target", "similarity", "terms"]
    rows = data.read_table(MISSING_COLLABORATIONS, columns=columns)
    rows = rows.assign(**{end: subset.find_people(rows[end]) for end in ("source", "target")})
    rows = rows[rows["target"] >= 0]
    ranks = rows.groupby("source").cumcount() + 1
    rows = rows[_truncate_lists(rows["source"].to_numpy(), ranks, "nearest", subset) >= 0]
    rows = rows.sort_values("source", kind="stable").reset_index(drop=True)
    terms = rows.loc[rows["source"] < subset.budget.detailed_people, "terms"].explode().dropna()
    terms = terms.groupby(level=0).head(MAX_SHARED_TERMS)
    codes, texts = _factorize_by_frequency(terms)
    neighbours = {"person": rows["target"], "percent": _convert_to_percent(rows["similarity"])}
    return {
        "by_person": RaggedArray.from_rows(rows["source"], len(subset.people), **neighbours),
        "terms": RaggedArray.from_rows(terms.index.to_numpy(), len(rows), term=codes),
        "texts": texts,
    }


def _pack_centrality(
    researchers: pd.DataFrame, included: pd.DataFrame, name: str
) -> dict[str, Any]:
    """Quantize the column `name` logarithmically, from 10^floor at level 1. Level 0 is zero."""
    values = included[name].fillna(0).to_numpy()
    positive = researchers.loc[researchers[name] > 0, name]
    minimum = max(positive.min(), MIN_RELATIVE_CENTRALITY * positive.max()) if len(positive) else 1
    floor = float(np.floor(np.log10(minimum)))
    levels = 1 + np.round(LEVELS_PER_DECADE * (np.log10(np.maximum(values, 10**floor)) - floor))
    return {
        "floor": floor,
        "steps": LEVELS_PER_DECADE,
        "level": np.where(values > 0, levels, 0).astype(int),
        "percentile": included[f"{name}_percentile"].fillna(-1).to_numpy().astype(int),
        "box": positive.quantile(BOX_QUANTILES).tolist() if len(positive) else None,
        "zeros": float((researchers[name] == 0).mean()) if len(researchers) else 0,
    }


def _convert_to_percent(shares: pd.Series) -> np.ndarray:
    return np.round(100 * shares.to_numpy()).astype(int)
