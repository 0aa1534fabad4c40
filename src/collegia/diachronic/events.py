"""Events, derived from the matches between two periods."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from collegia._utils.arrays import BoolArray, IntArray
from collegia.communities.cover import ScoredCover
from collegia.diachronic.overlap import Overlaps

# In a real field most authors do not return, so a third is a large share.
MIN_DISPERSAL_SHARE = 1 / 3
MIN_DISPERSAL_AUTHORS = 2


class EventType(IntEnum):
    NONE = 0  # The event is attributed to a community of the other period.
    CONTINUE = 1
    SPLIT = 2
    MERGE = 3
    APPEAR = 4
    VANISH = 5
    DISPERSE = 6


EVENT_TYPES = [event_type.name.lower() for event_type in EventType if event_type]


class EventLabels(NamedTuple):
    """Each community's `EventType`, by ID. Every event is attributed to exactly one community."""

    source: IntArray
    target: IntArray


class Event(NamedTuple):
    type: str
    sources: list[int]
    targets: list[int]


def mask_dispersed(source: ScoredCover, target: ScoredCover) -> BoolArray:
    """Return a mask of the sources with enough returning members to disperse, if unmatched."""
    thresholds = np.maximum(MIN_DISPERSAL_AUTHORS, MIN_DISPERSAL_SHARE * source.sizes)
    return source.count_returning(target) >= thresholds


def label_events(matches: Overlaps, source: ScoredCover, target: ScoredCover) -> EventLabels:
    """Classify the communities of `source` and `target` by their `matches`.

    A source with several matches splits, and a target with several merges; a many-to-many group of
    matches gives both. Two communities that match only each other continue. An unmatched target
    appears. An unmatched source disperses if it is in `mask_dispersed`, and otherwise vanishes.
    """
    out_degrees = np.bincount(matches.source_ids, minlength=len(source.sizes))
    in_degrees = np.bincount(matches.target_ids, minlength=len(target.sizes))
    partner_degrees = np.bincount(
        matches.source_ids, in_degrees[matches.target_ids], len(out_degrees)
    )
    source_cases = [
        (source.sizes == 0, EventType.NONE),
        (out_degrees > 1, EventType.SPLIT),
        (partner_degrees == 1, EventType.CONTINUE),
        (out_degrees == 1, EventType.NONE),
        (mask_dispersed(source, target), EventType.DISPERSE),
    ]
    conditions, event_types = zip(*source_cases, strict=True)
    return EventLabels(
        np.select(conditions, event_types, EventType.VANISH),
        np.select(
            [target.sizes == 0, in_degrees > 1, in_degrees == 0],
            [EventType.NONE, EventType.MERGE, EventType.APPEAR],
            EventType.NONE,
        ),
    )


def list_events(matches: Overlaps, labels: EventLabels) -> list[Event]:
    """Return the events of the sources and then those of the targets, by community ID."""
    successors: list[list[int]] = [[] for _ in labels.source]
    predecessors: list[list[int]] = [[] for _ in labels.target]
    for source, target in zip(
        matches.source_ids.tolist(), matches.target_ids.tolist(), strict=True
    ):
        successors[source].append(target)
        predecessors[target].append(source)
    return [
        Event(EVENT_TYPES[label - 1], [source], successors[source])
        for source, label in enumerate(labels.source.tolist())
        if label
    ] + [
        Event(EVENT_TYPES[label - 1], predecessors[target], [target])
        for target, label in enumerate(labels.target.tolist())
        if label
    ]
