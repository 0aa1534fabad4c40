import pytest

from collegia.communities.cdlib_detectors import CdlibDetector
from collegia.errors import UserError
from tests.teams import as_sets, build_graph, generate_random_teams


def run_detector(name, teams, seed=1, **arguments):
    bylines, adjacency = build_graph(teams)
    return set(as_sets(CdlibDetector(name, arguments)(adjacency, seed)[name], bylines.authors))


@pytest.mark.parametrize("name", ["louvain", "walktrap", "greedy_modularity", "label_propagation"])
def test_weights_are_forwarded(name):
    # The graph is complete, so only the weights separate the two groups.
    teams = ["abcdefgh", *["aceg", "bdfh"] * 20, "z"]
    assert run_detector(name, teams) == {frozenset("aceg"), frozenset("bdfh")}


@pytest.mark.parametrize("name", ["louvain", "slpa"])
def test_the_seed_determines_the_result(name):
    teams = generate_random_teams(0, 80, 100, 3)
    assert (
        run_detector(name, teams, 1) == run_detector(name, teams, 1) != run_detector(name, teams, 2)
    )


def test_arguments_are_forwarded():
    teams = generate_random_teams(0)
    assert len(run_detector("louvain", teams, resolution=5)) != len(run_detector("louvain", teams))


def test_a_graph_without_edges_has_no_communities():
    assert run_detector("louvain", ["a"]) == set()


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("Luvain", {}, "Did you mean louvain"),
        ("infomap", {}, "built in"),
        ("mod_r", {"query_node": 1}, "no detector `mod_r`"),
        ("demon", {}, "needs the argument `epsilon`"),
        ("louvain", {"gamma": 1}, "no argument `gamma`"),
        ("spinglass", {}, "connected graph"),
    ],
)
def test_invalid_settings_raise_a_user_error(name, arguments, message):
    with pytest.raises(UserError, match=message):
        run_detector(name, ["abc", "xyz"], **arguments)
