"""Deterministic linkage: the links between mentions that need no score.

Mentions with the same persistent ID are one person, unless IDs of a higher priority conflict. The
user's IDs have the highest priority, then ORCIDs, then the IDs that databases compute. Mentions of
one form are also linked if the form is rare, or if they share a co-author.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from collegia._utils.arrays import find_first_occurrences
from collegia._utils.sparse import find_component_roots
from collegia.disambiguation.features import MentionFeatures
from collegia.disambiguation.name_model import NameModel

PRIORITY_SCHEMES = ("own", "orcid")
# Sets of ID schemes are int64 bit masks.
MAX_SCHEME_INDEX = 62
# A form is rare if both its expected namesakes and its frequency are below these values.
MAX_RARE_NAMESAKES = 0.02
MAX_RARE_FREQUENCY = 5e-7
# The accepted probability that a co-author has written with two people of the same form.
MAX_FALSE_MATCH_PROBABILITY = 0.01


@dataclass(frozen=True)
class IdLinkage:
    # For each mention, the first mention to which persistent IDs link it.
    labels: np.ndarray
    # For each mention, one bit per scheme in which it has an ID.
    scheme_masks: np.ndarray


def link_by_persistent_id(mentions: pa.Table) -> IdLinkage:
    """Cluster `mentions` by their columns `own_id` and `ids`, in descending order of priority."""
    mention_ids, id_codes, schemes = _factorize_ids(mentions)
    first_mentions = mention_ids[find_first_occurrences(id_codes)]
    scheme_masks = np.zeros(len(mentions), np.int64)
    np.bitwise_or.at(scheme_masks, mention_ids, 1 << schemes)

    labels = np.arange(len(mentions))
    for rank in range(len(PRIORITY_SCHEMES) + 1):
        has_rank = np.minimum(schemes, len(PRIORITY_SCHEMES)) == rank
        priority_masks = scheme_masks & ((1 << rank) - 1)
        labels = _add_links(labels, mention_ids[has_rank], first_mentions[has_rank], priority_masks)
    return IdLinkage(labels, scheme_masks)


def link_by_rare_name(names: NameModel) -> np.ndarray:
    """Return 2 x n links from each mention of a rare form to the first mention of that form."""
    is_rare = names.expected_namesakes < MAX_RARE_NAMESAKES
    is_rare &= names.frequencies < MAX_RARE_FREQUENCY
    mention_ids = np.flatnonzero(is_rare[names.form_ids])
    return np.stack([mention_ids, find_first_occurrences(names.form_ids)[mention_ids]])


def link_by_coauthor(features: MentionFeatures, names: NameModel) -> np.ndarray:
    """Return 2 x n links from each mention to the first with the same form and co-author."""
    entries = features.coauthors.tocoo()
    form_ids = names.form_ids[entries.row]
    first_entries = find_first_occurrences(form_ids * len(names.forms) + entries.col)
    is_first = first_entries == np.arange(len(first_entries))
    degrees = np.bincount(entries.col[is_first], minlength=len(names.forms))
    risks = names.frequencies[form_ids] * degrees[entries.col] + names.ambiguity_odds[form_ids]
    is_link = ~is_first & (risks < MAX_FALSE_MATCH_PROBABILITY)
    return np.stack([entries.row[is_link], entries.row[first_entries[is_link]]]).astype(np.int64)


def _factorize_ids(mentions: pa.Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the mention index, ID code and scheme index of each ID of each mention."""
    user_ids = mentions["own_id"].to_pandas()
    user_rows = np.flatnonzero(user_ids != "")
    lists = mentions["ids"].combine_chunks()
    rows = lists.value_parent_indices()
    entries = mentions.select(["paper_id", "family"]).take(rows).to_pandas()
    entries = entries.assign(mention=rows.to_numpy(), id=lists.flatten().to_pandas())
    # Publishers sometimes attach one author's ID to all authors of a paper.
    entries = entries[entries.groupby(["paper_id", "id"])["family"].transform("nunique") == 1]

    ids = pd.concat([PRIORITY_SCHEMES[0] + ":" + user_ids.iloc[user_rows], entries["id"]])
    id_codes, distinct_ids = pd.factorize(ids)
    prefixes = [id_.partition(":")[0] if ":" in id_ else "" for id_ in distinct_ids]
    all_schemes = pd.Index([*PRIORITY_SCHEMES, *sorted(set(prefixes).difference(PRIORITY_SCHEMES))])
    schemes = np.minimum(all_schemes.get_indexer(prefixes), MAX_SCHEME_INDEX)[id_codes]
    return np.concatenate([user_rows, entries["mention"].to_numpy(np.int64)]), id_codes, schemes


def _add_links(
    labels: np.ndarray, a: np.ndarray, b: np.ndarray, priority_masks: np.ndarray
) -> np.ndarray:
    """Merge the clusters that a[i]-b[i] link, but no two whose `priority_masks` intersect."""
    size = len(labels)
    cluster_masks = np.zeros(size, np.int64)
    np.bitwise_or.at(cluster_masks, labels, priority_masks)
    components = find_component_roots(size, labels[a], labels[b])
    # The sum of bit masks differs from their union if and only if a bit is repeated.
    unions = np.zeros(size, np.int64)
    np.bitwise_or.at(unions, components, cluster_masks)
    has_conflict = np.bincount(components, cluster_masks, size) != unions
    # In a conflict, clusters with a priority ID stay separate, and the rest merge with the first.
    conflicting = np.flatnonzero(has_conflict[components] & (cluster_masks > 0))
    is_first = find_first_occurrences(components[conflicting]) == np.arange(len(conflicting))
    components[conflicting[~is_first]] = size + conflicting[~is_first]
    return find_first_occurrences(components[labels])
