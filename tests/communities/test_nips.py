"""The NIPS study's graph and cliques, against its published tables and networkx's results."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from collegia._utils.storage import read_json
from collegia.communities.percolation import find_maximal_cliques, percolate_cliques
from collegia.graphs.coauthorship import Bylines, build_coauthorship_matrix, label_components
from collegia.tables.communities import COMMUNITIES, COMMUNITY_NAMES
from collegia.tables.corpus import AUTHORS
from collegia.tables.graphs import BYLINES, EDGES
from collegia.tables.store import ResultStore
from tests.runs import run_collegia
from tests.teams import DETECTION

KS = (3, 4, 5)


@pytest.fixture(scope="module", params=["without_nips12_1057", "all_1740"])
def variant(request, nips_results, real_data, build_once):
    def run_on_all_papers(directory):
        shutil.copytree(nips_results.parent, directory)
        options = ["--set", "exclude=[]", "--set", "communities.replicates=0", "--period", "all"]
        run_collegia("run", "-d", directory, "--only", "communities", *options)

    expected = json.loads((real_data / "nips/expected.json").read_bytes())[request.param]
    if request.param == "all_1740":
        return build_once(request.param, run_on_all_papers) / "results", expected
    return nips_results, expected


def read_members(results):
    names = ResultStore(results).read_frame(AUTHORS, ["author_id", "name"])
    return ResultStore(results).read_frame(COMMUNITIES, period="all").merge(names)


def test_the_graph_has_the_expected_counts(variant):
    results, expected = variant
    graph = read_json(results / "periods/all/graph.json")
    assert len(ResultStore(results).read_frame(EDGES, period="all")) == expected["edges"]
    assert (graph["linked_authors"], graph["links"]) == (expected["nodes"], expected["edges"])
    assert graph["largest_component_links"] == expected["lcc_edges"]
    pairs = {str(row["papers"]): row["pairs"] for row in graph["joint_papers"]}
    assert pairs == expected["pair_counts"]


def test_the_published_rule_gives_the_expected_communities(variant):
    results, expected = variant
    for k in KS:
        rows, expected_for_k = read_members(results).query(f"method == 'k{k}'"), expected[f"k{k}"]
        actual = rows.groupby("community")["name"].agg(sorted)
        assert sorted(actual) == sorted(map(sorted, expected_for_k["published_rule_communities"]))
        assert set(rows.loc[rows["overlapping"], "name"]) == set(
            expected_for_k["published_rule_overlapping"]
        )


def test_the_standard_rule_gives_the_expected_counts(variant):
    results, expected = variant
    adjacency = build_coauthorship_matrix(
        Bylines.from_frame(ResultStore(results).read_frame(BYLINES, period="all")).matrix, "full"
    )
    covers = replace(DETECTION, trials=1).detect_communities(adjacency).covers
    largest_component = np.flatnonzero(label_components(adjacency) == 0)
    cliques = find_maximal_cliques(adjacency[largest_component][:, largest_component], 10**6)
    for k in KS:
        assert covers[f"k{k}"].shape[0] == expected[f"k{k}"]["communities_whole_graph"]
        assert (
            percolate_cliques(cliques, k).shape[0]
            == expected[f"k{k}"]["communities_largest_component"]
        )


def test_components_and_cliques_equal_the_published_tables(nips_results):
    period = nips_results / "periods/all"
    graph = read_json(period / "graph.json")
    assert (graph["authors"], graph["isolated_authors"], graph["components"]) == (2037, 140, 235)
    assert graph["largest_components"] == [1061, 37, 27, 22, 19, 15, 11, 10, 10, 9]
    sizes = read_json(period / "communities.json")["cliques"]["sizes"]
    assert [row["cliques"] for row in sizes] == [508, 348, 137, 42, 26, 6, 2, 3, 1]
    assert [row["in_largest_component"] for row in sizes] == [316, 244, 94, 32, 21, 4, 1, 2, 0]


def test_every_community_has_a_salient_author_and_smolas_is_named_for_kernels(nips_results):
    results = nips_results
    rows = read_members(results)
    assert rows.groupby(["method", "community"])["salient"].any().all()
    names = ResultStore(results).read_frame(COMMUNITY_NAMES, period="all")
    rows = rows.query("method == 'k5' and name == 'Smola_A'")[["method", "community"]]
    [name] = names.merge(rows)["name"]
    assert "Smola" in name
    assert "support vector" in name or "kernel" in name
