"""Planted events: the accuracy of each matching rule, and the calibration of support.

    python -m benchmarks.events [SEED...]

The default rule was chosen on seed 1, so the default seed is another.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from statistics import mean

import numpy as np

from benchmarks.event_peers import RULES
from benchmarks.harness import print_table
from benchmarks.planted_events import (
    F1Counts,
    Transition,
    count_retained_lineages,
    evaluate_events,
    generate_transitions,
)
from benchmarks.snapshots import count_null_matches
from collegia.demo.planting import FieldParameters
from collegia.diachronic.events import EVENT_TYPES
from collegia.diachronic.support import WELL_SUPPORTED

SEEDS = (101,)
TURNOVERS = (0.2, 0.4, 0.6, 0.8)
FIELD = FieldParameters(groups=150, periods=4, min_size=20, max_size=40, move_rate=0.12)
# Each field, with the probability that a co-author is from outside the group.
FIELDS = {
    "well separated": (FIELD, 0.05),
    "uneven sizes": (replace(FIELD, min_size=8, max_size=100), 0.05),
    "small groups": (replace(FIELD, min_size=6, max_size=16), 0.05),
    "weakly separated": (FIELD, 0.45),
}
SUPPORT_BANDS = ((0, 0.5), (0.5, 0.7), (0.7, WELL_SUPPORTED), (WELL_SUPPORTED, np.inf))

Case = tuple[str, float]


def main(seeds: Sequence[int] = SEEDS) -> None:
    scores: dict[Case, dict[str, F1Counts]] = defaultdict(lambda: defaultdict(F1Counts))
    outcomes: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    null_counts: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    retention: dict[str, Counter] = defaultdict(Counter)
    for (field, (parameters, mixing)), turnover, seed in product(FIELDS.items(), TURNOVERS, seeds):
        transitions = generate_transitions(replace(parameters, turnover=turnover), mixing, seed)
        retention[field] += count_retained_lineages(transitions)
        for transition in transitions:
            score_rules(transition, scores[field, turnover])
            outcomes[field] += evaluate_events(transition)
            snapshots = transition.source.snapshot, transition.target.snapshot
            null_counts[field].append(count_null_matches(*snapshots))
    print_links(scores)
    print_events(scores)
    print_support(outcomes)
    print_table(
        "With the second period's names permuted",
        ["Field", "Communities", "With a match", "With a well-supported match"],
        [[field, *map(sum, zip(*counts, strict=True))] for field, counts in null_counts.items()],
    )
    print_lineages(retention)


def score_rules(transition: Transition, scores: dict[str, F1Counts]) -> None:
    for name, rule in RULES.items():
        links, labels = rule(transition)
        scores[name].add_links(transition, links)
        scores[name].add_events(transition, labels)


def print_links(scores: dict[Case, dict[str, F1Counts]]) -> None:
    rows = [
        [field, f"{turnover:.0%}", *(f"{c.compute_f1('link'):.3f}" for c in rules.values())]
        for (field, turnover), rules in scores.items()
    ]
    error = {
        name: 1 - mean(case[name].compute_f1("link") for case in scores.values()) for name in RULES
    }
    rows.append(["mean error (1 - F1)", "", *(f"{value:.3f}" for value in error.values())])
    print_table("Link F1", ["Field", "Turnover", *RULES], rows)


def print_events(scores: dict[Case, dict[str, F1Counts]]) -> None:
    pooled = {name: sum((case[name] for case in scores.values()), F1Counts()) for name in RULES}
    rows = [
        [event_type, *(f"{F1Counts(c).compute_f1(event_type):.3f}" for c in pooled.values())]
        for event_type in EVENT_TYPES
    ]
    print_table("Event F1, over all cases", ["Event", *RULES], rows)


def print_support(outcomes: dict[str, list[tuple[float, bool]]]) -> None:
    def format_cell(events: list[tuple[float, bool]], low: float, high: float) -> str:
        correct = [planted for support, planted in events if low <= round(support, 3) < high]
        return f"{mean(correct):.1%} of {len(correct):,}" if correct else "none"

    print_table(
        "Events that are exactly correct, by support",
        ["Field", *(f"from {low}" for low, _ in SUPPORT_BANDS)],
        [
            [field, *(format_cell(events, *band) for band in SUPPORT_BANDS)]
            for field, events in outcomes.items()
        ],
    )


def print_lineages(retention: dict[str, Counter]) -> None:
    def format_cell(counts: Counter, after_gap: bool) -> str:
        total = counts[after_gap, True] + counts[after_gap, False]
        return f"{counts[after_gap, True] / total:.1%} of {total:,}"

    print_table(
        "Groups that keep their lineage",
        ["Field", "From one period to the next", "Across a silent period"],
        [
            [field, format_cell(counts, False), format_cell(counts, True)]
            for field, counts in retention.items()
        ],
    )


if __name__ == "__main__":
    main([int(seed) for seed in sys.argv[1:]] or SEEDS)
