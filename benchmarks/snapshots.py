"""Snapshots built from bylines with the default settings, without running the workflow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from collegia.communities.cover import ScoredCover
from collegia.communities.detection import Detection
from collegia.communities.stability import (
    build_replicate_table,
    detect_in_replicates,
    list_replicate_numbers,
    score_replicates,
)
from collegia.communities.summary import build_member_table
from collegia.config.schema import get_defaults
from collegia.diachronic.comparison import Comparison, Matching, compare_snapshots
from collegia.diachronic.decoys import NullModel
from collegia.diachronic.lineages import LineageGraph, Links, build_lineage_graph
from collegia.diachronic.paper_pool import PaperPool
from collegia.diachronic.significance import Significance, assess_events
from collegia.diachronic.snapshots import Replicates, Snapshot, build_snapshots
from collegia.diachronic.support import WELL_SUPPORTED
from collegia.graphs.coauthorship import Bylines, build_coauthorship_matrix

SETTINGS = get_defaults()
MATCHING = Matching("flow", SETTINGS["communities"]["replicates"])
COUNTING, SEED = SETTINGS["graphs"]["counting"], SETTINGS["seed"]


def build_detection(ks: Sequence[int] = ()) -> Detection:
    trials, effort = SETTINGS["communities"]["trials"], SETTINGS["cliques"]["effort"]
    return Detection(SEED, trials, ks, "standard", effort)


def build_null_model(ks: Sequence[int] = ()) -> NullModel:
    return NullModel(build_detection(ks).detect_covers, COUNTING, MATCHING.rule, SEED)


def assess_pool(pool: PaperPool, decoys: pa.Table | None = None) -> tuple[Comparison, Significance]:
    """Detect, match and test Infomap's communities. Author IDs are the pool's column indices."""
    model, author_ids = build_null_model(), pa.array(np.arange(pool.authorships.shape[1]))
    source, target = (
        Snapshot("", "infomap", author_ids, model.detect_covers(pool, mask)["infomap"])
        for mask in (pool.in_source, pool.in_target)
    )
    comparison = compare_snapshots(source, target, MATCHING)
    decoys = model.generate_decoys(pool) if decoys is None else decoys
    return comparison, assess_events(comparison, pool, decoys, SETTINGS["diachronic"]["fdr"])


def detect_snapshots(
    periods: Sequence[pd.DataFrame],
    ks: Sequence[int] = (),
    replicates: int = MATCHING.replicates,
    published: bool = False,
) -> Iterator[dict[str, Snapshot]]:
    """Yield each period's snapshots by method, from its rows of `paper_id` and `author_id`."""
    author_ids = pa.array(sorted(set(pd.concat(periods)["author_id"])))
    detection = build_detection(ks)
    for index, rows in enumerate(periods):
        bylines = Bylines.from_frame(rows)
        adjacency = build_coauthorship_matrix(bylines.matrix, COUNTING)
        covers = detection.detect_communities(adjacency).covers
        members = build_member_table(covers, adjacency, bylines.authors, published=published)
        replicate_covers = detect_in_replicates(
            bylines,
            detection.detect_in_replicate,
            counting=COUNTING,
            seed=SEED,
            replicates=replicates,
        )
        table = (
            score_replicates(replicate_covers, bylines, counting=COUNTING, seed=SEED)
            if published
            else build_replicate_table(replicate_covers, bylines.authors)
        )
        numbers = list_replicate_numbers(replicate_covers, covers)
        resampled = Replicates(pa.table(table), numbers) if replicates else None
        nodes = pa.table({"author_id": bylines.authors, "papers": bylines.matrix.sum(axis=0)})
        yield build_snapshots(str(index), covers, author_ids, nodes, pa.table(members), resampled)


def trace_snapshots(
    snapshots: Sequence[Snapshot], author_papers: Sequence[csr_array] | None = None
) -> LineageGraph:
    matching = Matching("flow", 0)
    links = [Links.from_comparison(compare_snapshots(*p, matching)) for p in pairwise(snapshots)]
    return build_lineage_graph(snapshots, links, matching, author_papers)


def count_null_matches(source: Snapshot, target: Snapshot, seed: int = 0) -> tuple[int, int, int]:
    """Permute the target's authors. Count all sources, the matched and the well supported ones."""
    [active] = np.nonzero(target.cover.is_active)
    permutation = np.arange(len(target.author_ids))
    permutation[active] = np.random.default_rng(seed).permutation(active)
    inverse = np.argsort(permutation)

    def permute_cover(cover: ScoredCover) -> ScoredCover:
        # The default rule does not read `salient`, so it is not permuted.
        matrix = cover.matrix[:, inverse].sorted_indices()
        return ScoredCover(matrix, cover.salient, cover.paper_counts[inverse])

    replicates = {number: permute_cover(cover) for number, cover in target.replicates.items()}
    permuted = replace(target, cover=permute_cover(target.cover), replicates=replicates)
    comparison = compare_snapshots(source, permuted, MATCHING)
    matched = comparison.matches.source_ids
    supported = matched[comparison.support.matches.round(3) >= WELL_SUPPORTED]
    return len(source.cover.sizes) - 1, len(set(matched)), len(set(supported))
