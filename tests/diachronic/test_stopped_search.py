"""A method that was not computed yields no findings, and replicates follow the configured rule."""

import json

import jsonschema
import networkx as nx
import pandas as pd
import pytest

from collegia._utils.storage import read_json
from collegia.communities.cover import extract_covers
from collegia.communities.stability import resample_papers
from collegia.communities.summary import build_member_table
from collegia.graphs.coauthorship import Bylines, build_coauthorship_matrix
from collegia.locations import PIPELINE
from tests.runs import run_collegia


def read_validated(path, schema_name):
    content = read_json(path)
    schema = (PIPELINE / f"workflow/schemas/{schema_name}.schema.json").read_text()
    jsonschema.validate(content, json.loads(schema))
    return content


def test_the_comparison_of_methods_omits_an_uncomputed_method(stopped_results):
    comparison = read_json(stopped_results / "periods/2002/communities.json")
    assert [row["method"] for row in comparison["methods"]] == ["infomap"]
    assert comparison["agreement"] == []
    assert "cliques.effort" in comparison["not_computed"]["k3"]


@pytest.mark.parametrize("pair", ["2001__2002", "2002__2003"])
def test_there_are_no_events_next_to_an_uncomputed_period(stopped_results, pair):
    report = read_validated(stopped_results / f"diachronic/k3/{pair}.json", "diachronic")
    assert (report["events"], report["matches"], report["summary"]) == ([], [], None)
    assert report["not_computed"] == ["2002"]
    events = pd.read_parquet(stopped_results / f"diachronic/pairs/{pair}/events.parquet")
    assert set(events["method"]) == {"infomap"}


def test_lineages_cross_an_uncomputed_period_or_have_unknown_ends(stopped_results):
    content = read_validated(stopped_results / "diachronic/lineages.json", "lineages")
    lineages = [lineage for lineage in content["lineages"] if lineage["method"] == "k3"]
    assert not any(lineage["silent_periods"] or lineage["afterwards"] for lineage in lineages)
    keys = "first_period", "last_period", "start_unknown", "end"
    assert sorted(tuple(map(lineage.get, keys)) for lineage in lineages) == [
        ("2001", "2001", False, "unknown"),
        *[("2001", "2004", False, "ongoing")] * 4,
        ("2003", "2004", True, "ongoing"),
        ("2004", "2004", False, "ongoing"),
    ]
    assert content["not_computed"] == {"k3": ["2002"]}


def test_kernel_roles_are_unknown_next_to_an_uncomputed_period(stopped_results):
    roles = pd.read_parquet(stopped_results / "diachronic/roles.parquet")
    kernel = roles.set_index(["method", "period"]).sort_index()["kernel"]
    assert kernel["k3", "2001"].isna().all()
    assert set(kernel["k3", "2003"].dropna()) == {True}
    assert kernel["k3", "2004"].notna().all() and kernel["infomap"].notna().all()


def test_stopped_replicates_do_not_lower_support(stopped_results):
    report = read_json(stopped_results / "diachronic/k3/2003__2004.json")
    assert [match["support"] for match in report["matches"]] == [1] * 5
    assert report["summary"]["replicates"] == 8


def test_exports_mark_an_uncomputed_method(stopped_results):
    graph = nx.read_graphml(stopped_results / "exports/graphml/2002.graphml")
    assert {value for _, value in graph.nodes(data="k3")} == {"not computed"}
    statuses = pd.read_csv(stopped_results / "exports/csv/community_methods.csv")
    assert statuses.loc[~statuses["computed"], ["period", "method"]].to_numpy().tolist() == [
        ["2002", "k3"]
    ]


def test_the_published_rule_matches_replicates_with_its_own_salience(stopped_results, tmp_path):
    options = ["--periods=2003,2004", "--set=diachronic.rule=published", "--set=cliques.k=[]"]
    papers = stopped_results.parent / "papers.csv"
    run_collegia("run", papers, *options, "--only=diachronic", "-d", tmp_path)

    # Most groups persist, so the published threshold exceeds 1, while `flow` matches them all.
    events = read_json(tmp_path / "results/diachronic/2003__2004.json")["events"]
    supports = [event["support"] for event in events if event["type"] == "disperse"]
    assert len(supports) == 5 and min(supports) >= 0.8

    period_directory = tmp_path / "results/periods/2003"
    bylines = Bylines.from_frame(pd.read_parquet(period_directory / "bylines.parquet"))
    stored = pd.read_parquet(period_directory / "replicates.parquet").query("replicate == 2")
    adjacency = build_coauthorship_matrix(
        list(resample_papers(bylines, seed=1, replicates=2))[1].matrix, "full"
    )
    covers = extract_covers(stored, bylines.authors)
    expected = build_member_table(covers, adjacency, bylines.authors, published=True)
    assert stored["ff"].tolist() == pytest.approx(expected["ff"].tolist())
    assert stored["salient"].tolist() == expected["salient"].tolist()
