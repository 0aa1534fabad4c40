"""Snapshots from lists of communities. A community is a string of one-letter author IDs."""

from string import ascii_letters, digits

import numpy as np
import pyarrow as pa

from collegia.communities.cover import ScoredCover, build_sorted_cover
from collegia.diachronic.comparison import Matching, compare_snapshots
from collegia.diachronic.snapshots import Snapshot

NAMES = sorted(ascii_letters + digits)


def build_scored_cover(communities, paper_counts, ff=None):
    rows = [(c, NAMES.index(a)) for c, group in enumerate(communities, 1) for a in sorted(group)]
    ids, authors = np.array(rows, np.int64).reshape(-1, 2).T
    scores = np.array([1.0 if ff is None else ff.get(NAMES[author], 0.01) for author in authors])
    matrix = build_sorted_cover(ids, authors, scores, len(NAMES))
    return ScoredCover(matrix, scores > 0.01, paper_counts)


def build_snapshot(communities, unaffiliated="", papers=None, ff=None, replicates=()):
    """`unaffiliated` authors are active in no community. With `ff`, only its keys are salient."""
    active = {*"".join(communities), *unaffiliated}
    counts = np.array([(papers or {}).get(name, 1) * (name in active) for name in NAMES])
    covers = {n: build_scored_cover(groups, counts) for n, groups in enumerate(replicates, 1)}
    cover = build_scored_cover(communities, counts, ff)
    return Snapshot("P", "infomap", pa.array(NAMES), cover, covers)


def find_events(source, target, rule="flow"):
    """Return the set of (type, sources, targets)."""
    events = compare_snapshots(source, target, Matching(rule, 0)).events
    return {(event.type, tuple(event.sources), tuple(event.targets)) for event in events}


def list_pairs(pairs):
    return list(zip(pairs.source_ids.tolist(), pairs.target_ids.tolist(), strict=True))


def generate_communities(random, count=12, max_size=9):
    """Return communities that overlap, and of which some are nested."""
    sizes = random.integers(1, max_size + 1, count)
    return ["".join(random.choice(NAMES[:30], size, replace=False)) for size in sizes]
