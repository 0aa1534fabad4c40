from collections import Counter
from itertools import combinations
from statistics import fmean, pstdev

import numpy as np
import pyarrow as pa
import pytest

from collegia.diachronic.roles import EdgeList, build_role_table
from tests.diachronic.covers import NAMES, build_snapshot


def compute_roles(communities, weights, kernel=()):
    ends = {"source": [a for a, _ in weights], "target": [b for _, b in weights]}
    snapshot = build_snapshot(communities)
    graph = EdgeList.from_table(
        pa.table({**ends, "weight": list(weights.values())}), snapshot.author_ids
    )
    ids = pa.array([author for _, author in kernel], pa.string())
    kernels = pa.table(
        {"community": pa.array([c for c, _ in kernel], pa.int32()), "author_id": ids}
    )
    rows = build_role_table(snapshot, graph, kernels).to_pylist()
    return {(row["community"], row["author_id"]): row for row in rows}


@pytest.mark.parametrize("seed", range(5))
def test_a_partitions_roles_follow_guimera_and_amaral(seed):
    random = np.random.default_rng(seed)
    groups = ["".join(NAMES[start : start + 7]) for start in (0, 7, 14)]
    weights = {
        pair: random.uniform(1, 3) for pair in combinations(NAMES[:21], 2) if random.random() < 0.4
    }
    community_ids = {author: number for number, group in enumerate(groups, 1) for author in group}
    weights_into = {author: Counter() for author in community_ids}
    for (first, second), weight in weights.items():
        weights_into[first][community_ids[second]] += weight
        weights_into[second][community_ids[first]] += weight
    rows = compute_roles(groups, weights)
    for author, community in community_ids.items():
        strengths = [weights_into[member][community] for member in groups[community - 1]]
        shares = [weight / weights_into[author].total() for weight in weights_into[author].values()]
        row = rows[community, author]
        assert row["participation"] == pytest.approx(1 - sum(share**2 for share in shares))
        assert row["within_strength"] == pytest.approx(
            (weights_into[author][community] - fmean(strengths)) / pstdev(strengths)
        )


def test_an_overlapping_author_bridges_and_is_in_one_kernel():
    weights = dict.fromkeys([*combinations("abc", 2), *combinations("cde", 2)], 1.0)
    rows = compute_roles(["abc", "cde"], weights, kernel=[(2, "c")])
    assert [rows[key]["bridges"] for key in [(1, "a"), (1, "c"), (2, "c")]] == [[], [2], [1]]
    assert [key for key, row in rows.items() if row["kernel"]] == [(2, "c")]
    assert (rows[1, "c"]["participation"], rows[1, "a"]["participation"]) == (0.5, 0)
