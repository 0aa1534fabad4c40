import pandas as pd
import pytest

from collegia.diachronic.comparison import Matching, compare_snapshots
from collegia.diachronic.pair_report import Labels, build_pair_report
from collegia.diachronic.paper_pool import PaperPool
from collegia.diachronic.significance import assess_events
from collegia.tables.diachronic import DECOYS
from tests.diachronic.covers import NAMES, build_snapshot


@pytest.fixture
def report():
    source = build_snapshot(["ghijk", "abcd", "xy"], ff={"a": 0.4, "b": 0.2, "g": 0.5, "x": 0.5})
    target = build_snapshot(
        ["hijk", "abce"], unaffiliated="d", ff={"a": 0.3, "b": 0.3, "e": 0.2, "h": 0.5}
    )
    records = [
        {c: {"size": size, "lasting": c == 2} for c, size in enumerate(side.cover.sizes) if c}
        for side in (source, target)
    ]
    labels = Labels({name: name.upper() for name in NAMES}, {})
    comparison = compare_snapshots(source, target, Matching("flow", 0))
    bylines = [pd.DataFrame({"paper_id": paper, "author_id": ["x", "y"]}) for paper in "12"]
    pool = PaperPool.from_bylines(*bylines, source.author_ids)
    significance = assess_events(comparison, pool, DECOYS.schema.empty_table(), 0.1)
    return build_pair_report(comparison, significance, *records, labels)


def test_lasting_communities_come_first_and_no_event_is_dropped(report):
    events = [(event["type"], event["sources"]) for event in report["events"]]
    assert events == [("continue", [2]), ("continue", [1]), ("vanish", [3])]


def test_a_match_gives_its_kernel_and_both_probabilities(report):
    match = report["matches"][0]
    assert match["kernel"] == [
        {"author_id": "a", "name": "A", "ff_source": 0.4, "ff_target": 0.3},
        {"author_id": "b", "name": "B", "ff_source": 0.2, "ff_target": 0.3},
    ]
    assert match["p_target_given_source"] == pytest.approx(0.6 / 0.8)
    assert match["p_source_given_target"] == pytest.approx(1)
    assert (match["shared_authors"], match["share_of_source"]) == (3, 0.75)


def test_an_empty_kernel_gives_probabilities_over_all_members(report):
    match = report["matches"][1]
    assert (match["kernel"], match["probabilities_over"]) == ([], "members")
    assert match["p_target_given_source"] == pytest.approx(1)
    assert match["p_source_given_target"] == pytest.approx(0.04 / 0.54)


def test_the_summary_has_the_published_kernel_statistics(report):
    summary = report["summary"]
    assert (summary["returning_authors"], summary["kernel_share"]) == (8, 2 / 8)
    assert summary["source"]["mean_size"] == pytest.approx(11 / 3)
    assert summary["source"]["mean_kernel_size"] == 4
