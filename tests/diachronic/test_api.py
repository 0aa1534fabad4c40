"""`match_communities`, against the reference implementation and a run's tables."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from benchmarks import plain_graphs
from collegia.communities.api import (
    compute_fmax_scores,
    find_infomap_communities,
    find_salient_nodes,
)
from collegia.demo.calendar import DEMO_PERIODS
from collegia.diachronic.api import match_communities
from collegia.tables.communities import COMMUNITIES, filter_by_method
from collegia.tables.diachronic import EVENTS, MATCHES
from collegia.tables.graphs import NODES
from collegia.tables.store import ResultStore
from tests.diachronic.covers import NAMES, generate_communities
from tests.teams import generate_random_teams, group_members, read_graph


def list_event_rows(events):
    return sorted(events[["type", "sources", "targets"]].to_numpy().tolist())


@pytest.mark.parametrize("method", ["infomap", "k3", "k5"])
@pytest.mark.parametrize("pair", list(pairwise(DEMO_PERIODS)))
def test_results_equal_the_tables_of_a_run(demo_results, pair, method):
    store, arguments = ResultStore(demo_results, None, {"source": pair[0], "target": pair[1]}), {}
    for side, period in zip(("source", "target"), pair, strict=True):
        store = store.bind_wildcards(period=period)
        members = filter_by_method(store.read_frame(COMMUNITIES), method)
        arguments[f"{side}_communities"] = group_members(members)
        arguments[f"{side}_activity"] = store.read_frame(NODES).set_index("author_id")["papers"]
        arguments[f"{side}_graph"] = read_graph(store)
    result = match_communities(**arguments)

    expected = filter_by_method(store.read_frame(MATCHES), method).reset_index(drop=True)
    expected[["source", "target"]] -= 1
    columns = expected.columns.drop(["method", "support", "kernel"])
    pd.testing.assert_frame_equal(result.matches[columns], expected[columns], check_dtype=False)
    assert result.matches["kernel"].tolist() == list(map(set, expected["kernel"]))
    events = filter_by_method(store.read_frame(EVENTS), method)
    indices = {c: events[c].map(lambda ids: [i - 1 for i in ids]) for c in ("sources", "targets")}
    assert list_event_rows(result.events) == list_event_rows(
        events.assign(type=events["detected_type"], **indices)
    )


def test_the_published_rule_equals_the_reference_implementation():
    match_count = 0
    for seed in range(10):
        teams = generate_random_teams(seed, 90, 150, 3)
        graphs = [plain_graphs.build_coauthorship_graph(t) for t in (teams[:60], teams[30:])]
        covers, scores = [find_infomap_communities(graph) for graph in graphs], []
        for graph, cover in zip(graphs, covers, strict=True):
            salient = find_salient_nodes(graph, cover, rule="published")
            pairs = zip(compute_fmax_scores(graph, cover), salient, strict=True)
            scores.append([{node: ff[node] for node in nodes} for ff, nodes in pairs])
        options = {"source_graph": graphs[0], "target_graph": graphs[1], "rule": "published"}
        actual = match_communities(*covers, **options).matches[["source", "target"]] + 1
        assert set(actual.itertuples(index=False)) == plain_graphs.match_communities(*scores)
        match_count += len(actual)
    assert match_count > 10


@pytest.mark.parametrize("seed", range(10))
def test_the_result_does_not_depend_on_node_labels_or_types(seed):
    random = np.random.default_rng(seed)
    covers = [list(map(set, generate_communities(random))) for _ in range(2)]
    numbers = random.permutation(len(NAMES)).tolist()
    labels = {name: (n, str(n), (n,))[n % 3] for name, n in zip(NAMES, numbers, strict=True)}
    relabelled = [[[labels[name] for name in group] for group in cover] for cover in covers]
    expected, actual = match_communities(*covers), match_communities(*relabelled)
    pd.testing.assert_frame_equal(actual.matches, expected.matches)
    pd.testing.assert_frame_equal(actual.events, expected.events)


def test_activity_distinguishes_dispersal_from_vanishing():
    assert match_communities([{1, 2, 3}], []).events["type"].tolist() == ["vanish"]
    result = match_communities([{1, 2, 3}], [], target_activity={1: 1, 2: 4})
    assert result.events["type"].tolist() == ["disperse"]


@pytest.mark.filterwarnings("error")
def test_empty_communities_keep_their_index_and_have_no_event():
    result = match_communities([[], [1, 2], []], [[], [], [2, 1, 1], []])
    assert list_event_rows(result.events) == [["continue", [1], [2]]]
    graphs = {"source_graph": nx.Graph(), "target_graph": nx.Graph()}
    for options in {}, graphs, graphs | {"rule": "published"}:
        empty = match_communities([], [[]], **options)
        assert (len(empty.matches), len(empty.events)) == (0, 0)
        assert set(result.matches) <= set(empty.matches) and list(empty.events) == list(
            result.events
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "jaccard"}, "'flow' or 'published'"),
        ({"rule": "published"}, "needs source_graph"),
        ({"source_graph": nx.path_graph(2)}, "together"),
        ({"source_graph": nx.path_graph(2), "target_graph": nx.DiGraph()}, "undirected"),
        ({"source_graph": nx.path_graph(2), "target_graph": nx.Graph()}, "not in target_graph"),
        ({"source_activity": {0: 0}}, r"source_activity\[0\] must be at least 1"),
        ({"target_activity": [0, 1]}, "must be a mapping"),
        ({"target_communities": [[[0]]]}, "target_communities .* item 0"),
    ],
)
def test_invalid_arguments_raise_value_error(options, message):
    with pytest.raises(ValueError, match=message):
        match_communities(**{"source_communities": [{0}], "target_communities": [{0}]} | options)
