"""Text on significant events. It imports no library, because every run's summary uses it."""

import math
from collections.abc import Mapping
from decimal import ROUND_CEILING, Context
from typing import Any

MIN_PRINTED_Q_VALUE = 0.001


def format_q_value(q_value: float) -> str:
    """Round up to two digits, so that a value above the rate never appears to be below it.

    >>> [format_q_value(value) for value in (0.0002, 0.07, 0.1001, 1.0, float("nan"))]
    ['q < 0.001', 'q = 0.07', 'q = 0.11', 'q = 1', '']
    """
    if math.isnan(q_value):
        return ""
    if q_value < MIN_PRINTED_Q_VALUE:
        return f"q < {MIN_PRINTED_Q_VALUE}"
    rounded = Context(prec=2, rounding=ROUND_CEILING).create_decimal(f"{q_value:.12g}")
    return f"q = {float(rounded):g}"


def format_headline(summary: Mapping[str, Any]) -> str:
    """Introduce the events of `summary`, which is a result of `EventCatalogue.summarize_events`."""
    count = sum(summary["significant"].values())
    rate = f"at a false discovery rate of {100 * summary['fdr']:g}%"
    if not count:
        return (
            f"No event is significant {rate}. "
            "Either the groups did not change, or the corpus is too small to show it."
        )
    subject = "1 event is" if count == 1 else f"{count:,} events are"
    selection = ". The strongest of each type" if count > len(summary["events"]) else ""
    return f"{subject} significant {rate}{selection}:"


def format_evidence(event: Mapping[str, Any]) -> str:
    """Return the periods, counts and q-value of one of a summary's `events`."""
    periods = f"{event['source_period']} to {event['target_period']}"
    return f"{periods}: {event['evidence']}; {format_q_value(event['q_value'])}"
