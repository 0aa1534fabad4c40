from statistics import fmean

import numpy as np
import pytest
from scipy.sparse import csr_array

from benchmarks import plain_graphs
from collegia.communities.fmax import compute_feature_f
from collegia.communities.summary import build_member_table
from tests.teams import DETECTION, as_sets, build_graph, generate_random_teams


def test_ff_equals_the_published_example():
    rows = np.array([[9, 5, 5], [9, 10, 5], [9, 20, 6], [5, 15, 5], [6, 25, 6], [5, 25, 5]])
    ff = compute_feature_f(csr_array([rows[:3].sum(axis=0), rows[3:].sum(axis=0)])).toarray()
    assert ff.round(3).tolist() == [[0.446, 0.393, 0.291], [0.229, 0.660, 0.248]]


@pytest.mark.parametrize("counting", ["full", "fractional"])
@pytest.mark.parametrize("seed", range(3))
def test_scores_equal_the_definition_and_every_community_has_a_salient_member(seed, counting):
    hub_teams = [["hub", f"x{n}", f"y{n}"] for n in range(30)]
    teams = [*generate_random_teams(seed, 60, 120), *hub_teams]
    bylines, adjacency = build_graph(teams, counting)
    graph = plain_graphs.build_coauthorship_graph(teams, counting)
    table = build_member_table(
        DETECTION.detect_communities(adjacency).covers, adjacency, bylines.authors
    )
    assert table["method"].nunique() == 4
    for _, members in table.set_index("author_id").groupby(["method", "community"]):
        expected = plain_graphs.compute_feature_f(graph, set(members.index))
        assert members["ff"].to_dict() == pytest.approx(expected)
        assert (
            set(members.index[members["salient"]])
            == set(plain_graphs.select_salient_authors(expected))
            != set()
        )
    assert table["overlapping"].equals(table.duplicated(["method", "author_id"], keep=False))


@pytest.mark.parametrize("seed", range(3))
def test_the_published_selection_equals_its_definition(seed):
    teams = generate_random_teams(seed, 60, 120)
    bylines, adjacency = build_graph(teams)
    graph, cover = (
        plain_graphs.build_coauthorship_graph(teams),
        DETECTION.detect_communities(adjacency).covers["infomap"],
    )
    groups = as_sets(cover, bylines.authors)

    def sum_weights(author, group):
        return sum(graph[author][other]["weight"] for other in group & set(graph[author]))

    def compute_ff(author, group):
        total = sum(sum_weights(member, group) for member in group)
        return 2 * sum_weights(author, group) / (graph.degree(author, "weight") + total)

    means = {
        a: fmean(compute_ff(a, group) for group in groups if sum_weights(a, group)) for a in graph
    }
    thresholds = {a: max(mean, fmean(means.values())) - 1e-12 for a, mean in means.items()}
    expected = {a for group in groups for a in group if compute_ff(a, group) >= thresholds[a]}
    table = build_member_table({"infomap": cover}, adjacency, bylines.authors, published=True)
    assert set(table.loc[table["salient"], "author_id"]) == expected != set()
