"""Greedy agglomerative clustering of mentions under cannot-link constraints.

Deterministic links give the initial clusters. Each round then scores the candidate pairs and merges
the best ones, until no score exceeds the match threshold.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product, starmap

import numpy as np
import pandas as pd
import pyarrow as pa

from collegia._utils.arrays import find_first_occurrences, find_indices
from collegia._utils.sparse import (
    build_count_matrix,
    compute_row_products,
    count_row_entries,
    find_component_roots,
)
from collegia.disambiguation.blocking import Partition, find_candidate_pairs, find_variant_pairs
from collegia.disambiguation.deterministic import (
    link_by_coauthor,
    link_by_persistent_id,
    link_by_rare_name,
)
from collegia.disambiguation.features import MentionFeatures, build_comparators
from collegia.disambiguation.name_model import NameModel, factorize_forms
from collegia.disambiguation.scoring import compute_match_scores, estimate_coauthor_turnover
from collegia.names.compatibility import are_forms_incompatible

# Round i merges the pairs with score >= SCORE_FRACTIONS[i] * (best score in the block) - tolerance.
# Weaker pairs are scored again in the next round, with the features of the merged clusters.
SCORE_FRACTIONS = (0.5, 0.5, 0.4, 0.3, 0, 0, 0, 0, 0, 0, 0, 0)
SCORE_TOLERANCE = 0.5
# A form that occurs twice on a paper is a data error if it has fewer expected namesakes than this.
MAX_DUPLICATE_NAMESAKES = 0.05


@dataclass(frozen=True)
class Clustering:
    # By mention: its cluster, as the index of one member; its form; whether it has a persistent ID.
    labels: np.ndarray
    form_ids: np.ndarray
    has_id: np.ndarray
    # Scored pairs of labels `a` and `b`: the merged ones, and each cluster's best unmerged one.
    matches: pd.DataFrame
    non_matches: pd.DataFrame


class ConstrainedUnionFind:
    """Disjoint sets of mentions, each identified by a label: the index of one of its members.

    Two sets cannot merge if they share a paper, have different IDs in one scheme, or contain
    incompatible forms.
    """

    def __init__(
        self, labels: np.ndarray, paper_keys: np.ndarray, scheme_masks: np.ndarray, names: NameModel
    ) -> None:
        """Initialize from the label, paper and bit mask of ID schemes of each mention."""
        self.paper_keys = paper_keys
        # Indexed by label.
        self.scheme_masks = np.zeros(len(labels), np.int64)
        np.bitwise_or.at(self.scheme_masks, labels, scheme_masks)
        self._initial_labels = labels
        self._order = np.argsort(labels, kind="stable")
        self._starts = np.searchsorted(labels[self._order], np.arange(len(labels) + 1))
        self._form_ids = names.form_ids
        self._parents = np.arange(len(labels))
        self._papers_and_forms: dict[int, tuple[set[int], set[int]]] = {}
        self._are_incompatible = cache(
            lambda a, b: are_forms_incompatible(names.forms[a], names.forms[b])
        )

    def get_labels(self) -> np.ndarray:
        while not np.array_equal(grandparents := self._parents[self._parents], self._parents):
            self._parents = grandparents
        return self._parents[self._initial_labels]

    def find_label(self, mention_id: int) -> int:
        label = self._initial_labels[mention_id]
        while (parent := self._parents[label]) != label:
            self._parents[label] = self._parents[parent]
            label = parent
        return int(label)

    def merge_sets(self, target: int, source: int) -> bool:
        """Merge `source` into `target` if the constraints allow it, and return whether they do."""
        if target == source or self.scheme_masks[target] & self.scheme_masks[source]:
            return False
        target_papers, target_forms = self._get_papers_and_forms(target)
        source_papers, source_forms = self._get_papers_and_forms(source)
        if not target_papers.isdisjoint(source_papers) or self.has_name_conflict(target, source):
            return False
        smaller, larger = sorted((target_papers, source_papers), key=len)
        larger |= smaller
        self._papers_and_forms[target] = larger, target_forms | source_forms
        del self._papers_and_forms[source]
        self._parents[source] = target
        self.scheme_masks[target] |= self.scheme_masks[source]
        return True

    def has_name_conflict(self, label: int, other_label: int) -> bool:
        """Return whether a form unique to one set is incompatible with one unique to the other."""
        a, b = self._get_papers_and_forms(label)[1], self._get_papers_and_forms(other_label)[1]
        return any(starmap(self._are_incompatible, product(a - b, b - a)))

    def _get_papers_and_forms(self, label: int) -> tuple[set[int], set[int]]:
        if label not in self._papers_and_forms:
            members = self._order[self._starts[label] : self._starts[label + 1]]
            papers, forms = self.paper_keys[members].tolist(), self._form_ids[members].tolist()
            self._papers_and_forms[label] = set(papers), set(forms)
        return self._papers_and_forms[label]


class MentionClusterer:
    """The features of `mentions` and `papers`, which can be clustered at several thresholds."""

    def __init__(self, mentions: pa.Table, papers: pa.Table) -> None:
        parts = mentions.select(["family", "given", "suffix", "undivided"]).to_pandas()
        forms, form_ids = factorize_forms(parts)
        paper_rows = find_indices(mentions["paper_id"], papers["paper_id"]).astype(np.int64)
        self.names = NameModel.from_forms(
            forms, form_ids, parts["undivided"].to_numpy(), find_variant_pairs(forms)
        )
        self.features = MentionFeatures.from_tables(mentions, papers, paper_rows, form_ids)
        self.comparators = build_comparators(self.features, self.names)
        self.id_linkage = link_by_persistent_id(mentions)

    def cluster_mentions(self, threshold: float = 0) -> Clustering:
        """Cluster the mentions into people.

        Parameters
        ----------
        threshold : float
            The log-odds above which two clusters are merged.

        Returns
        -------
        Clustering
            The labels and the decisive pairs, whose `score` is the log-odds minus `threshold`.
        """
        coauthor_links = link_by_coauthor(self.features, self.names)
        turnover = estimate_coauthor_turnover(coauthor_links, self.features, self.names)
        clusters = self._initialize_clusters(
            np.hstack([coauthor_links, link_by_rare_name(self.names)])
        )
        labels = clusters.get_labels()
        # Indexed by label: the clusters that may still merge.
        is_active = np.ones(len(labels), bool)
        matches, non_matches, rejected = [], [], np.zeros((2, 0), np.int64)
        for fraction in SCORE_FRACTIONS:
            pairs = self._compare_clusters(labels, is_active, clusters, labels[rejected])
            pairs["score"] = compute_match_scores(pairs, turnover) - threshold
            positives = sort_by_score(pairs[pairs["score"] > 0])
            block_ids = self.names.block_ids[positives["form_a"]]
            best_scores = positives["score"].groupby(block_ids).transform("max")
            selected = positives[positives["score"] >= fraction * best_scores - SCORE_TOLERANCE]
            merged, newly_rejected = _merge_pairs(clusters, selected)
            matches.append(merged)
            rejected = np.hstack([rejected, newly_rejected])
            labels = clusters.get_labels()
            is_active[:] = False
            is_active[labels[positives[["a", "b"]]]] = True
            is_final = ~(is_active[labels[pairs["a"]]] | is_active[labels[pairs["b"]]])
            non_matches.append(_select_best_pairs(pairs[is_final], clusters))
            if positives.empty:
                break
        has_id = self.id_linkage.scheme_masks > 0
        return Clustering(
            labels, self.names.form_ids, has_id, pd.concat(matches), pd.concat(non_matches)
        )

    def _initialize_clusters(self, links: np.ndarray) -> ConstrainedUnionFind:
        """Return the clusters that the persistent IDs and the 2 x n deterministic `links` give."""
        id_labels, scheme_masks = self.id_linkage.labels, self.id_linkage.scheme_masks
        paper_keys = _make_paper_keys(self.features.paper_rows, self.names)
        # A component without a conflict is a cluster. The others are merged link by link.
        components = find_component_roots(len(id_labels), *id_labels[links])[id_labels]
        rows = pd.DataFrame({"component": components, "paper": paper_keys, "id_label": id_labels})
        is_conflict = rows.duplicated(["component", "paper"]).to_numpy(copy=True)
        id_clusters = rows[scheme_masks > 0].drop_duplicates("id_label")
        is_conflict[id_clusters.index[id_clusters.duplicated("component")]] = True
        in_conflict = np.isin(components, components[is_conflict])
        labels = np.where(in_conflict, id_labels, components)
        clusters = ConstrainedUnionFind(labels, paper_keys, scheme_masks, self.names)
        for source, target in links[:, in_conflict[links[0]]].T.tolist():
            clusters.merge_sets(clusters.find_label(target), clusters.find_label(source))
        return clusters

    def _compare_clusters(
        self,
        labels: np.ndarray,
        is_active: np.ndarray,
        clusters: ConstrainedUnionFind,
        rejected: np.ndarray,
    ) -> pd.DataFrame:
        """Return the comparison vectors of the feasible candidate pairs with an active cluster."""
        partition = Partition.from_labels(self._select_mentions(labels, is_active), labels)
        pairs = find_candidate_pairs(partition, self.features, self.names)
        pairs = pairs[is_active[partition.labels[pairs[["a", "b"]]]].any(axis=1)]
        pairs = pairs[_mark_feasible_pairs(pairs, partition, clusters, rejected)]
        a, b = pairs["a"].to_numpy(), pairs["b"].to_numpy()
        years = pd.Series(self.features.years[partition.mention_ids]).groupby(partition.cluster_ids)
        first, last = years.min().to_numpy(), years.max().to_numpy()
        rows, paired_ids = pd.factorize(np.concatenate([a, b]), sort=True)
        membership = partition.membership[paired_ids]
        return pairs.assign(
            a=partition.labels[a],
            b=partition.labels[b],
            size_a=partition.sizes[a],
            size_b=partition.sizes[b],
            year_gap=np.nan_to_num(np.maximum(first[a] - last[b], first[b] - last[a]).clip(0)),
            **{
                name: comparator.compute_similarities(membership, *np.split(rows, 2))
                for name, comparator in self.comparators.items()
            },
        )

    def _select_mentions(self, labels: np.ndarray, is_active: np.ndarray) -> np.ndarray:
        """Return the mentions of the clusters that have a form compatible with an active one."""
        form_ids, variants = self.names.form_ids, self.names.variants
        form_labels = np.zeros(variants.shape[0], np.int64)
        form_labels[form_ids] = labels
        # A form is ambiguous if it has a variant or occurs in several clusters.
        is_ambiguous = count_row_entries(variants) > 1
        is_ambiguous[form_ids[labels != form_labels[form_ids]]] = True
        active_counts = np.bincount(form_ids[is_active[labels]], minlength=len(is_ambiguous))
        is_selected = np.zeros(len(labels), bool)
        is_selected[labels[((variants @ active_counts > 0) & is_ambiguous)[form_ids]]] = True
        return np.flatnonzero(is_selected[labels])


def sort_by_score(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.sort_values("score", ascending=False, kind="stable")


def _make_paper_keys(paper_rows: np.ndarray, names: NameModel) -> np.ndarray:
    """Return `paper_rows`, with a unique negative key for each erroneously repeated mention."""
    mention_ids = np.arange(len(paper_rows))
    first_mentions = find_first_occurrences(paper_rows * len(names.forms) + names.form_ids)
    is_uncommon = (names.expected_namesakes < MAX_DUPLICATE_NAMESAKES)[names.form_ids]
    return np.where((first_mentions != mention_ids) & is_uncommon, -1 - mention_ids, paper_rows)


def _mark_feasible_pairs(
    pairs: pd.DataFrame, partition: Partition, clusters: ConstrainedUnionFind, rejected: np.ndarray
) -> np.ndarray:
    """Return a mask of the pairs that share no paper and no ID scheme, and are not `rejected`."""
    a, b = pairs["a"].to_numpy(), pairs["b"].to_numpy()
    codes = pd.factorize(clusters.paper_keys[partition.mention_ids])[0]
    papers = build_count_matrix(partition.cluster_ids, codes, (len(partition.sizes), len(codes)))
    labels, size = partition.labels[np.stack([a, b])], len(clusters.paper_keys)
    is_rejected = np.isin(
        labels.min(0) * size + labels.max(0), rejected.min(0) * size + rejected.max(0)
    )
    has_id_conflict = clusters.scheme_masks[labels[0]] & clusters.scheme_masks[labels[1]] > 0
    return ~is_rejected & ~has_id_conflict & (compute_row_products(papers, a, b) == 0)


def _merge_pairs(
    clusters: ConstrainedUnionFind, pairs: pd.DataFrame
) -> tuple[pd.DataFrame, np.ndarray]:
    """Merge each `b` into its `a`, in order. Return the merged rows and 2 x n rejected labels.

    A cluster that has grown, or whose best match was absorbed, is deferred to the next round.
    """
    absorbed: set[int] = set()
    deferred: set[int] = set()
    merged_rows, rejected_rows = [], []
    for row, (a, b) in enumerate(zip(pairs["a"].tolist(), pairs["b"].tolist(), strict=True)):
        if b in absorbed or b in deferred:
            continue
        if a in absorbed:
            deferred.add(b)
        elif clusters.merge_sets(a, b):
            absorbed.add(b)
            deferred.add(a)
            merged_rows.append(row)
        else:
            rejected_rows.append(row)
    return pairs.iloc[merged_rows], pairs[["a", "b"]].to_numpy()[rejected_rows].T


def _select_best_pairs(pairs: pd.DataFrame, clusters: ConstrainedUnionFind) -> pd.DataFrame:
    """Return each cluster's highest-scoring pair, unless its forms are incompatible."""
    pairs = sort_by_score(pairs)
    pairs = pairs[~pairs["a"].duplicated() | ~pairs["b"].duplicated()]
    conflicts = map(
        clusters.has_name_conflict, pairs["a"].tolist(), pairs["b"].tolist(), strict=True
    )
    return pairs[~np.fromiter(conflicts, bool)]
