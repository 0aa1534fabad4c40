"""Author disambiguation: accuracy against two baselines, the threshold trade-off, and speed."""

import random
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks import identity_data
from benchmarks.harness import (
    get_data_directory,
    get_scratch_directory,
    measure_function,
    print_table,
    unpack_archive,
)
from benchmarks.identity_data import LabelledCorpus, load_corpus
from collegia.disambiguation.authors import disambiguate_authors
from collegia.disambiguation.clustering import MentionClusterer
from collegia.names.normalization import normalize_words

THRESHOLDS = (-2, -1, 0, 1, 2)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def main() -> None:
    data, formats = get_data_directory(), unpack_archive("formats/formats.tar.xz")
    scopus, wos = formats / "scopus-csv", formats / "wos-tab/ScientoPy"
    acl = identity_data.load_acl_variants(data)
    corpora = {
        "Namesakes": identity_data.load_namesakes(data),
        "ACL variants": acl,
        "Scopus": identity_data.load_with_hidden_ids(scopus, "scopus:"),
        "Scopus, initials only": identity_data.load_with_hidden_ids(
            scopus, "scopus:", initials=True
        ),
        "Web of Science": identity_data.load_with_hidden_ids(wos, "orcid:"),
    }
    predicted = {name: _cluster_at_thresholds(corpus) for name, corpus in corpora.items()}
    print_table(
        "Accuracy",
        [
            "Data",
            "LabelledCorpus mentions",
            "Exact name",
            "Surname and initial",
            "collegia",
            "Halves",
        ],
        (_measure_accuracy(name, corpus, predicted[name][0]) for name, corpus in corpora.items()),
    )
    print_table(
        "The trade-off",
        ["Threshold (log-odds)", *corpora, "Authors in ACL"],
        (
            [
                threshold,
                *(
                    f"{corpus.compute_score(predicted[name][threshold]):.3f}"
                    for name, corpus in corpora.items()
                ),
                len(pd.unique(predicted["ACL variants"][threshold])),
            ]
            for threshold in THRESHOLDS
        ),
    )
    print_table(
        "Speed",
        ["Corpus", "Mentions", "Authors", "CPU seconds", "µs per mention", "Peak MiB"],
        (_measure_speed(*case) for case in _generate_speed_cases(acl)),
    )


def _cluster_at_thresholds(corpus: LabelledCorpus) -> dict[int, np.ndarray]:
    clusterer = MentionClusterer(corpus.mentions, corpus.papers)
    return {threshold: clusterer.cluster_mentions(threshold).labels for threshold in THRESHOLDS}


def _measure_accuracy(name: str, corpus: LabelledCorpus, predicted: np.ndarray) -> list[object]:
    family, given = (corpus.mentions[part].to_pandas() for part in ("family", "given"))
    surname, first = (
        part.map(lambda text: "".join(normalize_words(text))) for part in (family, given)
    )
    predictions = family + ", " + given, surname + ", " + first.str[:1], predicted
    return [
        name,
        int(corpus.truth["person"].count()),
        *(f"{corpus.compute_score(labels):.3f}" for labels in predictions),
        ", ".join(f"{corpus.compute_score(predicted, half):.3f}" for half in (0, 1)),
    ]


def _generate_speed_cases(acl: LabelledCorpus) -> Iterator[tuple[str, pa.Table, pa.Table]]:
    for name, step in ("A quarter of ACL", 4), ("Half of ACL", 2), ("ACL", 1):
        papers = acl.papers[::step]
        mask = pc.is_in(acl.mentions["paper_id"], papers["paper_id"].combine_chunks())
        yield name, acl.mentions.filter(mask), papers
    rng = random.Random(0)

    def generate_word() -> str:
        return "".join(rng.choices(SYLLABLES, k=3)).title()

    names = [f"{generate_word()}, {generate_word()}" for _ in range(100_000)]
    synthetic_corpora = {
        "One common name on 5,000 papers": [
            ["Wang, Wei", *rng.sample(names[:5000], 2)] for _ in range(5000)
        ],
        "100,000 authors with one title each": [[person] for person in names],
        "500 papers by 100 of 300 authors": [rng.sample(names[:300], 100) for _ in range(500)],
    }
    for name, author_lists in synthetic_corpora.items():
        rows = {
            "year": [2000 + index % 20 for index in range(len(author_lists))],
            "title": [" ".join(generate_word() for _ in range(6)) for _ in author_lists],
            "authors": ["; ".join(author_list) for author_list in author_lists],
        }
        path = get_scratch_directory() / "identity.csv"
        pd.DataFrame(rows).to_csv(path, index=False)
        yield name, *load_corpus(path)


def _measure_speed(name: str, mentions: pa.Table, papers: pa.Table) -> list[object]:
    run = measure_function(_count_authors, mentions, papers)
    microseconds = 1e6 * run.cpu_seconds / len(mentions)
    return [name, len(mentions), run.result, run.cpu_seconds, microseconds, run.peak_mib]


def _count_authors(mentions: pa.Table, papers: pa.Table) -> int:
    return len(disambiguate_authors(mentions, papers).authors)


if __name__ == "__main__":
    main()
