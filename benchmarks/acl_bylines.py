"""ACL's bylines with undisambiguated names, to time graph code without a pipeline run."""

import pandas as pd

from benchmarks.harness import get_data_directory
from collegia.graphs.periods import mask_period


def load_acl_bylines(period: str = "all") -> pd.DataFrame:
    papers = pd.read_parquet(
        get_data_directory() / "acl" / "papers.parquet", columns=["id", "year", "authors"]
    )
    papers = papers[mask_period(papers["year"].to_numpy(float), period)]
    names = papers.set_index("id")["authors"].str.split(";").explode().str.strip().dropna()
    rows = names[names != ""].rename_axis("paper_id").reset_index(name="author_id")
    return rows.astype(str).drop_duplicates()


def group_authors_by_paper(bylines: pd.DataFrame) -> list[list[str]]:
    teams: dict[str, list[str]] = {}
    for paper, author in bylines[["paper_id", "author_id"]].to_numpy().tolist():
        teams.setdefault(paper, []).append(author)
    return list(teams.values())
