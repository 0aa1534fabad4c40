import subprocess
import sys

import networkx as nx
import pandas as pd
import pytest

import collegia
from collegia.tables.registry import list_tables

PERIODS = ["2001-2005", "2006-2010", "2011-2015"]


@pytest.fixture(scope="module")
def results(demo_results):
    return collegia.open_results(demo_results.parent)


def test_importing_the_package_loads_no_library():
    code = "import sys, collegia; print(*{'numpy', 'pandas', 'yaml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_results_find_their_periods_and_methods(results, demo_results):
    assert (results.periods, results.methods) == (PERIODS, ["infomap", "k3", "k4", "k5"])
    assert collegia.open_results(demo_results).periods == PERIODS
    assert len(results.affinity.experts("insulin resistance", top=3)) == 3


def test_every_stored_table_can_be_read_by_its_stem(results, demo_results):
    stems = {file.stem for file in demo_results.rglob("*.parquet")}
    assert len(stems) > 35
    assert stems <= {
        table.path.rpartition("/")[2].removesuffix(".parquet") for table in list_tables()
    }
    assert [stem for stem in stems if results.get_table(stem).empty] == []


@pytest.mark.parametrize(
    ("name", "period", "path"),
    [
        ("papers", None, "corpus/papers"),
        ("authors", "all", "corpus/authors"),
        ("edges", None, "periods/all/edges"),
        ("edges", "2006 – 2010", "periods/2006-2010/edges"),
        ("affinity/edges", None, "affinity/edges"),
        ("groups", None, "affinity/groups"),
        ("layout/groups", None, "layout/groups"),
        ("author_topics", None, "topics/author_topics"),
        ("author_topics", "2006-2010", "periods/2006-2010/author_topics"),
    ],
)
def test_a_name_selects_its_file(results, demo_results, name, period, path):
    assert results.get_table(name, period).equals(pd.read_parquet(demo_results / f"{path}.parquet"))


def test_a_period_selects_rows_and_pairs(results, demo_results):
    assert set(results.get_table("roles", "2006-2010")["period"]) == {"2006-2010"}
    events = results.get_table("events")
    assert events["source_period"].unique().tolist() == PERIODS[:2]
    assert len(results.get_table("events", "2006-2010")) == len(events)
    expected = pd.read_parquet(
        demo_results / "diachronic/pairs/2001-2005__2006-2010/events.parquet"
    )
    for period in "2001-2005", "2001-2005__2006-2010":
        assert results.get_table("events", period)["type"].tolist() == expected["type"].tolist()


@pytest.mark.parametrize(
    ("name", "period", "message"),
    [
        ("comunities", None, "Did you mean 'communities'"),
        ("communities", "1990-1995", "not among the run's periods"),
        ("papers", "2006-2010", "covers the whole corpus"),
        ("events", "2001-2005__2011-2015", "not a pair of consecutive periods"),
        ("researchers", "2006-2010", "does not exist"),
    ],
)
def test_a_bad_request_is_named(results, name, period, message):
    with pytest.raises(collegia.UserError, match=message):
        results.get_table(name, period)


def test_a_directory_without_results_is_refused(tmp_path):
    with pytest.raises(collegia.UserError, match="holds no results"):
        collegia.open_results(tmp_path)


def test_the_graph_equals_the_tables(results, tmp_path):
    graph, nodes = results.get_graph("2006-2010"), results.get_table("nodes", "2006-2010")
    assert dict(graph.degree) == dict(zip(nodes["author_id"], nodes["degree"], strict=True))
    assert [strength for _, strength in graph.degree(weight="weight")] == pytest.approx(
        nodes["strength"].tolist()
    )
    authors = results.get_table("authors").set_index("author_id")
    assert all(name == authors.at[node, "name"] for node, name in graph.nodes(data="name"))
    nx.write_gexf(graph, tmp_path / "graph.gexf")

    members = results.get_table("communities", "2006-2010").groupby("method")
    expected = members.get_group("infomap").set_index("author_id")["community"].to_dict()
    assert {node: value for node, value in graph.nodes(data="community") if value} == expected
    overlapping = results.get_graph("2006-2010", "k4").nodes(data="communities")
    expected = members.get_group("k4").groupby("author_id")["community"].agg(list).to_dict()
    assert {node: values for node, values in overlapping if values} == expected


def test_a_method_that_was_not_computed_is_refused(stopped_results):
    results = collegia.open_results(stopped_results)
    with pytest.raises(collegia.UserError, match="was not computed"):
        results.get_graph("2002", results.methods[1])
