"""The collapsed Gibbs step of the author-topic model (Rosen-Zvi et al., 2004).

With a token of word w removed from the counts, its author a and topic k are drawn jointly:

    P(a, k) ∝ phi[w, k] · theta[a, k] = (n_wk + β) / (n_k + Vβ) · (n_ak + α) / (n_a + Kα)

The author is either the token's current author, a, or one co-author, b, proposed uniformly. The
proposal is symmetric, so the stationary distribution is the model's posterior, and the cost does
not depend on the number of authors.

Indices are cast to uint64, so that numba omits its check for negative indices.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import float32, int32, intp, njit, uint64
from numpy.lib.stride_tricks import as_strided

from collegia._utils.jit import cached_njit
from collegia.topics.simd import LANES, broadcast, less_equal, load, load_columns, prefetch, store

# The columns of `authorships`: the author's row of n_ak, and the range of the document's authors.
AUTHOR_ROW, FIRST_AUTHORSHIP, AUTHOR_COUNT = range(3)

# `proposals` and `uniforms` are ring buffers with one column per token, and these rows. They do
# not depend on the counts, so they are filled in chunks, `_LOOKAHEAD` tokens early.
_WORD, _AUTHOR, _PROPOSED_AUTHOR, _AUTHORSHIP, _PROPOSED_AUTHORSHIP = range(5)
_TOPIC_DRAW, _AUTHOR_DRAW = range(2)
_CHUNK_SIZE = 128
_RING_SIZE = 2 * _CHUNK_SIZE
_LOOKAHEAD = 16
_COUNTS_PER_CACHE_LINE = 16

_inline = njit(inline="always")


@cache
def compile_sampler(width: int, batch_size: int, should_prefetch: bool) -> Callable[..., None]:
    """Return a function that resamples tokens in place, specialized so that its loops unroll.

    Parameters
    ----------
    width
        The number of topics, rounded up to a multiple of `LANES`.
    batch_size
        The number of tokens that are resampled together, to hide latency: `LANES`, `2 * LANES`,
        or 1 for an exact chain. Tokens after the last full batch are unchanged.
    should_prefetch
        Whether to prefetch the rows of counts.
    """
    buffer_size = max(batch_size, LANES)

    def resample_tokens(
        tokens: Any, authorships: Any, tables: Any, topic_count: int, priors: Any, counter: Any
    ) -> None:
        words, token_authorships, token_topics = tokens
        authorships = _set_width(authorships, 3)
        if not len(words):
            return
        counts = _set_width(tables[0], width), _set_width(tables[1], width), tables[2], tables[3]
        n_wk, n_ak, n_a, n_k = counts
        alpha, beta = priors
        k_alpha, v_beta = float32(topic_count) * alpha, float32(len(n_wk)) * beta

        proposals = np.zeros((5, _RING_SIZE), np.uint32)
        uniforms = np.zeros((2, _RING_SIZE + LANES), np.float32)
        is_topic, phi_scale = np.zeros((1, width), np.float32), np.empty((1, width), np.float32)
        cumulative = np.zeros((buffer_size, width), np.float32)
        targets = np.empty((2, buffer_size), np.float32)
        b_scale, accepted = np.empty(buffer_size, np.float32), np.empty(buffer_size, np.uint32)
        topics = np.empty(buffer_size, np.uint64)
        for k in range(topic_count):
            is_topic[0, k] = 1
        _propose_authors(proposals, uniforms, 0, tokens, authorships, counter)

        for start in range(0, len(words) - batch_size + 1, batch_size):
            ahead = start + _LOOKAHEAD
            slot, slot_ahead = start & (_RING_SIZE - batch_size), ahead & (_RING_SIZE - batch_size)
            if ahead % _CHUNK_SIZE == 0:
                _propose_authors(proposals, uniforms, ahead, tokens, authorships, counter)

            # 1. Remove the tokens from the counts.
            for i in range(batch_size):
                w, a, _ = _get_proposal(proposals, slot + i)
                _update_counts(counts, w, a, token_topics[uint64(start + i)], -1)

            # 2. Compute the denominators. Both thetas are multiplied by that of a, n_a + Kα.
            for i in range(batch_size):
                _, a, b = _get_proposal(proposals, slot + i)
                b_scale[i] = (float32(n_a[a]) + k_alpha) / (float32(n_a[b]) + k_alpha)
            for k in range(0, width, LANES):
                store(phi_scale, 0, k, load(is_topic, 0, k) / (load(n_k, 0, k) + broadcast(v_beta)))

            # 3. Draw the topic: P(k) ∝ phi[w, k] · (theta[a, k] + theta[b, k]).
            for i in range(batch_size):
                w, a, b = _get_proposal(proposals, slot + i)
                alphas, total = broadcast(alpha + alpha * b_scale[i]), broadcast(float32(0))
                scale = broadcast(b_scale[i])
                if should_prefetch:
                    _prefetch_counts(_get_proposal(proposals, slot_ahead + i), n_wk, n_ak, n_a)
                for k in range(0, width, LANES):
                    phi = (load(n_wk, w, k) + broadcast(beta)) * load(phi_scale, 0, k)
                    theta = load(n_ak, a, k) + alphas + load(n_ak, b, k) * scale
                    total = total + phi * theta
                    store(cumulative, i, k, total)
            for i in range(0, batch_size, LANES):
                _select_lanes(targets, cumulative, i, load(uniforms, _TOPIC_DRAW, slot + i))
            # LLVM compiles a loop over these two calls with branches, which are mispredicted.
            _search_lanes(topics, targets, cumulative, 0, min(batch_size, LANES))
            _search_lanes(topics, targets, cumulative, LANES, batch_size)

            # 4. Draw the author: P(b | k) = theta[b, k] / (theta[a, k] + theta[b, k]).
            for i in range(batch_size):
                _, a, b = _get_proposal(proposals, slot + i)
                topics[i] = min(topics[i], uint64(topic_count - 1))  # Rounding can select padding.
                theta_a = float32(n_ak[a, topics[i]]) + alpha
                theta_b = (float32(n_ak[b, topics[i]]) + alpha) * b_scale[i]
                uniform = uniforms[_AUTHOR_DRAW, uint64(slot + i)]
                accepted[i] = theta_a <= uniform * (theta_a + theta_b)

            # 5. Add the tokens to the counts. `accepted` selects the current or the proposed row.
            for i in range(batch_size):
                column, token = uint64(slot + i), uint64(start + i)
                authorship = proposals[uint64(_AUTHORSHIP) + accepted[i], column]
                token_authorships[token], token_topics[token] = authorship, topics[i]
                w, a = proposals[_WORD, column], proposals[uint64(_AUTHOR) + accepted[i], column]
                _update_counts(counts, w, a, topics[i], 1)

    # numba derives symbol names and cache file names from `__qualname__`.
    resample_tokens.__qualname__ = f"resample_{width}_{batch_size}_{should_prefetch}"
    return cached_njit(nogil=True, error_model="numpy")(resample_tokens)


@_inline
def _update_counts(counts: Any, w: Any, a: Any, k: Any, delta: int) -> None:
    n_wk, n_ak, n_a, n_k = counts
    n_wk[w, k] += n_wk.dtype.type(delta)
    n_ak[a, k] += n_ak.dtype.type(delta)
    n_a[a] += delta
    n_k[0, k] += delta


@_inline
def _propose_authors(
    proposals: Any, uniforms: Any, start: int, tokens: Any, authorships: Any, counter: Any
) -> None:
    """Fill the ring buffers for the chunk of tokens from `start`.

    Of a token's 64 random bits, 24 draw the topic, 20 draw the author and 20 propose a co-author.
    """
    first_slot, mask = uint64(start & _CHUNK_SIZE), uint64(2**20 - 1)
    for i in range(uint64(_CHUNK_SIZE)):
        slot, bits = first_slot + i, _generate_random_bits(counter + uint64(start) + i)
        topic_bits, author_bits = int32(bits >> uint64(40)), int32(bits >> uint64(20) & mask)
        uniforms[_TOPIC_DRAW, slot] = float32(topic_bits) * float32(2.0**-24)
        uniforms[_AUTHOR_DRAW, slot] = float32(author_bits) * float32(2.0**-20)
        proposals[_PROPOSED_AUTHORSHIP, slot] = bits & mask
    for i in range(uint64(max(0, min(_CHUNK_SIZE, len(tokens[0]) - start)))):
        slot, token = first_slot + i, uint64(start) + i
        current = tokens[1][token]
        author_count = uint64(authorships[current, AUTHOR_COUNT])
        offset = proposals[_PROPOSED_AUTHORSHIP, slot] * (author_count - uint64(1)) >> uint64(20)
        proposed = current + uint64(1) + offset
        stop = authorships[current, FIRST_AUTHORSHIP] + author_count
        proposed -= author_count * uint64(proposed >= stop)
        proposals[_WORD, slot] = tokens[0][token]
        proposals[_AUTHORSHIP, slot], proposals[_PROPOSED_AUTHORSHIP, slot] = current, proposed
        a, b = authorships[current, AUTHOR_ROW], authorships[proposed, AUTHOR_ROW]
        proposals[_AUTHOR, slot], proposals[_PROPOSED_AUTHOR, slot] = a, b


@_inline
def _get_proposal(proposals: Any, slot: int) -> Any:
    column = uint64(slot)
    return proposals[_WORD, column], proposals[_AUTHOR, column], proposals[_PROPOSED_AUTHOR, column]


@_inline
def _generate_random_bits(counter: Any) -> Any:
    """SplitMix64. The counter depends on the seed, sweep and token, and never on the thread."""
    bits = counter * uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return bits ^ (bits >> uint64(31))


@_inline
def _select_lanes(targets: Any, cumulative: Any, start: int, uniforms: Any) -> None:
    """Invert the CDF over lanes for `LANES` tokens. `targets` gets each lane and the remainder.

    `cumulative[i, k]` sums the weights of topics k, k - LANES, k - 2·LANES and so on, so the last
    `LANES` columns hold the lanes' totals.
    """
    weights = load_columns(cumulative, start, cumulative.shape[1] - LANES)
    total = prefix_sum = lane = broadcast(float32(0))
    for weight in weights:
        total = total + weight
    target = remainder = total * uniforms
    for weight in weights[:-1]:
        prefix_sum = prefix_sum + weight
        is_before = less_equal(prefix_sum, target)
        lane, remainder = lane + is_before, remainder - weight * is_before
    store(targets, 0, start, lane)
    store(targets, 1, start, remainder)


@_inline
def _search_lanes(topics: Any, targets: Any, cumulative: Any, start: int, stop: int) -> None:
    """Invert the CDF within each token's lane, by a branchless binary search."""
    for i in range(start, stop):
        topics[i] = intp(targets[0, i])
    length = cumulative.shape[1] // LANES
    while length > 1:
        step = uint64(length // 2 * LANES)
        for i in range(start, stop):
            is_before = cumulative[i, topics[i] + step - uint64(LANES)] <= targets[1, i]
            topics[i] += step * uint64(is_before)
        length -= length // 2


@_inline
def _prefetch_counts(proposal: Any, n_wk: Any, n_ak: Any, n_a: Any) -> None:
    w, a, b = proposal
    n_a_column = _set_width(n_a, 1)
    prefetch(n_a_column, a, 0)
    prefetch(n_a_column, b, 0)
    for k in range(0, n_wk.shape[1], _COUNTS_PER_CACHE_LINE):
        prefetch(n_wk, w, k)
        prefetch(n_ak, a, k)
        prefetch(n_ak, b, k)


@_inline
def _set_width(matrix: Any, width: int) -> Any:
    """Return a view of a matrix of 4-byte items, with `width` as a compile-time constant."""
    return as_strided(matrix, (len(matrix), width), (4 * width, 4))
