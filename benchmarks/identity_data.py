"""Corpora with ground-truth author identities, and the metric for each."""

import re
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from collegia.corpus.papers import merge_records
from collegia.disambiguation.authors import PAPER_COLUMNS
from collegia.io.format import ReadOptions
from collegia.io.reader import store_inputs
from collegia.tables.corpus import MENTIONS, PAPERS
from collegia.tables.records import FILES, RECORDS
from collegia.tables.store import ResultStore


def compute_mean_pairwise_f1(rows: pd.DataFrame) -> float:
    """Return the F1 over the pairs of mentions of each name, averaged over the names."""

    def count_pairs(*columns: str) -> pd.Series:
        sizes = rows.groupby(["name", *columns]).size()
        return (sizes * (sizes - 1) / 2).groupby("name").sum()

    f1 = 2 * count_pairs("person", "predicted") / (count_pairs("person") + count_pairs("predicted"))
    return float(f1.fillna(1).mean())


def compute_main_cluster_share(rows: pd.DataFrame) -> float:
    return float(
        rows.groupby(["person", "predicted"]).size().groupby("person").max().sum() / len(rows)
    )


def compute_b_cubed_f1(rows: pd.DataFrame) -> float:
    def get_group_sizes(*columns: str) -> pd.Series:
        return rows.groupby(list(columns))["name"].transform("size")

    precision = (get_group_sizes("person", "predicted") / get_group_sizes("predicted")).mean()
    recall = (get_group_sizes("person", "predicted") / get_group_sizes("person")).mean()
    return float(2 * precision * recall / (precision + recall))


@dataclass(frozen=True)
class LabelledCorpus:
    mentions: pa.Table
    papers: pa.Table
    # By mention: its `person` where known, and the `name` that it is grouped under.
    truth: pd.DataFrame
    metric: Callable[[pd.DataFrame], float]

    def compute_score(self, predicted: np.ndarray | pd.Series, half: int | None = None) -> float:
        """Score the `predicted` cluster of each mention, for all names or for `half` 0 or 1."""
        rows = self.truth.assign(predicted=predicted).dropna(subset="person")
        if half is not None:
            rows = rows[[zlib.crc32(name.encode()) % 2 == half for name in rows["name"]]]
        return self.metric(rows)


def load_corpus(path: Path) -> tuple[pa.Table, pa.Table]:
    """Return the mentions and papers of an input, as `identify_authors` reads them."""
    with tempfile.TemporaryDirectory() as directory:
        records, files = (
            ResultStore(Path(directory)).get_path(RECORDS),
            ResultStore(Path(directory)).get_path(FILES),
        )
        store_inputs([str(path)], ReadOptions(), records, files)
        corpus = merge_records(RECORDS.read_arrow(records), FILES.read_arrow(files))
    mentions = corpus.mentions.sort_by([(name, "ascending") for name in MENTIONS.order])
    return mentions, corpus.papers.select(PAPER_COLUMNS).sort_by(PAPERS.order[0])


def load_namesakes(data_directory: Path) -> LabelledCorpus:
    mentions, papers = load_corpus(data_directory / "namesakes/papers.csv")
    labels = pd.read_csv(
        data_directory / "namesakes/truth.csv", dtype={"paper_id": str, "person": str}
    )
    truth = mentions.select(["paper_id", "position"]).to_pandas().merge(labels, how="left")
    return LabelledCorpus(mentions, papers, truth, compute_mean_pairwise_f1)


def load_acl_variants(data_directory: Path) -> LabelledCorpus:
    mentions, papers = load_corpus(data_directory / "acl/papers.parquet")
    labels = pd.read_csv(data_directory / "acl/name_variants.csv", keep_default_na=False)
    person_by_name = labels.drop_duplicates("name", keep=False).set_index("name")["person"]
    person = mentions["verbatim"].to_pandas().map(person_by_name)
    truth = pd.DataFrame({"person": person, "name": person})
    return LabelledCorpus(mentions, papers, truth, compute_main_cluster_share)


def load_with_hidden_ids(exports: Path, prefix: str, *, initials: bool = False) -> LabelledCorpus:
    """Use the IDs with `prefix` as labels, and remove all IDs. `initials` abbreviates names."""
    mentions, papers = load_corpus(exports)
    lists = mentions["ids"].to_pylist()
    person = [next((id_ for id_ in ids if id_.startswith(prefix)), None) for ids in lists]
    truth = pd.DataFrame({"person": person, "name": mentions["family"].to_pandas().str.lower()})
    replacements: dict[str, list[object]] = {"ids": [[]] * len(mentions)}
    if initials:
        names = mentions["given"].to_pylist()
        replacements["given"] = [
            "".join(f"{word[0]}." for word in re.findall(r"\w+", n)) for n in names
        ]
    for name, values in replacements.items():
        column = pa.array(values, MENTIONS.columns[name])
        mentions = mentions.drop_columns(name).append_column(name, column)
    return LabelledCorpus(mentions, papers, truth, compute_b_cubed_f1)
