"""The explorer's size budget, and the subset of people and papers that it admits.

Under a smaller budget, detail is removed first, and then the people with the fewest papers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from collegia._utils.arrays import find_indices
from collegia.report.data import ReportData
from collegia.report.explorer.chunks import RaggedArray
from collegia.tables.corpus import AUTHORS, AUTHORSHIPS, PAPERS
from collegia.tables.topics import TOPICS

UNLIMITED = 2**31

# Typical encoded sizes. They only serve to skip budgets that cannot fit.
FULL_BYTES_PER_PERSON = 330
REDUCED_BYTES_PER_PERSON = 170

PAPERS_PER_PERSON = 1.5
GROUPS_PER_PERSON = 2.0  # Summed over all networks.
DETAILED_GROUPS_PER_PERSON = 0.06
DETAILED_PEOPLE_SHARE = 0.1
LINKS_PER_PERSON = 3
PAPERS_PER_EVENT = 10  # In each of its two periods.
EVIDENCE_SHARE = 0.1  # The share of the papers that is reserved for significant events.
MIN_PEOPLE = 300
MIN_GROUPS = 40


@dataclass(frozen=True)
class SizeBudget:
    """Maximum counts, of groups per network. `detailed` items get key phrases and longer lists."""

    people: int = UNLIMITED
    papers: int = UNLIMITED
    groups: int = UNLIMITED
    detailed_people: int = UNLIMITED
    detailed_groups: int = UNLIMITED
    links_per_person: int = UNLIMITED
    papers_per_event: int = UNLIMITED

    @classmethod
    def from_people(cls, max_people: float, network_count: int) -> Self:
        people = max(MIN_PEOPLE, max_people)
        detailed_groups = int(DETAILED_GROUPS_PER_PERSON * people / network_count)
        return cls(
            people=int(people),
            papers=int(PAPERS_PER_PERSON * people),
            groups=max(MIN_GROUPS, int(GROUPS_PER_PERSON * people / network_count)),
            detailed_people=int(DETAILED_PEOPLE_SHARE * people),
            detailed_groups=max(MIN_GROUPS, detailed_groups),
            links_per_person=LINKS_PER_PERSON,
            papers_per_event=PAPERS_PER_EVENT,
        )


class CorpusSubset:
    """The people with the most papers, and as many of each one's latest papers as `budget` allows.

    The page identifies a person or a paper by its row in `people` or `papers`. The topics' leading
    papers take precedence, and then the first of `evidence_papers`, which are paper IDs.
    """

    def __init__(
        self, data: ReportData, budget: SizeBudget, evidence_papers: Sequence[str]
    ) -> None:
        authors = data.read_table(AUTHORS, columns=["author_id", "name", "papers"])
        papers = data.read_table(PAPERS, columns=["paper_id", "year", "title", "doi", "venue"])
        self.budget = budget
        self.total_people, self.total_papers = len(authors), len(papers)
        authors = authors.sort_values("papers", ascending=False, kind="stable")
        self.people = authors.head(budget.people).reset_index(drop=True)

        papers = papers.sort_values("year", ascending=False, kind="stable")
        authorships = data.read_table(AUTHORSHIPS, columns=["paper_id", "author_id"])
        paper = find_indices(authorships["paper_id"], papers["paper_id"])
        person = self.find_people(authorships["author_id"])
        papers["author_count"] = np.bincount(paper, minlength=len(papers))
        pairs = pd.DataFrame({"paper": paper, "person": person})[person >= 0].drop_duplicates()
        ranks = _rank_by_recency(pairs, len(papers))
        reserved_ids = evidence_papers[: int(EVIDENCE_SHARE * budget.papers)]
        ranks[papers["paper_id"].isin(reserved_ids).to_numpy()] = -1
        topics = data.read_table(TOPICS, columns=["leading_papers"])
        ranks[papers["paper_id"].isin(topics["leading_papers"].explode()).to_numpy()] = -2
        included = np.sort(np.argsort(ranks, kind="stable")[: budget.papers])
        self.papers = papers.iloc[included].reset_index(drop=True)
        rows, people = pd.Index(included).get_indexer(pairs["paper"]), pairs["person"].to_numpy()
        self.bylines = RaggedArray.from_rows(rows, len(included), person=people)

    def find_people(self, author_ids: pd.Series) -> np.ndarray:
        """Return the row of each of `author_ids` in `people`, or -1."""
        return find_indices(author_ids, self.people["author_id"])

    def find_papers(self, paper_ids: pd.Series) -> np.ndarray:
        return find_indices(paper_ids, self.papers["paper_id"])


def estimate_budget(max_bytes: float, person_count: int, network_count: int) -> SizeBudget:
    if person_count * FULL_BYTES_PER_PERSON <= max_bytes:
        return SizeBudget()
    return SizeBudget.from_people(max_bytes / REDUCED_BYTES_PER_PERSON, network_count)


def reduce_budget(subset: CorpusSubset, size_ratio: float, network_count: int) -> SizeBudget:
    """Return a budget expected to need `size_ratio` times the bytes of `subset.budget`."""
    people_for_whole_corpus = max(subset.total_people, subset.total_papers / PAPERS_PER_PERSON)
    if subset.budget.people > people_for_whole_corpus:
        return SizeBudget.from_people(people_for_whole_corpus, network_count)
    # The exponent exceeds 1 because the removed people have the fewest papers and groups.
    return SizeBudget.from_people(subset.budget.people * (0.96 * size_ratio) ** 1.4, network_count)


def _rank_by_recency(pairs: pd.DataFrame, paper_count: int) -> np.ndarray:
    """Return each paper's minimum rank among any of its authors' papers, where 0 is the latest."""
    pairs = pairs.sort_values("paper")
    ranks = np.full(paper_count, paper_count)
    np.minimum.at(ranks, pairs["paper"], pairs.groupby("person").cumcount())
    return ranks
