"""Key phrase extraction without a part-of-speech tagger.

A run is a maximal sequence of terms without punctuation, stop words or fillers ("novel",
"improving"). The candidates are the runs of titles, and the keywords as written. A candidate is
accepted if enough of its occurrences are complete runs: "named entity recognition" is accepted, and
"neural machine" is not. Variants in number and hyphenation merge into the most frequent spelling.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from collegia.text.lexing import PUNCTUATION, extract_words, split_terms
from collegia.text.plurals import to_singular
from collegia.text.sections import get_summaries, join_keywords
from collegia.text.stream import TokenStream

DATA_DIRECTORY = Path(__file__).with_name("phrases_files")
# The sections of a paper. The title and the keywords are its headings.
TITLE, KEYWORDS, ABSTRACT = range(3)

MAX_TERMS = 4
MAX_CHARACTERS = 60
MIN_COMPLETE_SHARE = 0.15
MIN_HEADING_SHARE = 0.03
# In a corpus with fewer papers, one paper suffices to accept a phrase.
SMALL_CORPUS_SIZE = 50
HEADING_WEIGHT = 3
FRAGMENT_OR_EDITION = re.compile(r"-$|(19|20)\d\d$")
# `5g`, `3d`, `l2` and `c#` can name a subject; `1b` and other two-character words cannot.
SHORT_NAME = re.compile("[2-6][dg]|[a-z][0-9#]")
MODIFIER_SUFFIXES = ("-based", "-driven", "-aware")
HASH_BASE = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class _TermFeatures:
    """Arrays with one entry per symbol of a `TokenStream`."""

    hashes: np.ndarray  # of the singular form
    is_punctuation: np.ndarray
    is_content: np.ndarray
    is_specific: np.ndarray
    can_end_phrase: np.ndarray


def extract_phrases(papers: pa.Table, stop_words: Collection[str]) -> pd.DataFrame:
    """Find the key phrases of a corpus, and the papers that contain each.

    Parameters
    ----------
    papers
        A table with `paper_id`, `title`, `keywords`, `abstract` and `text`.
    stop_words
        Lower-case words that end a run.

    Returns
    -------
    pandas.DataFrame
        `paper_id`, `phrase` and `weight`: `HEADING_WEIGHT` for a multiword phrase in a title or
        keyword, and otherwise 1.
    """
    sections = papers["title"], join_keywords(papers), get_summaries(papers)
    chunks = [chunk for section in sections for chunk in section.chunks]
    terms = split_terms(pa.chunked_array(chunks, pa.string()))
    features = _compute_term_features(terms.symbols, stop_words)
    candidates = _find_candidates(terms, features, len(papers))
    if candidates.empty:
        return pd.DataFrame(columns=["paper_id", "phrase", "weight"])
    matches = pd.concat(_iter_matches(terms, features, candidates.index, len(papers)))
    matches["phrase"] = candidates["phrase"].cat.codes.to_numpy()[matches["candidate"]]
    matches = matches[_mark_accepted_phrases(matches, len(papers))[matches["phrase"]]]
    phrases = candidates["phrase"].cat.categories
    is_multiword = np.asarray(phrases.str.contains("[ -]"))[matches["phrase"]]
    matches["weight"] = np.where(matches["in_heading"] & is_multiword, HEADING_WEIGHT, 1)
    rows = matches.groupby(["paper", "phrase"], as_index=False)["weight"].max()
    paper_ids = papers["paper_id"].take(rows["paper"].to_numpy()).to_pandas()
    return rows.assign(paper_id=paper_ids, phrase=phrases[rows["phrase"]]).drop(columns="paper")


def _compute_term_features(symbols: list[str], stop_words: Collection[str]) -> _TermFeatures:
    fillers = set((DATA_DIRECTORY / "fillers.txt").read_text(encoding="utf-8").split())
    vague_words = set((DATA_DIRECTORY / "vague.txt").read_text(encoding="utf-8").split())
    keys = [to_singular(symbol) for symbol in symbols]
    is_content = [
        key not in fillers
        and not FRAGMENT_OR_EDITION.search(symbol)
        and bool(extract_words(symbol, stop_words))
        for symbol, key in zip(symbols, keys, strict=True)
    ]
    is_specific = [
        (len(key) > 2 and key not in vague_words) or not key.isascii() or SHORT_NAME.fullmatch(key)
        for key in keys
    ]
    return _TermFeatures(
        hashes=pd.util.hash_array(np.array(keys, object), categorize=False),
        is_punctuation=np.array([symbol == PUNCTUATION for symbol in symbols], bool),
        is_content=np.array(is_content, bool),
        is_specific=np.array(is_specific, bool),
        can_end_phrase=np.array([not term.endswith(MODIFIER_SUFFIXES) for term in symbols], bool),
    )


def _mark_run_bounds(terms: TokenStream, symbol_mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return masks of the first and the last tokens of the runs of symbols in `symbol_mask`."""
    in_run = symbol_mask[terms.ids]
    continues_run = np.zeros(len(in_run) + 1, bool)
    continues_run[1:-1] = in_run[:-1] & in_run[1:]
    continues_run[terms.offsets] = False
    return in_run & ~continues_run[:-1], in_run & ~continues_run[1:]


def _find_candidates(terms: TokenStream, features: _TermFeatures, paper_count: int) -> pd.DataFrame:
    """Return the `phrase` that each candidate is a variant of, indexed by the hash of its terms."""
    titles = terms.slice_texts(0, paper_count)
    keywords = terms.slice_texts(paper_count, 2 * paper_count)
    title_runs = _iter_runs(titles, features.is_content, features)
    keyword_runs = _iter_runs(keywords, ~features.is_punctuation, features)
    variants = pd.concat([*title_runs, *keyword_runs]).value_counts().reset_index()
    variants = variants[variants["spelling"].str.len() <= MAX_CHARACTERS]
    variants = variants.sort_values(["count", "spelling"], ascending=[False, True])
    keys = ["".join(map(to_singular, s.replace("-", " ").split())) for s in variants["spelling"]]
    variants["phrase"] = variants.groupby(np.array(keys, object))["spelling"].transform("first")
    return variants.drop_duplicates("hash").set_index("hash").astype({"phrase": "category"})


def _iter_runs(
    terms: TokenStream, symbol_mask: np.ndarray, features: _TermFeatures
) -> Iterator[pd.DataFrame]:
    """Yield the `hash` and `spelling` of the runs that have a specific term, by run length."""
    starts, ends = map(np.flatnonzero, _mark_run_bounds(terms, symbol_mask))
    symbols = pa.array(terms.symbols, pa.string())
    is_specific = features.is_specific & features.is_content
    for length in range(1, MAX_TERMS + 1):
        ids = terms.ids[starts[ends - starts + 1 == length, None] + np.arange(length)]
        ids = ids[is_specific[ids].any(axis=1) & features.can_end_phrase[ids[:, -1]]]
        hashes = np.zeros(len(ids), np.uint64)
        for column in ids.T:
            hashes = hashes * HASH_BASE + features.hashes[column]
        spellings = pc.binary_join_element_wise(*map(symbols.take, ids.T), " ").to_pandas()
        yield pd.DataFrame({"hash": hashes, "spelling": spellings})


def _iter_matches(
    terms: TokenStream, features: _TermFeatures, candidate_hashes: pd.Index, paper_count: int
) -> Iterator[pd.DataFrame]:
    """Yield the occurrences of the candidates, found by a rolling hash of each n-gram."""
    for first_text, batch in terms.iter_batches():
        text_indices = batch.get_text_indices() + first_text
        is_run_start, is_run_end = _mark_run_bounds(batch, features.is_content)
        term_hashes, is_content = features.hashes[batch.ids], features.is_content[batch.ids]
        starts = np.flatnonzero(is_content)
        hashes = np.zeros(len(starts), np.uint64)
        for offset in range(MAX_TERMS):
            starts = starts[starts + offset < len(term_hashes)]
            ends = starts + offset
            hashes = hashes[: len(starts)] * HASH_BASE + term_hashes[ends]
            sections, papers = np.divmod(text_indices[starts], paper_count)
            is_complete, in_heading = is_run_start[starts] & is_run_end[ends], sections != ABSTRACT
            is_eligible = is_content[ends] & (text_indices[starts] == text_indices[ends])
            # A single word counts only where it is a complete run in a heading.
            rows = np.flatnonzero(is_eligible if offset else is_eligible & is_complete & in_heading)
            candidates = candidate_hashes.get_indexer(hashes[rows]).astype(np.int32)
            rows, candidates = rows[candidates >= 0], candidates[candidates >= 0]
            flags = {"is_complete": is_complete[rows], "in_heading": in_heading[rows]}
            yield pd.DataFrame({"paper": papers[rows], "candidate": candidates, **flags})


def _mark_accepted_phrases(matches: pd.DataFrame, paper_count: int) -> np.ndarray:
    """Return whether enough of each phrase's matches are complete runs, and in headings."""
    counts = np.bincount(matches["phrase"])
    complete = matches.loc[matches["is_complete"], ["phrase", "paper"]]
    paper_counts = np.bincount(complete.drop_duplicates()["phrase"], minlength=len(counts))
    return (
        (paper_counts >= (1 if paper_count < SMALL_CORPUS_SIZE else 2))
        & (np.bincount(complete["phrase"], minlength=len(counts)) >= MIN_COMPLETE_SHARE * counts)
        & (np.bincount(matches["phrase"], matches["in_heading"]) >= MIN_HEADING_SHARE * counts)
    )
