"""The selection and wording of events, compared with the stored tables."""

import pandas as pd
import pytest

from collegia._utils.storage import read_json
from collegia.config.validation import resolve_config
from collegia.pipeline.summary import format_summary
from collegia.report.alluvial import AlluvialBuilder
from collegia.report.event_text import format_headline
from collegia.report.events import EventCatalogue, select_main_events
from collegia.tables.diachronic import EVENTS, LINEAGE_COMMUNITIES


def read_events(data, method="infomap"):
    frames = [
        data.read_pair_table(EVENTS, *pair).assign(column=column)
        for column, pair in enumerate(data.pairs)
    ]
    return pd.concat(frames, ignore_index=True).query("method == @method")


def test_main_events_are_the_strongest_significant_ones_of_each_type():
    types = ["appear"] * 7 + ["split", "merge", "split", "vanish"]
    events = pd.DataFrame({"type": types, "significant": [True] * 10 + [False]})
    assert select_main_events(events).index.tolist() == [0, 1, 2, 3, 7, 8, 9]


def test_listed_events_are_sorted_by_q_value(demo_data):
    events = EventCatalogue(demo_data).list_events("infomap")
    assert events["q_value"].fillna(2).is_monotonic_increasing
    assert events["significant"].sum() == read_events(demo_data)["significant"].sum() > 0


def test_events_at_a_gap_in_a_lineage_are_dormant_or_resume(dormant_data):
    steps = dormant_data.read_table(LINEAGE_COMMUNITIES).query("method == 'infomap'")
    first, last = steps.groupby("lineage").filter(lambda rows: len(rows) == 2)["community"]
    events = EventCatalogue(dormant_data).list_events("infomap").sort_values("column")
    events = events[events["type"] != "continue"]
    rows = [(e.type, [*e.sources], [*e.targets], e.gap_period) for e in events.itertuples()]
    assert [row for row in rows if row[0] != "vanish"] == [
        ("dormant", [first], [], "2003"),
        ("resume", [], [last], "2001"),
    ]
    assert events["type"].tolist().count("vanish") == 1


def test_flows_are_labelled_by_their_events(demo_data):
    builder = AlluvialBuilder(demo_data, EventCatalogue(demo_data))
    labels = set()
    for method in demo_data.methods:
        events = read_events(demo_data, method).query("significant")
        significant_matches = {
            (event.column, source, target)
            for event in events.itertuples()
            for source in event.sources
            for target in event.targets
        }
        for diagram in builder.build_diagrams(method, 12):
            for flow in (flow for flow in diagram.flows if flow.target_column == flow.column + 1):
                is_significant = (flow.column, flow.source, flow.target) in significant_matches
                assert (flow.event in ("split", "merge")) == is_significant
                labels.add(flow.event)
    assert labels == {"", "split", "merge", "regroup"}


def test_the_closing_summary_starts_with_the_significant_events(demo_data, monkeypatch):
    monkeypatch.chdir(demo_data.store.directory.parent)
    headline, description, evidence, *_ = format_summary(resolve_config({})).strip().splitlines()
    events = read_events(demo_data).query("significant")
    assert headline.startswith(f"{len(events)} events are significant at a false discovery rate")
    strongest = events[events["q_value"] == events["q_value"].min()]
    assert any(row["summary"] in evidence for row in strongest["evidence"])
    [first, *_] = read_json(demo_data.store.directory / "exports/main_events.json")["events"]
    assert description == f"  {first['description']}."


def test_the_closing_summary_states_that_no_event_is_significant(dormant_data, monkeypatch):
    monkeypatch.chdir(dormant_data.store.directory.parent)
    assert "No event is significant" in format_summary(resolve_config({}))
    assert "significant" not in format_summary(resolve_config({}), ["communities"])


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        (1, "1 event is significant at a false discovery rate of 5%:"),
        (
            9,
            "9 events are significant at a false discovery rate of 5%. The strongest of each type:",
        ),
    ],
)
def test_the_headline_says_when_events_are_a_selection(count, expected):
    summary = {"fdr": 0.05, "significant": {"split": count}, "events": [{}] * min(count, 7)}
    assert format_headline(summary) == expected
