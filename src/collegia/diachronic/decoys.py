"""Decoys: the events that are detected after the papers are shuffled between two periods."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from collegia._utils.arrays import BoolArray
from collegia._utils.parallel import open_pool
from collegia._utils.progress import Progress
from collegia._utils.seeds import derive_seed
from collegia.communities.cover import Covers, ScoredCover
from collegia.communities.fmax import score_members
from collegia.diachronic.events import label_events
from collegia.diachronic.evidence import TESTED_TYPES, collect_evidence
from collegia.diachronic.matching import RULES
from collegia.diachronic.paper_pool import PaperPool
from collegia.graphs.coauthorship import build_coauthorship_matrix
from collegia.tables.diachronic import DECOYS

# With 20 permutations, a single event that exceeds every decoy has a q-value of 0.05.
MAX_PERMUTATIONS = 20
MIN_PERMUTATIONS = 4
# The number of permutations times the number of papers, between those limits.
PAPER_BUDGET = 150_000


def choose_permutation_count(paper_count: int) -> int:
    """Return fewer permutations for more papers, since each then yields more decoys.

    >>> [choose_permutation_count(count) for count in (0, 5_000, 10_000, 60_000)]
    [20, 20, 15, 4]
    """
    return min(MAX_PERMUTATIONS, max(MIN_PERMUTATIONS, PAPER_BUDGET // max(paper_count, 1)))


@dataclass(frozen=True)
class NullModel:
    """Detection, matching and scoring, with the settings that the real periods have.

    Parameters
    ----------
    detector
        Returns the covers of an adjacency matrix, without the methods that it could not compute.
    counting
        The weighting of the co-authorship graph.
    rule
        A key of `RULES`.
    seed
        The run's seed.
    """

    detector: Callable[[csr_array], Covers]
    counting: str
    rule: str
    seed: int

    def generate_decoys(self, pool: PaperPool, cores: int = 1) -> pa.Table:
        """Return the rows of `DECOYS` for the papers in `pool`."""
        count = choose_permutation_count(len(pool.paper_ids))
        tasks = (partial(self.score_permutation, pool, number) for number in range(1, count + 1))
        progress, rows = Progress("Finding events in permuted periods", count), []
        with open_pool(cores) as run_tasks:
            for permutation_rows in run_tasks(tasks):
                rows += permutation_rows
                progress.advance()
        return pa.Table.from_pylist(rows, DECOYS.schema)

    def score_permutation(self, pool: PaperPool, number: int) -> list[dict[str, Any]]:
        """Return a row per event type, for each method that is computed in both periods."""
        pool = pool.permute_periods(derive_seed(self.seed, "permutation", number))
        sources, targets = (self.detect_covers(pool, m) for m in (pool.in_source, pool.in_target))
        rows = []
        for method in sorted(sources.keys() & targets.keys()):
            covers = sources[method], targets[method]
            matches = RULES[self.rule](*covers)
            evidence = collect_evidence(matches, label_events(matches, *covers), *covers, pool)
            rows += [
                {
                    "method": method,
                    "permutation": number,
                    "type": event_type.name.lower(),
                    "scores": np.sort(evidence.scores[evidence.event_types == event_type]),
                }
                for event_type in TESTED_TYPES
            ]
        return rows

    def detect_covers(self, pool: PaperPool, paper_mask: BoolArray) -> dict[str, ScoredCover]:
        adjacency = build_coauthorship_matrix(pool.select_uncapped(paper_mask), self.counting)
        paper_counts = pool.count_papers_by_author(paper_mask)

        def score_cover(cover: csr_array) -> ScoredCover:
            if self.rule == "published":  # No other rule reads FF or salience.
                return ScoredCover(*score_members(cover, adjacency, published=True), paper_counts)
            return ScoredCover(cover, np.ones(cover.nnz, bool), paper_counts)

        return {method: score_cover(cover) for method, cover in self.detector(adjacency).items()}
