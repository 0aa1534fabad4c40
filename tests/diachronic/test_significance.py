"""Evidence and q-values against direct implementations, and the test's error rate and power."""

from dataclasses import replace
from random import Random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import chi2_contingency

from benchmarks.events import FIELD
from benchmarks.placebo import run_placebo
from benchmarks.planted_events import count_significant_events
from benchmarks.snapshots import assess_pool, build_null_model
from collegia.demo.planting import plant_field, sample_bylines
from collegia.diachronic.comparison import Matching, compare_snapshots
from collegia.diachronic.evidence import collect_evidence
from collegia.diachronic.paper_pool import PaperPool
from collegia.diachronic.significance import assess_events, compute_q_values
from collegia.tables.diachronic import DECOYS
from tests.diachronic.covers import NAMES, build_snapshot, generate_communities

NO_DECOYS = DECOYS.schema.empty_table()


def build_bylines(teams, capped_papers=()):
    rows = [(p, str(a), p in capped_papers) for p, team in teams.items() for a in team]
    return pd.DataFrame(rows, columns=["paper_id", "author_id", "capped"])


@pytest.fixture(scope="module")
def static_bylines():
    """Two samples of one field of weakly separated groups."""
    random = Random(3)
    groups = plant_field(replace(FIELD, groups=25, periods=1), random).periods[0]
    teams = [(f"{i:04}", t) for i, (_, t) in enumerate(sample_bylines(groups, 800, 0.3, random))]
    return build_bylines(dict(teams[:400])), build_bylines(dict(teams[400:]))


def count_papers(periods, first, second):
    """Return each period's papers that link `first` to `second`, and its papers by `first`."""
    joint = [
        sorted(
            p
            for p, t in teams.items()
            if t & first and t & second and len(t & (first | second)) > 1
        )
        for teams in periods
    ]
    return joint, [sum(bool(team & first) for team in teams.values()) for teams in periods]


def compute_score(joint, totals, sign):
    before, after = map(len, joint)
    if sign * (before - after) <= 0 or sign * (before * totals[1] - after * totals[0]) <= 0:
        return 0
    table = [[before, after], [totals[0] - before, totals[1] - after]]
    return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic ** 0.5


def test_evidence_equals_a_direct_count_for_overlapping_communities_and_periods():
    scored_types = set()
    for seed in range(40):
        random = np.random.default_rng(seed)
        sources, targets = ([set(c) for c in generate_communities(random, 6, 14)] for _ in "st")
        teams = {f"{i:02}": set(t) for i, t in enumerate(generate_communities(random, 70, 4))}
        papers = list(teams)  # 30 to 39 are in both periods.
        bylines = [
            build_bylines({p: teams[p] for p in s}, ["00"]) for s in (papers[:40], papers[30:])
        ]
        periods = [{p: teams[p] for p in ids} for ids in (papers[1:30], papers[40:])]
        pool = PaperPool.from_bylines(*bylines, pa.array(NAMES))
        snapshots = [build_snapshot(["".join(c) for c in side]) for side in (sources, targets)]
        result = compare_snapshots(*snapshots, Matching("flow", 0))
        evidence = collect_evidence(
            result.matches, result.labels, *(s.cover for s in snapshots), pool
        )

        assert len(evidence.scores) == len(result.events)
        for index, event in enumerate(result.events):
            if event.type == "continue":
                continue
            sign = -1 if event.type in ("merge", "appear") else 1
            if event.type in ("split", "merge"):
                parts = {
                    t if event.type == "split" else s: sources[s - 1] & targets[t - 1]
                    for s in event.sources
                    for t in event.targets
                }
                repeated = {a for a in NAMES if sum(a in part for part in parts.values()) > 1}
                authors = set().union(*parts.values()) - repeated
                candidates = {
                    part_id: count_papers(periods, part - repeated, authors - part)
                    for part_id, part in parts.items()
                }
            else:
                members = (
                    sources[event.sources[0] - 1] if sign == 1 else targets[event.targets[0] - 1]
                )
                if event.type == "disperse":
                    members = members & set().union(*targets)
                joint, totals = count_papers(periods, members, members)
                candidates = {0: (joint, totals if event.type == "disperse" else [29, 30])}
            joint, totals = candidates[evidence.part_ids[index]]
            assert list(pool.paper_ids[evidence.papers[[index]].indices]) == joint[0] + joint[1]
            assert evidence.counts[index].tolist() == list(map(len, joint))
            assert evidence.totals[index].tolist() == totals
            expected = max(compute_score(*candidate, sign) for candidate in candidates.values())
            assert evidence.scores[index] == pytest.approx(expected, abs=1e-5)
            if expected:
                scored_types.add(event.type)
    assert scored_types == {"split", "merge", "appear", "vanish", "disperse"}


def test_q_values_are_the_least_rate_of_any_lower_threshold():
    random = np.random.default_rng(0)
    scores, decoys = random.integers(0, 12, 40).astype(float), random.uniform(0, 8, 200)
    counts = {t: sum(scores >= t) for t in scores if t}
    rates = {t: (sum(decoys >= t - 1 / count) + 1) / 5 / count for t, count in counts.items()}
    expected = [min([1, *(rate for t, rate in rates.items() if t <= score)]) for score in scores]
    assert compute_q_values(scores, decoys, 5) == pytest.approx(expected)
    assert compute_q_values(scores, decoys[:0], 0).tolist() == [1] * 40


@pytest.mark.parametrize(("score", "expected"), [(3.5, 0.2), (4.5, 0.05)])
def test_a_single_event_must_exceed_the_decoys_by_a_margin(score, expected):
    assert compute_q_values(np.array([score]), np.full(3, 3.0), 20) == pytest.approx([expected])


def test_a_permutation_keeps_the_period_sizes_and_the_shared_papers():
    bylines = [build_bylines({f"{i:02}": "ab" for i in ids}) for ids in (range(20), range(15, 50))]
    permuted = PaperPool.from_bylines(*bylines).permute_periods(1)
    assert (permuted.in_source.sum(), permuted.in_target.sum()) == (20, 35)
    assert np.flatnonzero(permuted.in_source & permuted.in_target).tolist() == list(range(15, 20))
    assert permuted.in_source[20:].any()


def test_decoys_do_not_depend_on_the_row_order_or_the_core_count(static_bylines):
    bylines = [rows.head(300) for rows in static_bylines]
    model = build_null_model(ks=[3])
    expected = model.generate_decoys(PaperPool.from_bylines(*bylines))
    reversed_pool = PaperPool.from_bylines(*(rows[::-1] for rows in bylines))
    assert model.generate_decoys(reversed_pool, cores=2) == expected
    assert len(expected) == 20 * 2 * 5 and any(expected["scores"].to_pylist())


def test_a_permutation_in_which_a_method_stops_has_no_rows_for_it(static_bylines):
    pool, model = PaperPool.from_bylines(*static_bylines), build_null_model(ks=[3])
    omitted_methods = iter([None, "k3"])

    def detect_covers(adjacency):
        covers = model.detector(adjacency)
        covers.pop(next(omitted_methods), None)
        return covers

    rows = replace(model, detector=detect_covers).score_permutation(pool, 1)
    assert {row["method"] for row in rows} == {"infomap"}


def test_placebo_runs_rarely_have_a_significant_event(static_bylines):
    masks = run_placebo(PaperPool.from_bylines(*static_bylines), ks=[3], run_count=30)
    assert len(masks) == 10
    assert max(mask.sum() for mask in masks.values()) <= 2


def test_noise_is_reported_as_regroup_unless_fdr_is_1_or_the_rule_is_published(static_bylines):
    pool = PaperPool.from_bylines(*static_bylines)
    decoys = build_null_model().generate_decoys(pool)
    comparison, significance = assess_pool(pool, decoys)
    detected = [event.type for event in comparison.events]
    assert {"split", "merge"} <= set(detected)
    expected = ["regroup" if name in ("split", "merge") else name for name in detected]
    assert significance.reported_types == expected

    lenient = assess_events(comparison, pool, decoys, fdr=1)
    assert lenient.reported_types == detected
    assert lenient.is_significant.tolist() == [name != "continue" for name in detected]
    published = replace(comparison, matching=Matching("published", 0))
    assert assess_events(published, pool, decoys, fdr=0.1).reported_types == detected


def test_a_period_against_itself_only_continues(static_bylines):
    pool = PaperPool.from_bylines(static_bylines[0], static_bylines[0])
    _, significance = assess_pool(pool, NO_DECOYS)
    assert set(significance.reported_types) == {"continue"}
    assert not significance.is_significant.any()


@pytest.mark.parametrize("target_teams", [{}, {"2": "a"}])
def test_a_period_without_edges_has_decoys(target_teams):
    target = build_bylines(target_teams).astype({"paper_id": "str", "author_id": "str"})
    _, significance = assess_pool(PaperPool.from_bylines(build_bylines({"1": "ab"}), target))
    assert (significance.reported_types, significance.permutation_count) == (["vanish"], 20)
    assert not significance.is_significant.any()


def test_planted_splits_and_merges_are_significant_at_high_turnover():
    counts = count_significant_events(replace(FIELD, groups=50, turnover=0.5), mixing=0.05, seed=7)
    assert counts["recalled"] >= 0.9 * counts["planted"] > 0
    assert counts["false"] == 0
