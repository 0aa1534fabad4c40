"""Approximate nearest-neighbour search in subquadratic time, on an impact-ordered index.

Most of the cost of a sparse product is due to frequent terms, whose weights are small. So each row
accumulates only its largest products of two weights, up to a budget. The candidates with the best
partial scores are then rescored in full: similarities are exact, and a neighbour is missed only if
its similarity consists of many small products.

Weights are quantized to logarithmic levels, so a product's level is the sum of its factors' levels.
"""

import numpy as np
from scipy.sparse import csr_array

from collegia._utils.blocks import map_row_blocks
from collegia._utils.jit import cached_njit
from collegia._utils.sparse import NO_INDEX, count_row_entries

LEVEL_COUNT = 24
LEVELS_PER_HALVING = 2.5
BUDGET_PER_ROW, BUDGET_PER_TERM, UNLIMITED_BUDGET = 5_000, 30, 2**40
# Beyond the reference size, the number of extra candidates grows with the size's square root.
EXTRA_CANDIDATES, REFERENCE_SIZE = 20, 100_000
# Profiles with more terms have uniformly small weights, which are boosted for the quantization.
PIVOT_TERM_COUNT, BOOST_EXPONENT = 100, 0.5
PARTIAL_SCORE_SCALE = 10**6
ROWS_PER_TASK, PAIRS_PER_TASK = 2_000, 200_000

type SparseArrays = tuple[np.ndarray, np.ndarray, np.ndarray]


def find_candidates(
    profiles: csr_array,
    incidence: csr_array,
    rows: np.ndarray,
    is_unlimited: np.ndarray,
    neighbour_count: int,
    threads: int = 1,
) -> np.ndarray:
    """Return a rows x 2 x candidates array of non-co-authors and co-authors, padded with -1.

    The `rows` that `is_unlimited` marks have no budget, so their partial scores are exact.
    """
    size, term_count = profiles.shape
    budgets = BUDGET_PER_ROW + BUDGET_PER_TERM * count_row_entries(profiles)[rows].astype(np.int64)
    budgets[is_unlimited] = UNLIMITED_BUDGET
    count = 2 * neighbour_count + int(EXTRA_CANDIDATES * max(1, size / REFERENCE_SIZE) ** 0.5)
    levels = _compute_levels(profiles)
    # One posting list for each (term, level) pair.
    postings = csr_array(
        (profiles.data, profiles.indices * np.int32(LEVEL_COUNT) + levels, profiles.indptr),
        shape=(size, term_count * LEVEL_COUNT),
    ).tocsc()
    matrices = tuple(map(_get_arrays, (profiles, postings, incidence, incidence.tocsc())))

    def search_block(block: np.ndarray) -> np.ndarray:
        return _search_rows(rows[block], matrices, levels, budgets[block], count)

    indices = np.arange(len(rows))
    blocks = map_row_blocks("Finding neighbours", search_block, indices, ROWS_PER_TASK, threads)
    return np.concatenate(list(blocks))


def compute_pair_products(
    matrix: csr_array, sources: np.ndarray, targets: np.ndarray, threads: int = 1
) -> np.ndarray:
    """Return the dot products of rows `sources[i]` and `targets[i]`, in single precision.

    This is the compiled counterpart of `compute_row_products`, for millions of pairs. They are
    grouped by their longer row, which is scattered into a dense vector once per group.

    >>> matrix = csr_array(np.array([[1, 2, 0], [0, 3, 4], [0, 0, 5]], np.float32))
    >>> compute_pair_products(matrix, np.array([2, 0, 0]), np.array([1, 1, 2])).tolist()
    [20.0, 6.0, 0.0]
    """
    lengths = count_row_entries(matrix)
    is_swapped = lengths[sources] < lengths[targets]
    long_rows = np.where(is_swapped, targets, sources)
    short_rows = np.where(is_swapped, sources, targets)
    # An in-place stable argsort, which needs less memory than `sort_indices_stably`.
    order = long_rows.astype(np.int64) << 32
    order |= np.arange(len(order), dtype=np.uint32)
    order.sort()
    order = order.astype(np.uint32)
    arrays, products = _get_arrays(matrix), np.zeros(len(order), np.float32)

    def score_block(pairs: np.ndarray) -> None:
        products[pairs] = _score_pairs(arrays, matrix.shape[1], long_rows[pairs], short_rows[pairs])

    list(map_row_blocks("Comparing neighbours", score_block, order, PAIRS_PER_TASK, threads))
    return products


def _get_arrays(matrix: csr_array) -> SparseArrays:
    """Return `indptr`, `indices` and `data`. Unsigned indices avoid numba's wraparound check."""
    indptr, indices = (np.asarray(array, np.int32) for array in (matrix.indptr, matrix.indices))
    return indptr, indices.view(np.uint32), matrix.data


def _compute_levels(profiles: csr_array) -> np.ndarray:
    """Return the level of each entry, with 0 for the largest weights."""
    lengths = count_row_entries(profiles)
    boosts = (lengths / PIVOT_TERM_COUNT).clip(1).astype(np.float32) ** BOOST_EXPONENT
    weights = np.repeat(boosts, lengths)
    weights *= profiles.data
    np.log2(weights.clip(1e-9, out=weights), out=weights)
    weights *= -LEVELS_PER_HALVING
    return weights.clip(0, LEVEL_COUNT - 1, out=weights).astype(np.uint8)


@cached_njit(nogil=True)
def _search_rows(
    rows: np.ndarray,
    matrices: tuple[SparseArrays, ...],
    levels: np.ndarray,
    budgets: np.ndarray,
    count: int,
) -> np.ndarray:
    (indptr, terms, weights), postings = matrices[:2]
    (row_indptr, row_papers, _), (paper_indptr, paper_rows, _) = matrices[2:]
    size = len(indptr) - 1
    scores, touched = np.zeros(size, np.float32), np.zeros(size + 1, np.uint32)
    candidates = np.full((len(rows), 2, count), NO_INDEX, np.int32)
    coauthor_marks = np.zeros(size, np.int32)
    for i, row in enumerate(rows):
        for paper in row_papers[row_indptr[row] : row_indptr[row + 1]]:
            for coauthor in paper_rows[paper_indptr[paper] : paper_indptr[paper + 1]]:
                coauthor_marks[coauthor] = row + 1

        span = slice(indptr[row], indptr[row + 1])
        touched_count = _accumulate_scores(
            terms[span], weights[span], levels[span], postings, budgets[i], scores, touched
        )
        heaps = np.zeros((2, count), np.int64)
        for target in touched[:touched_count]:
            kind = int(coauthor_marks[target] == row + 1)
            score, scores[target] = int(scores[target] * PARTIAL_SCORE_SCALE) + 1, 0
            if score >= heaps[kind, 0] >> 32 and target != row:
                _update_heap(heaps[kind], score << 32 | (row - target) % size)
        for kind in range(2):
            for slot in range(count):
                if heaps[kind, slot]:
                    candidates[i, kind, slot] = (row - (heaps[kind, slot] & 0xFFFFFFFF)) % size
    return candidates


@cached_njit(nogil=True)
def _accumulate_scores(
    terms: np.ndarray,
    weights: np.ndarray,
    levels: np.ndarray,
    postings: SparseArrays,
    budget: int,
    scores: np.ndarray,
    touched: np.ndarray,
) -> int:
    """Add a row's largest products to `scores`, list the `touched` rows, and return their count."""
    indptr, posting_rows, posting_weights = postings
    level_costs = np.zeros(2 * LEVEL_COUNT, np.int64)
    for entry in range(len(terms)):
        base = terms[entry] * LEVEL_COUNT
        for level in range(LEVEL_COUNT):
            level_costs[levels[entry] + level] += indptr[base + level + 1] - indptr[base + level]
    depth = cost = 0
    while depth < 2 * LEVEL_COUNT and cost < budget:
        cost += level_costs[depth]
        depth += 1

    count = 0
    for entry in range(len(terms)):
        base, weight = terms[entry] * LEVEL_COUNT, weights[entry]
        start, stop = indptr[base], indptr[base + min(max(depth - levels[entry], 0), LEVEL_COUNT)]
        # The budget also caps a single level, which may hold any number of identical profiles.
        for posting in range(np.uint64(start), np.uint64(min(stop, start + budget))):
            row = posting_rows[posting]
            touched[np.uint64(count)] = row
            count += scores[row] == 0
            scores[row] += weight * posting_weights[posting]
    return count


@cached_njit(nogil=True)
def _update_heap(heap: np.ndarray, key: int) -> None:
    """Replace the root of the min-heap by `key`, if `key` is larger, and sift it down."""
    if key <= heap[0]:
        return
    parent = 0
    while 2 * parent + 1 < len(heap):
        child = 2 * parent + 1
        if child + 1 < len(heap) and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= key:
            break
        heap[parent] = heap[child]
        parent = child
    heap[parent] = key


@cached_njit(nogil=True)
def _score_pairs(
    matrix: SparseArrays, column_count: int, long_rows: np.ndarray, short_rows: np.ndarray
) -> np.ndarray:
    indptr, columns, values = matrix
    dense_row, products = np.zeros(column_count, np.float32), np.zeros(len(long_rows), np.float32)
    start = stop = 0
    for pair, row in enumerate(long_rows):
        if pair == 0 or row != long_rows[pair - 1]:
            for entry in range(start, stop):
                dense_row[columns[entry]] = 0
            start, stop = indptr[row], indptr[row + 1]
            for entry in range(start, stop):
                dense_row[columns[entry]] = values[entry]
        short_row, total = short_rows[pair], np.float32(0)
        for posting in range(np.uint64(indptr[short_row]), np.uint64(indptr[short_row + 1])):
            total += dense_row[columns[posting]] * values[posting]
        products[pair] = total
    return products
