"""Whether one researcher's scores order texts as their self-rated expertise does.

`COLLEGIA_RATINGS` names a copy of github.com/niharshah/goldstandard-reviewer-paper-match, the
ratings that researchers gave Stelmakh et al. (arXiv:2303.16750). Synthetic ratings of the same
size, derived from ACL's co-authorships, are always measured.
"""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.affinity_baselines import fit_tfidf
from benchmarks.affinity_split import TEST_YEAR, build_acl_corpus, format_mean
from benchmarks.harness import print_table
from collegia.affinity.index import build_index
from collegia.affinity.ranking import average_top_cosines, score_expertise
from collegia.tables.corpus import AUTHORSHIPS, PAPERS
from collegia.tables.store import ResultStore
from collegia.text.stop_words import load_stop_words

DATASET_COUNT, AUTHOR_COUNT, PROFILE_PAPER_COUNT = 10, 58, 20
# (rating, paper count) for an author's papers, their co-authors' papers, and random papers.
SYNTHETIC_RATINGS = (5.0, 2), (3.5, 3), (2.0, 3)
PAPER_COLUMNS = ["paper_id", "year", "title", "abstract"]


@dataclass(frozen=True)
class Dataset:
    """Both have `author_id` and the columns of `PAPER_COLUMNS`; `rated` has a `rating` too."""

    profiles: pd.DataFrame
    rated: pd.DataFrame


def read_published_datasets(directory: Path) -> Iterator[Dataset]:
    """Yield the published draws of each participant's 20 latest papers."""
    wide = pd.read_csv(directory / "data/evaluations.csv", sep="\t", dtype={"ParticipantID": str})
    ratings = pd.wide_to_long(wide, ["Paper", "Expertise"], "ParticipantID", "item").reset_index()
    names = {"ParticipantID": "author_id", "Paper": "paper_id", "Expertise": "rating"}
    ratings = ratings.rename(columns=names).dropna().astype({"paper_id": str})
    for draw in sorted(directory.glob("evaluation_datasets/d_20_*")):
        profiles = pd.DataFrame(
            {**paper["content"], "paper_id": paper["id"], "author_id": file.stem.lstrip("~")}
            for file in sorted(draw.glob("archives/*.jsonl"))
            for paper in map(json.loads, file.read_bytes().splitlines())
        )
        submissions = json.loads((draw / "submissions.json").read_bytes()).values()
        texts = pd.DataFrame({**paper["content"], "paper_id": paper["id"]} for paper in submissions)
        rated = ratings[ratings["author_id"].isin(profiles["author_id"])]
        yield Dataset(profiles, rated.merge(texts[PAPER_COLUMNS]))


def generate_synthetic_datasets(year: int) -> Iterator[Dataset]:
    """Authors rate the papers of `year + 1` by the rule of `SYNTHETIC_RATINGS`."""
    store = ResultStore(build_acl_corpus())
    papers = store.read_frame(PAPERS, PAPER_COLUMNS)
    authorships = store.read_frame(AUTHORSHIPS, ["paper_id", "author_id"])
    rows = authorships.drop_duplicates().merge(papers[papers["abstract"].str.len() > 200])
    train, test = rows[rows["year"] <= year], rows[rows["year"] == year + 1]
    is_eligible = train["author_id"].value_counts().ge(6) & test["author_id"].value_counts().ge(2)
    rng = np.random.default_rng(1)
    for _ in range(DATASET_COUNT):
        authors = rng.choice(sorted(is_eligible.index[is_eligible]), AUTHOR_COUNT, replace=False)
        rated = []
        for author in authors:
            is_joint = train["paper_id"].isin(train.loc[train["author_id"] == author, "paper_id"])
            authored = test[test["author_id"] == author]
            others = test[~test["paper_id"].isin(authored["paper_id"])]
            by_coauthors = others[others["author_id"].isin(train.loc[is_joint, "author_id"])]
            pools = authored, by_coauthors, others
            for pool, (rating, count) in zip(pools, SYNTHETIC_RATINGS, strict=True):
                shuffled = pool.drop_duplicates("paper_id").sample(frac=1, random_state=rng)
                rated.append(shuffled.head(count).assign(author_id=author, rating=rating))
        profiles = train[train["author_id"].isin(authors)].sort_values(["year", "paper_id"])
        yield Dataset(profiles.groupby("author_id").tail(PROFILE_PAPER_COUNT), pd.concat(rated))


def evaluate_methods(dataset: Dataset) -> dict[str, float]:
    papers = dataset.profiles[PAPER_COLUMNS].drop_duplicates("paper_id").assign(text="", doi="")
    papers = papers.assign(venue="", source="", keywords=[[]] * len(papers))
    authors = sorted(set(dataset.profiles["author_id"]))
    index = build_index(
        pa.Table.from_pandas(papers, PAPERS.schema),
        pa.table({"author_id": authors, "name": authors, "spellings": [[]] * len(authors)}),
        pa.table({key: dataset.profiles[key].tolist() for key in ("paper_id", "author_id")}),
        "T+K+A",
        load_stop_words(),
    )
    texts, queries = ((t.title + " ; " + t.abstract).tolist() for t in (papers, dataset.rated))
    incidence, columns = index.catalogue.incidence, np.arange(len(queries))
    scores, cosines = score_expertise(index, index.encode_queries(pa.chunked_array([queries])))
    methods = {
        "Concatenated tf-idf": fit_tfidf(texts, incidence, queries)[0](columns).T,
        "Mean of the three nearest papers": average_top_cosines(incidence, cosines),
        "collegia": scores,
    }
    rows = pd.Index(authors).get_indexer(dataset.rated["author_id"])
    ratings = dataset.rated["rating"].to_numpy(float)
    return {name: compute_loss(rows, ratings, methods[name][rows, columns]) for name in methods}


def compute_loss(authors: np.ndarray, ratings: np.ndarray, scores: np.ndarray) -> float:
    """Return the share of discordant pairs within authors, weighted by the rating difference."""
    weights = (ratings[:, None] - ratings).clip(0) * (authors[:, None] == authors)
    discordance = (scores[:, None] < scores) + (scores[:, None] == scores) / 2
    return float((weights * discordance).sum() / weights.sum())


def print_losses(title: str, datasets: Sequence[Dataset]) -> None:
    table = pd.DataFrame(map(evaluate_methods, datasets))
    rows = [[name, format_mean(values.to_numpy())] for name, values in table.items()]
    print_table(title, ["Method", f"Loss over {len(datasets)} draws (random: 0.5)"], rows)


def main() -> None:
    print_losses("Synthetic ratings from ACL", list(generate_synthetic_datasets(TEST_YEAR + 1)))
    if directory := os.environ.get("COLLEGIA_RATINGS"):
        print_losses("Researchers' own ratings", list(read_published_datasets(Path(directory))))
    else:
        print("\nResearchers' own ratings were not measured: COLLEGIA_RATINGS is not set.")
