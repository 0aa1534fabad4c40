"""Detection on planted fields, and the scoring of predictions against the planted events.

A detected community represents the most common planted group among its members, so detection
errors affect every matching rule equally.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from random import Random

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.snapshots import MATCHING, assess_pool, detect_snapshots, trace_snapshots
from collegia.demo.planting import FieldParameters, Group, PlantedEvent, plant_field, sample_bylines
from collegia.diachronic.comparison import compare_snapshots
from collegia.diachronic.events import EVENT_TYPES, Event
from collegia.diachronic.lineage_cores import build_author_papers
from collegia.diachronic.paper_pool import PaperPool
from collegia.diachronic.snapshots import Snapshot

PAPERS_PER_AUTHOR = 1.5
TARGET_EVENT_TYPES = ("merge", "appear")


@dataclass(frozen=True)
class Period:
    """Infomap's communities, with the default and the published selection of salient authors."""

    snapshot: Snapshot
    as_published: Snapshot
    groups: dict[int, int]  # the planted group of each community
    bylines: pd.DataFrame | None = None


@dataclass(frozen=True)
class Transition:
    source: Period
    target: Period
    planted: list[PlantedEvent]

    def is_planted(self, event: Event) -> bool:
        """Return whether the type and all the communities of `event` are correct."""
        sources = tuple(sorted(self.source.groups[source] for source in event.sources))
        targets = tuple(sorted(self.target.groups[target] for target in event.targets))
        return (event.type, sources, targets) in self.planted


class F1Counts(Counter):
    """Counts for precision and recall, by task: `link`, or an event type."""

    def add_predictions(self, task: str, predicted: list, planted: set) -> None:
        self[task, "predicted"] += len(predicted)
        self[task, "correct"] += sum(item in planted for item in predicted)
        self[task, "planted"] += len(planted)
        self[task, "recalled"] += len(planted.intersection(predicted))

    def add_links(self, transition: Transition, links: Iterable[tuple[int, int]]) -> None:
        predicted = [(transition.source.groups[s], transition.target.groups[t]) for s, t in links]
        planted = {
            link for event in transition.planted for link in product(event.sources, event.targets)
        }
        self.add_predictions("link", predicted, planted)

    def add_events(self, transition: Transition, labels: list[tuple[str, int]]) -> None:
        """Score each event by its type and by the one community that it is attributed to."""
        planted_labels = list(map(get_event_label, transition.planted))
        for event_type in EVENT_TYPES:
            period = transition.target if event_type in TARGET_EVENT_TYPES else transition.source
            predicted = [period.groups[c] for label, c in labels if label == event_type]
            planted = {group for label, group in planted_labels if label == event_type}
            self.add_predictions(event_type, predicted, planted)

    def compute_f1(self, task: str) -> float:
        if not self[task, "correct"]:
            return 0.0
        precision = self[task, "correct"] / self[task, "predicted"]
        recall = self[task, "recalled"] / self[task, "planted"]
        return 2 * precision * recall / (precision + recall)


def get_event_label(event: Event | PlantedEvent) -> tuple[str, int]:
    return event.type, (event.targets if event.type in TARGET_EVENT_TYPES else event.sources)[0]


def generate_transitions(parameters: FieldParameters, mixing: float, seed: int) -> list[Transition]:
    random = Random(seed)
    field = plant_field(parameters, random)
    bylines = [_build_bylines(groups, mixing, random) for groups in field.periods]
    periods = [
        Period(
            default["infomap"],
            published["infomap"],
            map_planted_groups(default["infomap"], groups),
            rows,
        )
        for default, published, groups, rows in zip(
            detect_snapshots(bylines),
            detect_snapshots(bylines, replicates=0, published=True),
            field.periods,
            bylines,
            strict=True,
        )
    ]
    return list(map(Transition, periods, periods[1:], field.events, strict=False))


def evaluate_events(transition: Transition) -> list[tuple[float, bool]]:
    """Return the support of each event that the default rule finds, and whether it is planted."""
    result = compare_snapshots(transition.source.snapshot, transition.target.snapshot, MATCHING)
    return list(zip(result.support.events, map(transition.is_planted, result.events), strict=True))


def count_significant_events(parameters: FieldParameters, mixing: float, seed: int) -> Counter:
    """Count the splits and merges between two periods: `planted`, `recalled` and `false`.

    The last two count the significant events that are planted, and those that are not.
    """
    random = Random(seed)
    field = plant_field(replace(parameters, periods=2), random)
    bylines = [_build_bylines(groups, mixing, random) for groups in field.periods]
    author_ids = pa.array(sorted(set(pd.concat(bylines)["author_id"])))
    comparison, significance = assess_pool(PaperPool.from_bylines(*bylines, author_ids))
    source_groups, target_groups = (
        map_planted_groups(replace(snapshot, author_ids=author_ids), groups)
        for snapshot, groups in zip(
            (comparison.source, comparison.target), field.periods, strict=True
        )
    )
    groups_by_type = {"split": source_groups, "merge": target_groups}
    planted = {get_event_label(e) for e in field.events[0] if e.type in groups_by_type}
    significant = [
        (event.type, groups_by_type[event.type][get_event_label(event)[1]])
        for event, reported_type in zip(comparison.events, significance.reported_types, strict=True)
        if reported_type in groups_by_type
    ]
    return Counter(
        planted=len(planted),
        recalled=len(planted.intersection(significant)),
        false=sum(label not in planted for label in significant),
    )


def count_retained_lineages(transitions: list[Transition]) -> Counter[tuple[bool, bool]]:
    """Count the groups' recurrences, by (follows a gap, has the same lineage ID)."""
    periods = [transitions[0].source, *(transition.target for transition in transitions)]
    author_papers = [
        build_author_papers(
            pa.table(period.bylines.assign(capped=False)), period.snapshot.author_ids
        )
        for period in periods
    ]
    graph = trace_snapshots([period.snapshot for period in periods], author_papers)
    previous: dict[int, tuple[int, int]] = {}
    counts: Counter[tuple[bool, bool]] = Counter()
    for index, period in enumerate(periods):
        largest = {group: community for community, group in reversed(period.groups.items())}
        for group, community in largest.items():
            lineage = graph.get_lineage(index, community).id
            if group in previous:
                counts[index - previous[group][0] > 1, lineage == previous[group][1]] += 1
            previous[group] = index, lineage
    return counts


def _build_bylines(groups: list[Group], mixing: float, random: Random) -> pd.DataFrame:
    papers = round(PAPERS_PER_AUTHOR * sum(len(group.members) for group in groups))
    prefix = random.getrandbits(32)
    rows = [
        (f"{prefix}/{paper}", str(person))
        for paper, (_, team) in enumerate(sample_bylines(groups, papers, mixing, random))
        for person in team
    ]
    return pd.DataFrame(rows, columns=["paper_id", "author_id"])


def map_planted_groups(snapshot: Snapshot, groups: list[Group]) -> dict[int, int]:
    group_by_author = {str(person): group.id for group in groups for person in group.members}
    members = pd.Series(snapshot.get_author_ids(snapshot.cover.authors)).map(group_by_author)
    by_community = members.groupby(snapshot.cover.community_ids)
    return by_community.agg(lambda numbers: np.bincount(numbers).argmax()).to_dict()
