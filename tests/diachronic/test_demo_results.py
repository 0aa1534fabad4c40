"""The stage's demo results, against their schemas, the other tables and the ground truth."""

import json
from collections import Counter
from itertools import pairwise

import jsonschema
import pytest

from collegia._utils.storage import read_json
from collegia.demo.calendar import DEMO_PERIODS
from collegia.locations import PIPELINE
from collegia.tables.communities import COMMUNITIES
from collegia.tables.corpus import AUTHORS
from collegia.tables.diachronic import LINEAGE_COMMUNITIES, ROLES
from collegia.tables.graphs import BYLINES
from collegia.tables.store import ResultStore

PAIRS = list(pairwise(DEMO_PERIODS))


@pytest.fixture(scope="module")
def truth(demo_results):
    return read_json(demo_results / "demo/truth.json")


@pytest.fixture(scope="module")
def lineages(demo_results):
    return read_json(demo_results / "diachronic/lineages.json")["lineages"]


@pytest.fixture(scope="module")
def members(demo_results):
    """The author IDs of each period, method and community."""
    return {
        (period, *key): set(rows["author_id"])
        for period in DEMO_PERIODS
        for key, rows in ResultStore(demo_results)
        .read_frame(COMMUNITIES, period=period)
        .groupby(["method", "community"])
    }


@pytest.fixture(scope="module")
def planted_group_ids(demo_results, truth, members):
    """The planted group of each period and Infomap community."""
    names = ResultStore(demo_results).read_frame(AUTHORS).set_index("author_id")["name"]
    planted = {
        (period, f"{person['family']}, {person['given']}"): group["group"]
        for period, groups in truth["groups"].items()
        for group in groups
        for person in group["members"]
    }
    return {
        (period, community): Counter(planted[period, names[a]] for a in ids).most_common(1)[0][0]
        for (period, method, community), ids in members.items()
        if method == "infomap"
    }


def read_pair_report(results, pair, method=""):
    return read_json(results / "diachronic" / method / f"{'__'.join(pair)}.json")


def validate_content(content, name):
    schema = json.loads((PIPELINE / f"workflow/schemas/{name}.schema.json").read_bytes())
    jsonschema.validate(content, schema)


def test_results_follow_the_published_schemas(demo_results):
    for method in ("", "k3", "k4", "k5"):
        validate_content(read_pair_report(demo_results, PAIRS[0], method), "diachronic")
    validate_content(read_json(demo_results / "diachronic/lineages.json"), "lineages")


@pytest.mark.parametrize("pair", PAIRS)
def test_the_planted_events_are_recovered(demo_results, truth, planted_group_ids, pair):
    actual = [
        (
            event["type"],
            sorted(planted_group_ids[pair[0], source] for source in event["sources"]),
            sorted(planted_group_ids[pair[1], target] for target in event["targets"]),
        )
        for event in read_pair_report(demo_results, pair)["events"]
    ]
    planted = [tuple(event.values()) for event in truth["events"]["__".join(pair)]]
    assert sorted(actual) == sorted(planted)


def test_a_planted_group_has_one_lineage_named_for_its_subject(truth, planted_group_ids, lineages):
    subjects = {g["group"]: g["subject"] for groups in truth["groups"].values() for g in groups}
    group_lineages = set()
    for lineage in (lineage for lineage in lineages if lineage["method"] == "infomap"):
        groups = {planted_group_ids[step["period"], step["community"]] for step in lineage["steps"]}
        group_lineages |= {(group, lineage["lineage"]) for group in groups}
        phrases = [p.lower() for group in groups for p in truth["subjects"][subjects[group]]]
        assert lineage["phrases"][0].lower() in phrases
        assert lineage["name"].startswith(lineage["phrases"][0])
    assert len(group_lineages) == len(subjects)
    assert any(lineage["silent_periods"] for lineage in lineages if lineage["method"] == "infomap")


def test_a_gap_between_steps_is_a_dormancy(lineages):
    for lineage in lineages:
        periods = [step["period"] for step in lineage["steps"]]
        is_dormant = periods == [DEMO_PERIODS[0], DEMO_PERIODS[2]]
        expected = [([DEMO_PERIODS[1]], DEMO_PERIODS[2])] * is_dormant
        assert [(gap["periods"], gap["resumed"]) for gap in lineage["dormancies"]] == expected
        assert (lineage["origin"] == "unknown") == (periods[0] == DEMO_PERIODS[0])


def test_every_community_is_one_step_with_consistent_turnover(demo_results, lineages, members):
    steps = []
    for lineage in lineages:
        keys = [(step["period"], lineage["method"], step["community"]) for step in lineage["steps"]]
        steps += keys
        for (before, after), step in zip(pairwise(keys), lineage["steps"][1:], strict=True):
            left = {author for group in step["left"] for author in group["authors"]}
            assert (members[before] - left) | set(step["joined"]) == members[after]
    assert sorted(steps) == sorted(members)
    table = ResultStore(demo_results).read_frame(LINEAGE_COMMUNITIES)
    assert sorted(table.set_index(["period", "method", "community"]).index) == sorted(members)
    assert len({(lineage["method"], lineage["name"]) for lineage in lineages}) == len(lineages)


def test_roles_mark_the_kernels_on_both_sides_of_a_period(demo_results):
    roles = ResultStore(demo_results).read_frame(ROLES)
    rows = roles[(roles["period"] == DEMO_PERIODS[1]) & (roles["method"] == "infomap")]
    kernels = {
        (match[side], author["author_id"])
        for pair, side in zip(PAIRS, ("target", "source"), strict=True)
        for match in read_pair_report(demo_results, pair)["matches"]
        for author in match["kernel"]
    }
    assert set(rows[rows["kernel"]].set_index(["community", "author_id"]).index) == kernels


@pytest.mark.parametrize("pair", PAIRS)
def test_the_planted_events_are_significant_and_list_their_papers(demo_results, pair):
    store, report = ResultStore(demo_results), read_pair_report(demo_results, pair)
    changes = [event for event in report["events"] if event["type"] != "continue"]
    assert report["summary"]["significant"] == Counter(event["type"] for event in changes)
    for period, side in zip(pair, ("before", "after"), strict=True):
        paper_ids = set(store.read_frame(BYLINES, period=period)["paper_id"])
        for evidence in (event["evidence"] for event in changes):
            assert (
                len(paper_ids.intersection(evidence[f"papers_{side}"])) == evidence[f"count_{side}"]
            )
