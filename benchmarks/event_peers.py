"""Matching rules and baselines. Each predicts links, and events as a type and a community."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.planted_events import Transition, get_event_label
from collegia.communities.cover import ScoredCover
from collegia.diachronic.events import label_events, list_events
from collegia.diachronic.matching import match_as_published, match_by_flow
from collegia.diachronic.overlap import Overlaps, find_all_overlaps

Prediction = tuple[list[tuple[int, int]], list[tuple[str, int]]]

# cdlib's names for the events of a source (forward) and of a target (backward).
CDLIB_FORWARD = {
    "Continuation": "continue",
    "Shrink": "continue",
    "Split": "split",
    "Reduction": "split",
    "Death": "vanish",
    "Dispersion": "disperse",
    "Disassemble": "disperse",
}
CDLIB_BACKWARD = {
    "Merge": "merge",
    "Expansion": "merge",
    "Birth": "appear",
    "Accumulation": "appear",
}


def match_by_jaccard(threshold: float, source: ScoredCover, target: ScoredCover) -> Overlaps:
    pairs = find_all_overlaps(source, target)
    return pairs.filter_pairs(pairs.compute_jaccard(source, target) >= threshold)


def predict_by_rule(
    match: Callable[..., Overlaps], transition: Transition, published: bool = False
) -> Prediction:
    """Events are derived from the links in the same way for every rule."""
    covers = [
        (period.as_published if published else period.snapshot).cover
        for period in (transition.source, transition.target)
    ]
    pairs = match(*covers)
    events = list_events(pairs, label_events(pairs, *covers))
    links = list(zip(pairs.source_ids, pairs.target_ids, strict=True))
    return links, list(map(get_event_label, events))


def predict_by_cdlib(transition: Transition) -> Prediction:
    """The event is the facet of maximum weight. Links are flows of at least two authors."""
    from cdlib import LifeCycle, NodeClustering, TemporalClustering

    periods = TemporalClustering()
    for time, period in enumerate((transition.source, transition.target)):
        cover = period.snapshot.cover
        members = np.split(cover.authors, np.cumsum(cover.sizes))[1:-1]
        periods.add_clustering(NodeClustering([m.tolist() for m in members], None), time)
    life_cycle = LifeCycle(periods)
    life_cycle.compute_events("facets", {"min_branch_size": 2})
    links, labels = [], []
    for name, event in life_cycle.get_events().items():
        if name.startswith("0_"):
            links += [(_parse_community(name), _parse_community(t)) for t in event.out_flow]
            event_type = CDLIB_FORWARD.get(_find_max_key(event.to_event))
        else:
            event_type = CDLIB_BACKWARD.get(_find_max_key(event.from_event))
        labels += [(event_type, _parse_community(name))] if event_type else []
    return links, labels


def _parse_community(name: str) -> int:
    return int(name.partition("_")[2]) + 1


def _find_max_key(weights: dict[str, Any]) -> str:
    return max(weights, key=weights.__getitem__, default="")


RULES: dict[str, Callable[[Transition], Prediction]] = {
    "flow (default)": partial(predict_by_rule, match_by_flow),
    "published": partial(predict_by_rule, match_as_published, published=True),
    **{
        f"Jaccard {threshold}": partial(predict_by_rule, partial(match_by_jaccard, threshold))
        for threshold in (0.1, 0.3, 0.5)
    },
    "cdlib": predict_by_cdlib,
}
