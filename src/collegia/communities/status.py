"""The record of which methods were computed, in a period and in its replicates.

A table of members cannot distinguish a method that found no community from one whose search
stopped, so the JSON file beside the table records it.
"""

from collections.abc import Container, Mapping, Sequence

from collegia._utils.storage import PathLike, read_json


def read_uncomputed_methods(communities_json: PathLike) -> dict[str, str]:
    """Return the reason for each method that was not computed in the period."""
    reasons: dict[str, str] = read_json(communities_json).get("not_computed", {})
    return reasons


def read_replicate_numbers(replicates_json: PathLike) -> dict[str, list[int]]:
    """Return the numbers of the replicates in which each method was computed."""
    numbers: dict[str, list[int]] = read_json(replicates_json)["computed"]
    return numbers


def count_stopped_replicates(
    numbers: Mapping[str, Sequence[int]], uncomputed_methods: Container[str]
) -> int:
    """Count the replicates that lack a method which was computed in the period itself."""
    counts = [len(numbers[method]) for method in numbers if method not in uncomputed_methods]
    return max(counts) - min(counts)
