"""The comparison of two snapshots: their matches, their events and the support of each."""

from dataclasses import dataclass

import numpy as np

from collegia.diachronic.events import Event, EventLabels, EventType, label_events, list_events
from collegia.diachronic.matching import RULES
from collegia.diachronic.overlap import Overlaps
from collegia.diachronic.snapshots import Snapshot
from collegia.diachronic.support import Support, measure_support


@dataclass(frozen=True)
class Matching:
    """The matching settings: a key of `RULES`, and the number of replicates per period."""

    rule: str
    replicates: int


@dataclass(frozen=True)
class Comparison:
    source: Snapshot
    target: Snapshot
    matching: Matching
    matches: Overlaps
    labels: EventLabels
    events: list[Event]
    support: Support

    @property
    def uncomputed_periods(self) -> list[str]:
        return [side.period for side in (self.source, self.target) if not side.computed]


def compare_snapshots(source: Snapshot, target: Snapshot, matching: Matching) -> Comparison:
    """Match two periods. There are no events unless the method was computed in both."""
    covers, rule = (source.cover, target.cover), RULES[matching.rule]
    matches = rule(*covers)
    if source.computed and target.computed:
        labels = label_events(matches, *covers)
    else:
        labels = EventLabels(*(np.full(len(cover.sizes), EventType.NONE) for cover in covers))
    support = measure_support(matches, labels, source, target, rule, matching.replicates)
    events = list_events(matches, labels)
    return Comparison(source, target, matching, matches, labels, events, support)
