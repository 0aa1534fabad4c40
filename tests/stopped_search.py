"""A corpus on which the clique search reaches its step limit."""

import numpy as np
import pandas as pd

from tests.runs import run_collegia
from tests.teams import generate_planted_teams

PART_COUNT = 12


def run_with_stopped_search(directory):
    """Run on four groups that never change, one that ends in 2001 and one that starts in 2003.

    2002 adds a complete multipartite graph, which has 3 ** `PART_COUNT` maximal cliques. 2004 adds
    the same and one paper by all its authors, so only replicates without that paper stop.
    """
    groups = generate_planted_teams(papers=20)[0]
    choices = np.random.default_rng(0).integers(3, size=(120, PART_COUNT))
    multipartite = [[f"m{part}-{index}" for part, index in enumerate(row)] for row in choices]
    all_authors = sorted({author for team in multipartite for author in team})
    early, late = ([[f"{prefix}{index}" for index in range(4)]] * 6 for prefix in "el")
    teams_by_year = {
        2001: [*groups, *early],
        2002: [*groups, *multipartite],
        2003: [*groups, *late],
        2004: [*groups, *late, *multipartite, all_authors],
    }
    rows = [(year, ";".join(team)) for year, teams in teams_by_year.items() for team in teams]
    table = pd.DataFrame(rows, columns=["year", "author_ids"]).rename_axis("id")
    directory.mkdir()
    table.assign(authors=table["author_ids"]).to_csv(directory / "papers.csv")
    options = ["--periods=2001,2002,2003,2004", "--set=cliques.effort=1", "--set=cliques.k=[3]"]
    run_collegia("run", directory / "papers.csv", *options, "-d", directory)
