"""Dictionary-encoded texts, so that each string operation runs once per distinct string."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collegia._utils.arrays import find_indices, get_segment_ids

BYTES_PER_BATCH = 2**24
TOKENS_PER_BATCH = 2**21


@dataclass(frozen=True)
class TokenStream:
    """The tokens of text `i` are `ids[offsets[i]:offsets[i + 1]]`, as indices into `symbols`."""

    symbols: list[str]
    ids: np.ndarray
    offsets: np.ndarray

    @classmethod
    def from_texts(cls, texts: pa.ChunkedArray) -> TokenStream:
        """Split each of `texts` at ASCII whitespace."""
        byte_offsets = np.append(0, np.cumsum(pc.binary_length(texts).to_numpy()))
        chunks, lengths = [], [np.zeros(1, np.int64)]
        for start, stop in _iter_batch_bounds(byte_offsets, BYTES_PER_BATCH):
            token_lists = pc.ascii_split_whitespace(texts[start:stop].combine_chunks())
            chunks.append(token_lists.flatten().dictionary_encode())
            lengths.append(token_lists.value_lengths().to_numpy())
        if not chunks:
            return cls([], np.zeros(0, np.int32), lengths[0])
        tokens = pa.chunked_array(chunks).combine_chunks()
        offsets = np.cumsum(np.concatenate(lengths))
        return cls(tokens.dictionary.to_pylist(), tokens.indices.to_numpy(), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def replace_symbols(self, replacements: Sequence[str] | pa.Array) -> TokenStream:
        """Replace symbol `i` by the zero or more space-separated symbols in `replacements[i]`."""
        symbol_lists = pc.ascii_split_whitespace(pa.array(replacements, pa.string()))
        symbols = symbol_lists.flatten()
        is_nonempty = pc.not_equal(symbols, "").to_numpy(zero_copy_only=False)
        encoded = symbols.filter(is_nonempty).dictionary_encode()
        list_offsets = np.append(0, np.cumsum(is_nonempty))[symbol_lists.offsets.to_numpy()]
        id_lists = pa.ListArray.from_arrays(list_offsets, encoded.indices).take(self.ids)
        offsets = id_lists.offsets.to_numpy()[self.offsets].astype(np.int64)
        return TokenStream(encoded.dictionary.to_pylist(), id_lists.values.to_numpy(), offsets)

    def map_to_vocabulary(self, vocabulary: Sequence[str]) -> TokenStream:
        """Encode the tokens as indices into `vocabulary`, and drop those absent from it."""
        ids = find_indices(self.symbols, vocabulary)[self.ids]
        return TokenStream(list(vocabulary), ids, self.offsets).drop_tokens(np.flatnonzero(ids < 0))

    def drop_tokens(self, positions: np.ndarray) -> TokenStream:
        """Drop the tokens at `positions`, which must be sorted."""
        offsets = self.offsets - np.searchsorted(positions, self.offsets)
        return TokenStream(self.symbols, np.delete(self.ids, positions), offsets)

    def find_pairs(self, is_first: np.ndarray, is_second: np.ndarray) -> np.ndarray:
        """Return the positions where two masks over `symbols` match consecutively in one text."""
        positions = np.flatnonzero(is_first.take(self.ids[:-1]))
        positions = positions[is_second[self.ids[positions + 1]]]
        return positions[~np.isin(positions + 1, self.offsets)]

    def merge_pairs(
        self, positions: np.ndarray, merge: Callable[[str, str], str | None]
    ) -> TokenStream:
        """Replace the token at each position and the next by `merge` of them, unless it is None.

        `positions` must be sorted. Of two overlapping pairs, the first is merged.
        """
        if not len(positions):
            return self
        symbols = self.symbols
        pairs = self.ids[positions].astype(np.int64) * len(symbols) + self.ids[positions + 1]
        pairs, pair_indices = np.unique(pairs, return_inverse=True)
        left_ids, right_ids = np.divmod(pairs, len(symbols))
        merged = (merge(symbols[a], symbols[b]) for a, b in zip(left_ids, right_ids, strict=True))
        symbol_ids = {symbol: index for index, symbol in enumerate(symbols)}
        pair_ids = [-1 if s is None else symbol_ids.setdefault(s, len(symbol_ids)) for s in merged]
        new_ids = np.array(pair_ids)[pair_indices]
        positions, new_ids = positions[new_ids >= 0], new_ids[new_ids >= 0]
        is_disjoint = np.diff(positions, prepend=-2) > 1
        positions, ids = positions[is_disjoint], self.ids.copy()
        ids[positions] = new_ids[is_disjoint]
        return TokenStream(list(symbol_ids), ids, self.offsets).drop_tokens(positions + 1)

    def slice_texts(self, start: int, stop: int) -> TokenStream:
        offsets = self.offsets[start : stop + 1]
        return TokenStream(self.symbols, self.ids[offsets[0] : offsets[-1]], offsets - offsets[0])

    def iter_batches(self) -> Iterator[tuple[int, TokenStream]]:
        """Yield batches of whole texts, each with the index of its first text, to bound memory."""
        for start, stop in _iter_batch_bounds(self.offsets, TOKENS_PER_BATCH):
            yield start, self.slice_texts(start, stop)

    def get_text_indices(self) -> np.ndarray:
        """Return the index of each token's text."""
        return get_segment_ids(np.diff(self.offsets))

    def count_occurrences(self) -> np.ndarray:
        """Return the number of tokens of each symbol."""
        counts = np.zeros(len(self.symbols), np.int64)
        for _, batch in self.iter_batches():
            counts += np.bincount(batch.ids, minlength=len(counts))
        return counts

    def compute_document_frequencies(self) -> np.ndarray:
        """Return the number of texts that contain each symbol."""
        frequencies = np.zeros(len(self.symbols), np.int64)
        for _, batch in self.iter_batches():
            pairs = np.sort(batch.get_text_indices().astype(np.int64) << 32 | batch.ids)
            distinct_pairs = pairs[np.diff(pairs, prepend=-1) != 0]
            frequencies += np.bincount(distinct_pairs & 0xFFFFFFFF, minlength=len(frequencies))
        return frequencies

    def to_lists(self) -> list[list[str]]:
        return [[self.symbols[i] for i in self.ids[a:b]] for a, b in pairwise(self.offsets)]


def _iter_batch_bounds(offsets: np.ndarray, batch_size: int) -> Iterator[tuple[int, int]]:
    boundaries = np.searchsorted(offsets, np.arange(batch_size, offsets[-1], batch_size))
    return pairwise(sorted({0, *boundaries.tolist(), len(offsets) - 1}))
