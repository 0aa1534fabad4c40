"""Features of mentions, and the similarity of two clusters under each feature.

Co-authors and venues are compared by lift: the overlap of two clusters relative to its expectation
under independence. Title and affiliation words are compared by the cosine of their tf-idf vectors.
"""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from collegia._utils.arrays import expand_ranges
from collegia._utils.sparse import (
    build_count_matrix,
    compute_row_products,
    count_column_entries,
    count_row_entries,
    divide_rows,
    get_entry_rows,
    make_binary,
)
from collegia.disambiguation.name_model import NameModel

# Co-authors per paper are limited, so that the cost is not quadratic in the number of authors.
MAX_COAUTHORS = 24
# The number of most frequent co-authors through which a co-author links to second-order ones.
SECOND_ORDER_COAUTHORS = 4
# Truncation stemming, which conflates plurals and most abbreviations.
STEM_LENGTH = 6
# The number of characters of the abstract that substitute for a missing title.
ABSTRACT_PREFIX_LENGTH = 200
# Document frequencies in a small corpus do not identify these words as common.
STOP_WORDS = """a an and as at by de der des di du for from in la of on the to using via with und
    academy center centre college department dept division faculty inst institute lab laboratory
    national research school sci science state univ university"""
# Smoothing of the inverse frequencies, which a small corpus underestimates.
AUTHOR_PSEUDOCOUNT = 300
PAPER_PSEUDOCOUNT = 10

type Texts = pa.Array | pa.ChunkedArray


@dataclass(frozen=True)
class MentionFeatures:
    """The attributes of the mentions and their papers, as sparse incidence matrices."""

    # Each mention's row in the papers table, and its year or NaN.
    paper_rows: np.ndarray
    years: np.ndarray
    # Mentions x forms, and mentions x distinct affiliation strings.
    coauthors: sparse.csr_array
    affiliations: sparse.csr_array
    # Distinct affiliation strings x stems.
    affiliation_stems: sparse.csr_array
    # Papers x venues, and papers x stems of the title and keywords.
    venues: sparse.csr_array
    title_stems: sparse.csr_array

    @classmethod
    def from_tables(
        cls, mentions: pa.Table, papers: pa.Table, paper_rows: np.ndarray, form_ids: np.ndarray
    ) -> MentionFeatures:
        lists = mentions["affiliations"].combine_chunks()
        affiliations, affiliation_texts = _encode_values(
            lists.flatten(), lists.value_parent_indices(), len(paper_rows)
        )
        venues = _normalize_texts(papers["venue"])
        venues = pc.replace_substring_regex(venues, r"\d+(st|nd|rd|th)?|\s", "")
        return cls(
            paper_rows=paper_rows,
            years=papers["year"].to_numpy().astype(float)[paper_rows],
            coauthors=_build_coauthor_matrix(paper_rows, form_ids),
            affiliations=affiliations,
            affiliation_stems=_build_stem_matrix(affiliation_texts),
            venues=_encode_values(venues, np.arange(len(papers)), len(papers))[0],
            title_stems=_build_stem_matrix(_join_title_and_keywords(papers)),
        )


@dataclass(frozen=True)
class Comparator:
    """A similarity of clusters, in which a mention's features are its row of `items @ features`.

    A cluster's vector is sqrt(count) * weight for each feature, divided by its Euclidean norm if
    `is_cosine`, and otherwise by the sum of sqrt(count). The similarity is the dot product.
    """

    items: sparse.csr_array
    features: sparse.csr_array
    weights: np.ndarray
    is_cosine: bool
    # Mentions x features that are removed from the vector of the mention's cluster.
    excluded: sparse.csr_array | None = None

    def compute_similarities(
        self, membership: sparse.csr_array, a: np.ndarray, b: np.ndarray
    ) -> np.ndarray:
        """Compare rows `a` and `b` of `membership`. The result is NaN if either has no features."""
        counts = membership @ self.items @ self.features
        if self.excluded is not None:
            counts = counts - counts.multiply(make_binary(membership @ self.excluded))
        roots = np.sqrt(counts.data)
        counts.data = roots * self.weights[counts.indices]
        terms = counts.data**2 if self.is_cosine else roots
        totals = np.bincount(get_entry_rows(counts), terms, counts.shape[0])
        vectors = divide_rows(counts, np.sqrt(totals) if self.is_cosine else totals)
        has_features = count_row_entries(counts) > 0
        products = compute_row_products(vectors, a, b)
        return np.where(has_features[a] & has_features[b], products, np.nan)


def build_comparators(features: MentionFeatures, names: NameModel) -> dict[str, Comparator]:
    """Return a comparator for each similarity column that `scoring` reads."""
    mention_count, form_count = len(names.form_ids), len(names.forms)
    mention_ids, paper_count = np.arange(mention_count), features.title_stems.shape[0]
    form_mentions = build_count_matrix(names.form_ids, mention_ids, (form_count, mention_count))
    papers = build_count_matrix(mention_ids, features.paper_rows, (mention_count, paper_count))
    blocks = build_count_matrix(np.arange(form_count), names.block_ids, (form_count, form_count))
    coauthors, affiliations = features.coauthors, features.affiliations
    network = form_mentions @ coauthors
    degrees = count_column_entries(network)
    identity = sparse.eye_array(form_count, format="csr")
    neighbourhoods = identity + _select_top_coauthors(network, names.expected_namesakes < 1)
    second_order = _build_lift_comparator(coauthors, neighbourhoods, degrees @ neighbourhoods)
    paper_stems = make_binary(papers.T.tocsr() @ affiliations @ features.affiliation_stems)
    venue_counts = count_column_entries(form_mentions @ papers @ features.venues)
    return {
        "coauthors": _build_lift_comparator(coauthors, identity, degrees),
        "coauthor_initials": _build_lift_comparator(coauthors, blocks, degrees @ blocks),
        # A mention's own form is a second-order co-author of all its namesakes.
        "second_order_coauthors": replace(second_order, excluded=form_mentions.T.tocsr()),
        "affiliation": _build_cosine_comparator(affiliations, features.affiliation_stems),
        "paper_affiliations": _build_cosine_comparator(papers, paper_stems),
        "venue": _build_lift_comparator(papers, features.venues, venue_counts, PAPER_PSEUDOCOUNT),
        "title": _build_cosine_comparator(papers, features.title_stems),
    }


def _build_lift_comparator(
    items: sparse.csr_array,
    features: sparse.csr_array,
    feature_counts: np.ndarray,
    pseudocount: int = AUTHOR_PSEUDOCOUNT,
) -> Comparator:
    inverse_frequencies = (feature_counts.sum() + pseudocount) / np.maximum(feature_counts, 1)
    return Comparator(items, features, np.sqrt(inverse_frequencies), is_cosine=False)


def _build_cosine_comparator(items: sparse.csr_array, features: sparse.csr_array) -> Comparator:
    document_count = np.count_nonzero(count_row_entries(features)) + PAPER_PSEUDOCOUNT
    idf = np.log(document_count / np.maximum(count_column_entries(features), 1))
    return Comparator(items, features, idf, is_cosine=True)


def _select_top_coauthors(network: sparse.csr_array, row_mask: np.ndarray) -> sparse.csr_array:
    """Link each form in `row_mask` to its `SECOND_ORDER_COAUTHORS` most frequent co-authors."""
    edges = network.tocoo()
    order = np.lexsort((edges.col, -edges.data, edges.row))
    rows, columns = edges.row[order], edges.col[order]
    mask = (np.arange(len(rows)) - network.indptr[rows] < SECOND_ORDER_COAUTHORS) & row_mask[rows]
    return build_count_matrix(rows[mask], columns[mask], network.shape)


def _build_coauthor_matrix(paper_rows: np.ndarray, form_ids: np.ndarray) -> sparse.csr_array:
    form_count = form_ids.max() + 1
    paper_forms = build_count_matrix(paper_rows, form_ids, (paper_rows.max() + 1, form_count))
    lengths = np.minimum(count_row_entries(paper_forms), MAX_COAUTHORS)
    rows, entries = expand_ranges(paper_forms.indptr[paper_rows], lengths[paper_rows])
    columns = paper_forms.indices[entries]
    is_other = columns != form_ids[rows]
    return build_count_matrix(rows[is_other], columns[is_other], (len(form_ids), form_count))


def _join_title_and_keywords(papers: pa.Table) -> Texts:
    abstract_prefixes = pc.utf8_slice_codeunits(papers["abstract"], 0, ABSTRACT_PREFIX_LENGTH)
    titles = pc.if_else(pc.equal(papers["title"], ""), abstract_prefixes, papers["title"])
    return pc.binary_join_element_wise(titles, pc.binary_join(papers["keywords"], " "), " ")


def _normalize_texts(texts: Texts) -> pa.Array:
    texts = pc.replace_substring_regex(pc.utf8_lower(pc.utf8_normalize(texts, "NFKD")), r"\pM", "")
    texts = pc.replace_substring_regex(texts, r"[^\pL\pN ]+", " ")
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def _build_stem_matrix(texts: Texts) -> sparse.csr_array:
    words = pc.ascii_split_whitespace(_normalize_texts(texts))
    stems = pc.utf8_slice_codeunits(words.flatten(), 0, STEM_LENGTH)
    stop_stems = pa.array([word[:STEM_LENGTH] for word in STOP_WORDS.split()])
    stems = pc.if_else(pc.is_in(stems, stop_stems), "", stems)
    return _encode_values(stems, words.value_parent_indices(), len(texts))[0]


def _encode_values(
    values: pa.Array, rows: pa.Array | np.ndarray, row_count: int
) -> tuple[sparse.csr_array, pa.Array]:
    """Return the incidence matrix of `rows` x distinct non-empty `values`, and those values."""
    mask = pc.not_equal(values, "")
    encoded = values.filter(mask).dictionary_encode()
    rows, columns = np.asarray(rows)[np.asarray(mask)], encoded.indices.to_numpy()
    matrix = build_count_matrix(rows, columns, (row_count, len(encoded.dictionary)))
    return make_binary(matrix), encoded.dictionary
