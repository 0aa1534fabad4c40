"""Summary statistics of a period's graph, and counts that compare periods and years."""

import logging
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import pandas as pd

from collegia.graphs.coauthorship import Bylines, build_coauthorship_matrix

logger = logging.getLogger(__name__)

MIN_PAPERS = 10
MAX_LISTED_COMPONENTS = 10


def describe_graph(
    paper_count: int, bylines: pd.DataFrame, nodes: pd.DataFrame, edges: pd.DataFrame
) -> dict[str, Any]:
    """Return the counts and distributions that `graph.json` stores."""
    linked = nodes[nodes["degree"] > 0]
    component_sizes = linked["component"].value_counts()
    capped = bylines.loc[bylines["capped"], "paper_id"]
    return {
        "papers": paper_count,
        "papers_without_authors": paper_count - bylines["paper_id"].nunique(),
        "authors": len(nodes),
        "linked_authors": len(linked),
        "isolated_authors": len(nodes) - len(linked),
        "links": len(edges),
        "components": len(component_sizes),
        "largest_components": component_sizes.head(MAX_LISTED_COMPONENTS).tolist(),
        "largest_component_links": int(linked.loc[linked["component"] == 1, "degree"].sum()) // 2,
        "degrees": _count_values(nodes["degree"], "degree", "authors"),
        "joint_papers": _count_values(edges["papers"], "papers", "pairs"),
        "capped_papers": _count_values(capped, "paper_id", "authors"),
    }


def warn_about_graph(statistics: Mapping[str, Any]) -> None:
    """Warn if the period has no edges, fewer than `MIN_PAPERS` papers, or capped papers."""
    period, paper_count = statistics["period"], statistics["papers"]
    if not paper_count:
        logger.warning("Period %s has no papers, so its results are empty.", period)
    elif not statistics["links"]:
        logger.warning("Period %s has no co-authorship links, so it has no communities.", period)
    elif paper_count < MIN_PAPERS:
        logger.warning("Period %s has too few papers (%d) for communities.", period, paper_count)
    if capped := statistics["capped_papers"]:
        logger.warning(
            "Period %s: %d of its papers, such as %s, have more than %d authors "
            "(`graphs.max_authors`) and add no links. periods/%s/graph.json lists them.",
            *(period, len(capped), capped[0]["paper_id"], statistics["max_authors"], period),
        )


def count_shared_authors(authors: Mapping[str, pd.Series]) -> list[dict[str, Any]]:
    """Count the authors that each period has in common with the next."""
    return [
        {
            "source": source,
            "target": target,
            "source_authors": len(authors[source]),
            "target_authors": len(authors[target]),
            "shared": len(pd.Index(authors[source]).intersection(authors[target])),
        }
        for source, target in pairwise(authors)
    ]


def compute_yearly_counts(papers: pd.DataFrame, bylines: pd.DataFrame) -> list[dict[str, int]]:
    """Count each year's papers, authors and links."""
    dated = bylines.merge(papers, on="paper_id")
    rows_by_year = dated.groupby("year").indices
    counts = []
    for year, count in papers["year"].value_counts().sort_index().items():
        year_bylines = Bylines.from_frame(dated.iloc[rows_by_year.get(year, [])])
        edge_count = build_coauthorship_matrix(year_bylines.matrix, "binary").nnz // 2
        author_count = len(year_bylines.authors)
        counts.append(
            {"year": int(year), "papers": count, "authors": author_count, "links": edge_count}
        )
    return counts


def _count_values(values: pd.Series, value_name: str, count_name: str) -> list[dict[str, Any]]:
    counts = values.value_counts().sort_index()
    return [{value_name: value, count_name: count} for value, count in counts.items()]
