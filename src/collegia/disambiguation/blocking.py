"""Blocking: selection of the pairs to compare, in time linear in the number of mentions.

Name forms are blocked by the skeleton key of a family name and the prefix of a given name. Clusters
are then paired with the largest clusters of a compatible form, and with their sorted neighbours
among the clusters that share a co-author or an affiliation.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse

from collegia._utils.arrays import expand_ranges, mark_run_starts
from collegia._utils.sparse import build_count_matrix
from collegia.disambiguation.features import MentionFeatures
from collegia.disambiguation.name_model import NameModel
from collegia.names.compatibility import (
    FORMAL_NAMES,
    Difference,
    compare_forms,
    compute_skeleton_key,
    fold_umlauts,
)
from collegia.names.normalization import NameForm
from collegia.names.tokens import is_pinyin, is_single_letter

type Pair = tuple[int, int]

# The window within a block of forms. Only generated names ("Author 1", "Author 2") exceed it.
WINDOW_SIZE = 150
# A cluster has PAIRS_PER_FORM / (clusters with its form) candidates by size, within these bounds.
PAIRS_PER_FORM = 12_000
MIN_CANDIDATES = 2
MAX_CANDIDATES = 48


@dataclass(frozen=True)
class Partition:
    """The clusters of a subset of the mentions, with consecutive cluster IDs from 0."""

    mention_ids: np.ndarray
    # Parallel to `mention_ids`.
    cluster_ids: np.ndarray
    # Indexed by cluster ID.
    labels: np.ndarray
    sizes: np.ndarray
    # Clusters x all mentions.
    membership: sparse.csr_array

    @classmethod
    def from_labels(cls, mention_ids: np.ndarray, mention_labels: np.ndarray) -> Partition:
        labels, cluster_ids, sizes = np.unique(
            mention_labels[mention_ids], return_inverse=True, return_counts=True
        )
        shape = len(labels), len(mention_labels)
        membership = build_count_matrix(cluster_ids, mention_ids, shape)
        return cls(mention_ids, cluster_ids, labels, sizes, membership)


def find_variant_pairs(forms: Sequence[NameForm]) -> dict[Pair, Difference]:
    """Return the difference for each pair of variants, keyed by ascending indices into `forms`.

    A middle initial is not a blocking key, so "Smith, J. W." is not paired with "Smith, William".
    """
    compared = (
        (pair, compare_forms(forms[pair[0]], forms[pair[1]])) for pair in _block_forms(forms)
    )
    return {pair: difference for pair, difference in compared if difference is not None}


def find_candidate_pairs(
    partition: Partition, features: MentionFeatures, names: NameModel
) -> pd.DataFrame:
    """Return the pairs of cluster IDs `a` and `b` to score, the larger cluster first.

    Each row also has the pair's closest forms (`form_a`, `form_b`), their `difference`, and the
    larger of their expected `namesakes` and of their `frequency`.
    """
    form_count, sizes = len(names.forms), partition.sizes
    mention_forms = names.form_ids[partition.mention_ids]
    keys = pd.unique(partition.cluster_ids * form_count + mention_forms)
    cluster_ids, form_ids = np.divmod(keys, form_count)
    order = np.lexsort((cluster_ids, -sizes[cluster_ids], form_ids))
    cluster_ids, form_ids = cluster_ids[order], form_ids[order]
    by_size = _pair_with_largest(cluster_ids, form_ids, sizes[cluster_ids], names.variants)
    by_feature = _pair_by_shared_feature(partition.mention_ids, features, names)
    cluster_pairs = np.hstack([cluster_ids[by_size], partition.cluster_ids[by_feature]])
    form_pairs = np.hstack([form_ids[by_size], mention_forms[by_feature]])

    a, b = cluster_pairs
    is_reversed, is_distinct = (sizes[a] < sizes[b]) | ((sizes[a] == sizes[b]) & (a > b)), a != b
    a, b = np.where(is_reversed, cluster_pairs[::-1], cluster_pairs)[:, is_distinct]
    form_a, form_b = np.where(is_reversed, form_pairs[::-1], form_pairs)[:, is_distinct]
    differences = names.variants[form_a, form_b] - 1 if len(a) else a
    namesakes = names.expected_namesakes[np.stack([form_a, form_b])].max(axis=0)
    pair_keys = a * len(sizes) + b
    order = np.lexsort((form_b, form_a, namesakes, differences, pair_keys))
    order = order[differences[order] >= 0]
    columns = {
        "a": a,
        "b": b,
        "form_a": form_a,
        "form_b": form_b,
        "difference": differences,
        "namesakes": namesakes,
        "frequency": np.maximum(names.frequencies[form_a], names.frequencies[form_b]),
    }
    closest = order[mark_run_starts(pair_keys[order])]
    return pd.DataFrame({name: values[closest] for name, values in columns.items()})


def _block_forms(forms: Sequence[NameForm]) -> set[Pair]:
    """Return the pairs with equal letters, equal word sets, or similar family and given names."""
    words = [form.words for form in forms]
    pairs: set[Pair] = set()
    for keys in (map("".join, words), (" ".join(sorted(name)) for name in words)):
        for block in _build_blocks(list(keys), range(len(forms))):
            pairs.update(_pair_within_window(block))
    # A middle name may be the first half of a double family name.
    families = [form.family + tuple(word for word in form.given[1:] if word[2:]) for form in forms]
    family_keys = [compute_skeleton_key(word) for family in families for word in family]
    form_ids = [form_id for form_id, family in enumerate(families) for _ in family]
    for block in _build_blocks(family_keys, form_ids):
        pairs.update(_pair_by_given_name(forms, block))
    return pairs


def _build_blocks(keys: list[str], form_ids: Iterable[int]) -> Iterable[list[int]]:
    """Group `form_ids` by `keys`, omitting the keys that occur once."""
    counts = Counter(keys)
    blocks = defaultdict(list)
    for key, form_id in zip(keys, form_ids, strict=True):
        if counts[key] > 1:
            blocks[key].append(form_id)
    return blocks.values()


def _pair_by_given_name(forms: Sequence[NameForm], form_ids: list[int]) -> Iterator[Pair]:
    by_prefix, by_initial, abbreviated = defaultdict(set), defaultdict(set), defaultdict(set)
    for form_id in form_ids:
        given = forms[form_id].given
        if given and is_single_letter(given[0]):
            abbreviated[given[0]].add(form_id)
        for word in given[:2]:
            for prefix in _list_prefix_keys(word):
                by_prefix[prefix].add(form_id)
                by_initial[prefix[0]].add(form_id)
    for block in (*by_prefix.values(), *abbreviated.values()):
        if len(block) > 1:
            yield from _pair_within_window(sorted(block))
    for initial, block in abbreviated.items():
        by_length = sorted(block, key=lambda form_id: (len(forms[form_id].words), form_id))
        for a, b in product(by_length[:WINDOW_SIZE], by_initial[initial] - block):
            yield (a, b) if a < b else (b, a)


@lru_cache(maxsize=2**17)
def _list_prefix_keys(given: str) -> tuple[str, ...]:
    """Return the blocking keys that `given` shares with its nicknames and transcriptions."""
    if is_single_letter(given):
        return ()
    names = (given, *FORMAL_NAMES.get(given, ()))
    spellings = {spelling for name in names for spelling in (name, fold_umlauts(name))}
    return tuple(name if is_pinyin(name) else name[:3] for name in spellings)


def _pair_within_window(form_ids: list[int]) -> Iterator[Pair]:
    for start, form_id in enumerate(form_ids, 1):
        for other_id in form_ids[start : start + WINDOW_SIZE]:
            yield form_id, other_id


def _pair_with_largest(
    cluster_ids: np.ndarray, form_ids: np.ndarray, sizes: np.ndarray, variants: sparse.csr_array
) -> np.ndarray:
    """Pair each (cluster, form) entry with the largest entries of a compatible form.

    The entries are sorted by form, then by descending size. The result is 2 x n entry indices.
    """
    starts = np.searchsorted(form_ids, np.arange(variants.shape[0] + 1))
    counts = np.diff(starts)
    limits = np.clip(PAIRS_PER_FORM // np.maximum(counts, 1), MIN_CANDIDATES, MAX_CANDIDATES)
    present_forms = np.flatnonzero(counts)
    edges = variants[present_forms].tocoo()
    sources, targets = present_forms[edges.row], edges.col
    edge_ids, entries = expand_ranges(starts[targets], np.minimum(counts[targets], limits[sources]))
    query_forms = sources[edge_ids]
    order = np.lexsort((cluster_ids[entries], -sizes[entries], query_forms))
    query_forms, entries = query_forms[order], entries[order]
    offsets = np.searchsorted(query_forms, form_ids)
    match_counts = np.searchsorted(query_forms, form_ids, side="right") - offsets
    queries, positions = expand_ranges(offsets, np.minimum(match_counts, limits[form_ids]))
    return np.stack([queries, entries[positions]])


def _pair_by_shared_feature(
    mention_ids: np.ndarray, features: MentionFeatures, names: NameModel
) -> np.ndarray:
    """Pair consecutive mentions of one block that share a co-author or an affiliation.

    The result is 2 x n indices into `mention_ids`.
    """
    matrices = [features.coauthors[mention_ids], features.affiliations[mention_ids]]
    entries = sparse.hstack(matrices).tocoo()
    form_ids = names.form_ids[mention_ids[entries.row]]
    keys = names.block_ids[form_ids] * entries.shape[1] + entries.col
    order = np.lexsort((form_ids, keys))
    rows, repeats = entries.row[order], np.flatnonzero(~mark_run_starts(keys[order]))
    return np.stack([rows[repeats], rows[repeats - 1]])
