"""The built-in detection methods on one graph: Infomap, and clique percolation for each k."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array

from collegia._utils.seeds import derive_seed
from collegia._utils.sparse import count_row_entries
from collegia.communities.cover import Covers
from collegia.communities.infomap import run_infomap
from collegia.communities.percolation import (
    TooManyCliquesError,
    compute_step_limit,
    find_maximal_cliques,
    percolate_cliques,
)
from collegia.graphs.coauthorship import label_components


@dataclass
class DetectionResult:
    covers: Covers
    clique_sizes: list[dict[str, int]] = field(default_factory=list)  # a histogram
    stop_reason: str | None = None  # set if the clique search reached its step limit
    # The reason for each method that is absent from `covers`.
    uncomputed_methods: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Detection:
    """The detection settings. The result depends only on them and on the graph.

    Parameters
    ----------
    seed
        The run's seed.
    trials
        The number of Infomap trials.
    ks
        The clique sizes.
    rule
        `standard`, or `published` to percolate only the largest component, and to drop communities
        that consist of one maximal clique.
    effort
        The step limit of the clique search, per edge.
    """

    seed: int
    trials: int
    ks: Sequence[int] = ()
    rule: str = "standard"
    effort: int = 0

    def detect_communities(self, adjacency: csr_array, threads: int = 1) -> DetectionResult:
        seed = derive_seed(self.seed, "infomap")
        covers = {"infomap": run_infomap(adjacency, seed, self.trials, threads)}
        if not self.ks:
            return DetectionResult(covers)
        max_steps = compute_step_limit(adjacency, self.effort)
        try:
            cliques = find_maximal_cliques(adjacency, max_steps)
        except TooManyCliquesError:
            reason = (
                f"the search for cliques stopped after {max_steps:,} steps, because long author "
                "lists that partly overlap make exponentially many. Lower `graphs.max_authors` to "
                "leave such papers out, or raise `cliques.effort`."
            )
            return DetectionResult(covers, [], reason, {f"k{k}": reason for k in self.ks})
        in_largest = label_components(adjacency)[cliques.indices[cliques.indptr[:-1]]] == 0
        histogram = _count_clique_sizes(count_row_entries(cliques), in_largest)
        min_cliques = 1
        if self.rule == "published":
            cliques, min_cliques = cliques[np.flatnonzero(in_largest)], 2
        covers |= {f"k{k}": percolate_cliques(cliques, k, min_cliques) for k in self.ks}
        return DetectionResult(covers, histogram)

    def detect_covers(self, adjacency: csr_array) -> Covers:
        return self.detect_communities(adjacency).covers

    def detect_in_replicate(self, adjacency: csr_array, seed: int) -> Covers:
        """Return the covers of a replicate, with one Infomap trial for speed."""
        return replace(self, seed=seed, trials=1).detect_covers(adjacency)


def _count_clique_sizes(sizes: np.ndarray, in_largest: np.ndarray) -> list[dict[str, int]]:
    counts = np.bincount(sizes)
    counts_in_largest = np.bincount(sizes[in_largest], minlength=len(counts)).tolist()
    return [
        {"size": size, "cliques": count, "in_largest_component": counts_in_largest[size]}
        for size, count in enumerate(counts.tolist())
        if count
    ]
