"""The stage's rules, run on a corpus that has no text."""

import shutil

import pandas as pd
import pytest

from collegia._utils.storage import read_json
from collegia.tables.communities import COMMUNITIES, COMMUNITY_NAMES, REPLICATES, STABILITY
from collegia.tables.store import ResultStore
from tests.runs import run_collegia
from tests.teams import generate_random_teams

METHODS = {"infomap", "k3", "k4", "k5"}


@pytest.fixture(scope="module")
def run(build_once):
    """2001 has every paper that adds edges, and 2003 has none."""

    def run_stage(directory):
        teams = generate_random_teams(0, 80, 150)
        long_byline = [f"x{number}" for number in range(151)]
        years = {2001: teams, 2002: [long_byline]}
        rows = [(year, ";".join(team)) for year, year_teams in years.items() for team in year_teams]
        table = pd.DataFrame(rows, columns=["year", "author_ids"]).rename_axis("id")
        directory.mkdir()
        table.assign(authors=table["author_ids"]).to_csv(directory / "papers.csv")
        options = ["--periods", "2001,2003", "--only", "communities", "-d", directory]
        (directory / "summary.txt").write_text(
            run_collegia("run", directory / "papers.csv", *options).stdout
        )

    return build_once("communities-stage", run_stage)


def read_table(table, run, period):
    return ResultStore(run / "results").read_frame(table, period=period)


def test_periods_with_the_same_bylines_have_the_same_communities(run):
    first, second = (read_table(COMMUNITIES, run, period) for period in ("2001", "all"))
    assert set(first["method"]) == METHODS
    pd.testing.assert_frame_equal(first, second)


def test_every_community_has_a_name_a_stability_and_a_salient_author(run):
    key = ["method", "community"]
    rows = read_table(COMMUNITIES, run, "all").groupby(key, as_index=False)["salient"].any()
    names, stability = (read_table(table, run, "all") for table in (COMMUNITY_NAMES, STABILITY))
    assert rows["salient"].all()
    assert rows[key].equals(names[key])
    assert rows[key].equals(stability[key])
    assert not names.duplicated(["method", "name"]).any()
    assert stability["stability"].between(0, 1).all()


def test_an_empty_period_and_a_capped_paper_are_reported(run):
    summary = " ".join((run / "summary.txt").read_text().split())
    assert "Period 2003 has no papers" in summary
    assert "more than 150 authors" in summary
    for table in (COMMUNITIES, COMMUNITY_NAMES, STABILITY, REPLICATES):
        assert read_table(table, run, "2003").empty


def test_a_cdlib_detector_is_treated_like_the_others(run, tmp_path):
    shutil.copytree(run, tmp_path, dirs_exist_ok=True)
    options = ["--only", "communities", "--period", "all", "-d", tmp_path]
    run_collegia("run", "--set", "communities.cdlib=[louvain]", *options)
    for table in (COMMUNITIES, COMMUNITY_NAMES, STABILITY, REPLICATES):
        assert set(read_table(table, tmp_path, "all")["method"]) == METHODS | {"louvain"}
    statistics = read_json(tmp_path / "results/periods/all/communities.json")
    assert statistics["methods"][-1]["method"] == "louvain"
    assert statistics["methods"][-1]["coverage"] == 1
    assert len(statistics["agreement"]) == 10
