"""A large corpus with the name, team and word distributions of a real one.

Each copy of the real corpus is a neighbouring field. Its people have other names, its less common
words are swapped among words about as common, and some of its authors come from the next field.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from collegia.names.parsing import parse_name

SHARED_WORD_COUNT = 300  # the most common, which every field uses alike
MAX_RARE_WORD_COUNT = 3  # uses at most; a field has rare words of its own
CROSS_COPY_SHARE = 0.03  # share of authorships


def generate_enlarged_corpus(source: Path, copies: int, destination: Path) -> None:
    papers = pd.read_parquet(source).fillna({"title": "", "abstract": "", "authors": ""})
    random = np.random.default_rng(0)
    bylines = pc.split_pattern(pa.array(papers["authors"].tolist()), ";")
    names = pc.utf8_trim_whitespace(bylines.flatten()).dictionary_encode()
    names_by_copy = np.array(
        _generate_names(names.dictionary.to_pylist(), copies, random), dtype=object
    )
    texts = pc.utf8_split_whitespace(pa.array([*papers["title"], *papers["abstract"]]))
    words = texts.flatten().dictionary_encode()

    fields = []
    for copy in range(copies):
        source_copies = (copy + (random.random(len(names)) < CROSS_COPY_SHARE)) % copies
        authors = pa.array(names_by_copy[source_copies, names.indices.to_numpy()])
        new_texts = _join_lists(texts, _permute_words(words, random).take(words.indices), " ")
        columns = {
            "id": [f"{copy}/{paper}" for paper in papers["id"]],
            "year": papers["year"],
            "authors": _join_lists(bylines, authors, "; "),
            "title": new_texts[: len(papers)],
            "abstract": new_texts[len(papers) :],
            "venue": [f"{venue} {copy}" for venue in papers["venue"]],
        }
        fields.append(pa.table(columns))
    pq.write_table(pa.concat_tables(fields), destination)


def _join_lists(shape: pa.ListArray, parts: pa.Array, separator: str) -> pa.Array:
    return pc.binary_join(pa.ListArray.from_arrays(shape.offsets, parts), separator)


def _generate_names(names: list[str], copies: int, random: np.random.Generator) -> list[list[str]]:
    """Return each copy's names. Common family names recur, with their own kind of given name."""
    people = [parse_name(name) for name in names]
    family = pd.Series([person.family if person else "" for person in people])
    given = pd.Series([person.given if person else "" for person in people])
    rare = family.map(family.value_counts()).to_numpy() <= 10
    names_by_copy = []
    for _ in range(copies):
        new_given = given.groupby(family.mask(rare, "")).transform(random.permutation)
        new_family = family.to_numpy(object, copy=True)
        new_family[rare] = _swap_word_endings(family[rare].tolist(), random)
        name_parts = zip(names, new_family, new_given, strict=True)
        names_by_copy.append([name and f"{last}, {first}" for name, last, first in name_parts])
    return names_by_copy


def _permute_words(words: pa.DictionaryArray, random: np.random.Generator) -> pa.Array:
    counts = np.bincount(words.indices.to_numpy())
    spellings = words.dictionary.to_numpy(zero_copy_only=False)
    spellings[counts <= MAX_RARE_WORD_COUNT] = _swap_word_endings(
        spellings[counts <= MAX_RARE_WORD_COUNT].tolist(), random
    )
    swapped = np.argsort(-counts, kind="stable")[SHARED_WORD_COUNT:]
    noisy_ranks = (SHARED_WORD_COUNT + np.arange(len(swapped))) * random.uniform(1, 2, len(swapped))
    spellings[swapped] = spellings[swapped[np.argsort(noisy_ranks)]]
    return pa.array(spellings)


def _swap_word_endings(words: list[str], random: np.random.Generator) -> list[str]:
    """Give each distinct word the second half of another."""
    distinct = sorted(set(words))
    others = [distinct[index] for index in random.permutation(len(distinct))]
    new = {
        word: word[: (len(word) + 1) // 2] + other[(len(other) + 1) // 2 :]
        for word, other in zip(distinct, others, strict=True)
    }
    return [new[word] for word in words]
