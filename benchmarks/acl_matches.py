"""Checks of matching on a real field, for which no events are known."""

from collections import Counter

import numpy as np

from benchmarks.acl_bylines import load_acl_bylines
from benchmarks.harness import print_table
from benchmarks.snapshots import MATCHING, SETTINGS, count_null_matches, detect_snapshots
from collegia.diachronic.comparison import compare_snapshots
from collegia.diachronic.snapshots import Snapshot

PERIOD, SHIFTED, FOLLOWING = "2005-2009", "2006-2010", "2010-2014"
TOP_COUNT = 50
CHECKS = [
    "Communities",
    "Against itself: events other than `continue`",
    f"Against {SHIFTED}: matched, of the {TOP_COUNT} largest",
    f"Against {FOLLOWING}: matched, of the {TOP_COUNT} largest",
    "The same: dispersed",
    "The same: vanished",
    f"Against {FOLLOWING} with names permuted: matched",
    "The same: with support of 0.9 or more",
]


def main() -> None:
    bylines = [load_acl_bylines(name) for name in (PERIOD, SHIFTED, FOLLOWING)]
    periods = list(detect_snapshots(bylines, SETTINGS["cliques"]["k"]))
    columns = {
        method: run_checks(*(snapshots[method] for snapshots in periods)) for method in periods[0]
    }
    print_table(f"ACL {PERIOD}", ["", *columns], zip(CHECKS, *columns.values(), strict=True))


def run_checks(period: Snapshot, shifted: Snapshot, following: Snapshot) -> list[int]:
    results = [compare_snapshots(period, other, MATCHING) for other in (period, shifted, following)]
    changes = [event for event in results[0].events if event.type != "continue"]
    matched = [int(np.sum(np.unique(r.matches.source_ids) <= TOP_COUNT)) for r in results[1:]]
    ends = Counter(e.type for e in results[2].events if e.sources and e.sources[0] <= TOP_COUNT)
    communities, *null_counts = count_null_matches(period, following)
    return [communities, len(changes), *matched, ends["disperse"], ends["vanish"], *null_counts]
