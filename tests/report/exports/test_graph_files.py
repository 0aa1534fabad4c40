"""The graph exports, parsed and compared with their source tables."""

import json

import networkx as nx
import pandas as pd
import pytest

from collegia.report.data import ReportData
from collegia.report.exports import vosviewer, xml
from collegia.report.exports.graph_files import write_graph_files
from collegia.report.exports.networks import NetworkReader
from collegia.report.palette import MATCH_COLOURS
from collegia.tables.affinity import AFFINITY_EDGES
from collegia.tables.communities import COMMUNITIES
from collegia.tables.corpus import AUTHORS
from collegia.tables.diachronic import MATCHES
from collegia.tables.graphs import EDGES, NODES
from collegia.tables.store import ResultStore
from tests.report.exports.gexf_schema import check_gexf
from tests.report.markup import MARKUP

READERS = {"gexf": nx.read_gexf, "graphml": nx.read_graphml}


def get_edge_weights(graph):
    return {tuple(sorted(pair)): weight for *pair, weight in graph.edges(data="weight")}


def read_members(data, period, method="infomap"):
    return data.read_table(COMMUNITIES, period).query("method == @method")


@pytest.mark.parametrize("file_format", READERS)
def test_period_graph_round_trips_with_attributes(demo_data, file_format):
    period = demo_data.periods[0]
    graph = READERS[file_format](
        demo_data.store.directory / f"exports/{file_format}/{period}.{file_format}"
    )
    edges = demo_data.read_table(EDGES, period).set_index(["source", "target"])
    assert get_edge_weights(graph) == edges["weight"].to_dict()
    assert set(graph) == set(demo_data.read_table(NODES, period)["author_id"])
    names = demo_data.read_table(AUTHORS).set_index("author_id")["name"]
    lineages = demo_data.get_community_lineages(period, "infomap")
    for row in read_members(demo_data, period).itertuples():
        node = graph.nodes[row.author_id]
        expected = names[row.author_id], row.community, lineages[row.community], row.salient, row.ff
        assert tuple(map(node.get, ["label", "community", "lineage", "salient", "ff"])) == expected
    cliques = read_members(demo_data, period, "k5").astype(str).groupby("author_id")["community"]
    assert nx.get_node_attributes(graph, "k5") == cliques.agg("; ".join).to_dict()


def test_gexf_files_conform_to_the_schema(demo_data, minimal_results):
    directory = demo_data.store.directory / "exports/gexf"
    files = [*directory.glob("*.gexf"), *minimal_results.glob("exports/**/*.gexf")]
    files += sorted(directory.glob("matches/*/*"))[:5]
    assert len(files) == 6 + 5 + 5
    for file in files:
        check_gexf(file)


def test_the_affinity_graph_is_exported(demo_data):
    edges = demo_data.read_table(AFFINITY_EDGES).set_index(["source", "target"])
    graph = nx.read_graphml(demo_data.store.directory / "exports/graphml/affinity.graphml")
    assert get_edge_weights(graph) == edges["similarity"].to_dict()


def test_dynamic_graph_contains_each_period(demo_data):
    graph = nx.read_gexf(demo_data.store.directory / "exports/gexf/dynamic.gexf")
    for period in demo_data.periods:
        interval = tuple(map(int, period.split("-")))
        present = {node for node, spells in graph.nodes(data="spells") if interval in spells}
        assert present == set(demo_data.read_table(NODES, period)["author_id"])
        for row in read_members(demo_data, period).itertuples():
            assert (row.community, *interval) in graph.nodes[row.author_id]["community"]
        edges = demo_data.read_table(EDGES, period)
        assert sum(interval in spells for *_, spells in graph.edges(data="spells")) == len(edges)
        for row in edges.itertuples():
            assert (row.weight, *interval) in graph.edges[row.source, row.target]["period_weight"]


def test_match_graphs_are_coloured_by_role(demo_data):
    pair = demo_data.pairs[0]
    rows = demo_data.read_pair_table(MATCHES, *pair).query("method == 'infomap'")
    directory = demo_data.store.directory / "exports/gexf/matches" / "__".join(pair)
    assert len(list(directory.iterdir())) == len(rows) > 30
    covers = [
        read_members(demo_data, name).groupby("community")["author_id"].agg(set) for name in pair
    ]
    edges = [demo_data.read_table(EDGES, name, ["source", "target"]).to_numpy() for name in pair]
    for match in rows.itertuples():
        graph = nx.read_gexf(directory / f"{match.source}-{match.target}.gexf")
        communities = covers[0][match.source], covers[1][match.target]
        roles = nx.get_node_attributes(graph, "role")
        assert set(roles) == communities[0] | communities[1]
        assert {node for node in roles if roles[node] == "kernel"} == set(match.kernel)
        assert {roles[node] for node in communities[0] - communities[1]} <= {"source"}
        assert {roles[node] for node in communities[1] - communities[0]} <= {"target"}
        by_side = zip(communities, edges, strict=True)
        expected = {tuple(edge) for ids, pairs in by_side for edge in pairs if ids >= {*edge}}
        assert set(get_edge_weights(graph)) == expected
        for node, viz in graph.nodes(data="viz"):
            assert "#{r:02x}{g:02x}{b:02x}".format(**viz["color"]) == MATCH_COLOURS[roles[node]]


def test_vosviewer_has_one_cluster_for_each_item(demo_data, monkeypatch):
    period = demo_data.periods[0]
    path = demo_data.store.directory / f"exports/vosviewer/{period}.json"
    network = json.loads(path.read_bytes())["network"]
    items = pd.DataFrame(network["items"]).set_index("id")
    assert items.columns.tolist() == ["label", "x", "y", "cluster", "weights", "scores"]
    rows = read_members(demo_data, period).merge(demo_data.read_table(AUTHORS))
    assert items.set_index("label")["cluster"][rows["name"]].tolist() == rows["community"].tolist()
    links = pd.DataFrame(network["links"])
    edges = demo_data.read_table(EDGES, period)
    names = demo_data.read_table(AUTHORS).set_index("author_id")["name"]
    for end in "source", "target":
        assert items["label"][links[f"{end}_id"]].tolist() == names[edges[end]].tolist()
    assert links["strength"].tolist() == edges["weight"].tolist()

    monkeypatch.setattr(vosviewer, "MAX_CLUSTER", 3)
    text = vosviewer.format_vosviewer_json(NetworkReader(demo_data).read_coauthorship(period))
    capped = json.loads(text)["network"]
    assert {item["cluster"] for item in capped["items"]} == {1, 2, 3}
    assert capped["clusters"][-1] == {"cluster": 3, "label": "Everyone else"}


def test_markup_is_escaped(markup_data, tmp_path):
    write_graph_files(markup_data, ResultStore(tmp_path))
    exports = tmp_path / "exports"
    names = "gexf/all.gexf", "gexf/dynamic.gexf", "graphml/all.graphml"
    for file in [*(exports / name for name in names), min(exports.glob("gexf/matches/*/*"))]:
        labels = nx.get_node_attributes(READERS[file.suffix[1:]](file), "label").values()
        assert {label[: len(MARKUP)] for label in labels} == {MARKUP}
    network = json.loads((exports / "vosviewer/all.json").read_bytes())["network"]
    assert all(item["label"].startswith(MARKUP) for item in network["items"])


def test_unprintable_characters_become_spaces():
    rows = pd.DataFrame({"text": ["a\x00b\nc\uffff"]})
    assert xml.format_rows("{text}", rows).to_pylist() == ["a b c "]


def test_output_is_independent_of_batch_size(demo_data, tmp_path, monkeypatch):
    monkeypatch.setattr(xml, "BATCH_SIZE", 400)
    write_graph_files(demo_data, ResultStore(tmp_path))
    for file in [*tmp_path.glob("exports/*/*.*"), *tmp_path.glob("exports/gexf/matches/*/*")]:
        original = demo_data.store.directory / file.relative_to(tmp_path)
        if "matches" in file.parts:
            assert get_edge_weights(nx.read_gexf(file)) == get_edge_weights(nx.read_gexf(original))
        else:
            assert file.read_bytes() == original.read_bytes()


def test_with_no_periods_the_whole_corpus_is_exported(minimal_results, tmp_path):
    write_graph_files(
        ReportData(ResultStore(minimal_results), [], ["infomap"]), ResultStore(tmp_path)
    )
    names = sorted(file.name for file in tmp_path.glob("exports/gexf/*"))
    assert names == ["affinity.gexf", "all.gexf"]
    assert len(nx.read_gexf(tmp_path / "exports/gexf/all.gexf")) == 6
