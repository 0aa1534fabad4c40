import io
import re
import shutil
import subprocess
import sys
from itertools import pairwise

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import collegia
from collegia._utils.storage import read_json, write_json
from collegia.cli.main import main
from collegia.errors import UserError
from collegia.tables.corpus import PAPERS
from collegia.tables.diachronic import EVENTS

PERIODS = ["2001-2005", "2006-2010", "2011-2015"]


@pytest.fixture(scope="module")
def results(demo_results):
    return collegia.open_results(demo_results)


@pytest.fixture(scope="module")
def members(results):
    """Infomap's memberships in every period, with their lineages."""
    frames = [results.get_table("communities", period).assign(period=period) for period in PERIODS]
    rows = pd.concat(frames).merge(results.get_table("lineage_communities"))
    return rows[rows["method"] == "infomap"]


@pytest.fixture(scope="module")
def split(results):
    events = results.get_table("events", PERIODS[0]).query("method == 'infomap'")
    return events[events["type"] == "split"].iloc[0]


@pytest.fixture(scope="module")
def moving_author(members, split):
    """An author who leaves with the smaller part of `split`."""
    before = members[(members["period"] == PERIODS[0]) & members["community"].isin(split.sources)]
    after = members[(members["period"] == PERIODS[1]) & members["community"].isin(split.targets)]
    after = after[after["author_id"].isin(before["author_id"])]
    return after[~after["lineage"].isin(before["lineage"])]["author_id"].iloc[0]


@pytest.fixture
def results_copy(demo_results, tmp_path):
    for name in "corpus", "periods", "diachronic":
        shutil.copytree(demo_results / name, tmp_path / "results" / name)
    shutil.copy(demo_results / "periods.json", tmp_path / "results")
    return tmp_path / "results"


@pytest.fixture
def run_history(capfd, monkeypatch):
    """Return a function that runs the command in this process, and returns its output."""
    for name in "exit_with_parent", "reduce_garbage_collection", "_configure_logging":
        monkeypatch.setattr(f"collegia.cli.main.{name}", lambda: None)

    def run_command(directory, *arguments, status=0):
        assert main(["history", "-d", str(directory), *arguments]) == status
        output = capfd.readouterr()
        return output.err if status else output.out

    return run_command


def test_the_history_has_every_step_of_the_authors_lineages(results, members, moving_author):
    history = results.get_history(moving_author)
    own = members[members["author_id"] == moving_author]
    assert list(history["lineage"].unique()) == list(own["lineage"][::-1].unique())
    assert history["lineage"].nunique() > 1
    steps = history[history["kind"] == "community"].set_index(["lineage", "period", "community"])
    expected = members[members["lineage"].isin(own["lineage"])].groupby(steps.index.names)
    assert steps["size"].to_dict() == expected.size().to_dict()
    assert set(steps[steps["member"]].index) == set(own.set_index(steps.index.names).index)
    names = results.get_table("authors").set_index("author_id")["name"]
    for key, rows in expected:
        salient_ids = rows[rows["salient"]].sort_values("ff", ascending=False, kind="stable")
        assert list(steps["salient_authors"][key]) == list(names[salient_ids["author_id"]])


def test_an_event_has_its_q_value_and_its_papers(results, split, moving_author, run_history):
    history = results.get_history(moving_author)
    row = history[history["type"] == "split"].iloc[0]
    assert (row["q_value"], row["significant"]) == (split.q_value, True)
    assert sorted(row["papers_before"]) == sorted(split.evidence["papers_before"]) != []
    assert row["part"] == row["targets"][list(split.targets).index(split.evidence["part"])]
    papers = results.get_table("papers").set_index("paper_id").loc[row["papers_before"]]
    assert list(row["titles_before"]) == list(papers["title"])
    assert list(row["years_before"]) == list(papers["year"]) == sorted(papers["year"])
    text = run_history(results.directory, moving_author, "--papers", "0")
    assert f"* SIGNIFICANT: split, {PERIODS[0]} to {PERIODS[1]} (q = {split.q_value:.3g})" in text
    assert split.evidence["summary"] in text
    assert all(f"{p.year}  {p.title} [{p.Index}]" in text for p in papers.itertuples())
    assert f"and {len(papers) - 3} more" in run_history(results.directory, moving_author)


def test_the_csv_has_the_rows_of_the_dataframe(results, moving_author, run_history):
    text = run_history(results.directory, moving_author, "--csv", "--method", "k3")
    table, expected = pd.read_csv(io.StringIO(text)), results.get_history(moving_author, "k3")
    assert list(table.columns) == list(expected.columns)
    columns = ["lineage", "kind", "period"]
    assert table[columns].to_numpy().tolist() == expected[columns].to_numpy().tolist() != []


def test_a_group_that_skips_a_period_is_dormant(results, members, run_history):
    periods = members.groupby("lineage")["period"].transform(lambda rows: " ".join(rows.unique()))
    dormant = members[periods == f"{PERIODS[0]} {PERIODS[2]}"].iloc[0]
    history = results.get_history(dormant["author_id"])
    rows = history[history["lineage"] == dormant["lineage"]]
    expected = ["community", "pause", "dormant", "resume", "community"]
    assert list(rows["type"].fillna(rows["kind"])) == expected
    assert f"{PERIODS[1]}  dormant" in run_history(results.directory, dormant["author_id"])


def test_a_regroup_is_printed_as_possible_noise(results_copy, moving_author, run_history):
    for source, target in pairwise(PERIODS):
        path = results_copy / f"diachronic/pairs/{source}__{target}/events.parquet"
        rows = EVENTS.read_arrow(path).to_pylist()
        for row in rows:
            if row["type"] != "continue":
                row |= {"type": "regroup", "q_value": 0.5, "significant": False}
        EVENTS.write(pa.Table.from_pylist(rows, EVENTS.schema), path)
    text = run_history(results_copy, moving_author)
    assert "? May be noise: regroup, 2001-2005 to 2006-2010, detected as a split (q = 0.5)" in text
    assert "SIGNIFICANT" not in text


def test_only_insignificant_events_are_omitted(results_copy, split, moving_author, run_history):
    path = results_copy / f"diachronic/pairs/{PERIODS[0]}__{PERIODS[1]}/events.parquet"
    event = next(
        row
        for row in EVENTS.read_arrow(path).to_pylist()
        if (row["method"], row["sources"]) == ("infomap", list(split.sources))
    )
    rows = [event | {"q_value": 0.5, "significant": False}] * 8 + [event] * 6
    EVENTS.write(pa.Table.from_pylist(rows, EVENTS.schema), path)
    text = run_history(results_copy, moving_author).split("\n\n")[-1]
    verdicts = re.findall(rf"[*?] ([\w ]+): split, {PERIODS[0]}", text)
    assert verdicts == ["SIGNIFICANT"] * 6 + ["May be noise"] * 5
    assert "And 3 more that may be noise" in text


def test_events_of_the_released_format_are_untested(results_copy, moving_author, run_history):
    for path in results_copy.glob("diachronic/pairs/*/events.parquet"):
        new_columns = ["detected_type", "q_value", "significant", "evidence"]
        pq.write_table(pq.read_table(path).drop_columns(new_columns), path)
    assert "? Not tested: split" in run_history(results_copy, moving_author)


def test_control_characters_in_titles_are_replaced(results_copy, moving_author, run_history):
    path = results_copy / "corpus/papers.parquet"
    PAPERS.write(PAPERS.read(path).assign(title="a\x1b[2Jb\nc"), path)
    assert "  a [2Jb c [" in run_history(results_copy, moving_author)


def test_an_author_in_no_community_has_an_empty_history(results_copy, members, run_history):
    author_id = members[members["period"] == PERIODS[0]]["author_id"].iloc[0]
    for path in results_copy.glob("periods/*/communities.parquet"):
        pq.write_table(pq.read_table(path, filters=[("author_id", "!=", author_id)]), path)
    assert f"{PERIODS[0]}  in no community" in run_history(results_copy, author_id)
    history = collegia.open_results(results_copy).get_history(author_id)
    assert history.empty
    assert "q_value" in history


def test_a_name_is_resolved_or_explained(results, moving_author, run_history):
    names = results.get_table("authors").set_index("author_id")
    name, directory = names["name"][moving_author], results.directory
    assert run_history(directory, *name.split()) == run_history(directory, moving_author)
    assert moving_author in run_history(directory, name.replace(",", "x,"), status=2)
    assert "could be any of" in run_history(directory, names["family"].mode()[0], status=2)


def test_invalid_options_are_explained(results, moving_author, run_history):
    message = run_history(results.directory, moving_author, "--method", "k9", status=2)
    assert "'k9' is not among the run's methods: infomap, k3, k4, k5" in message
    assert "--papers" in run_history(results.directory, moving_author, "--papers", "-1", status=2)


def test_missing_and_outdated_results_name_the_command_to_run(results_copy, run_history):
    (results_copy / "outdated").mkdir()
    (results_copy / "diachronic").rename(results_copy / "outdated/diachronic")
    assert "out of date" in run_history(results_copy.parent, "Ann", status=2)
    shutil.rmtree(results_copy / "outdated")
    with pytest.raises(UserError, match=r"has no diachronic results.*--only diachronic"):
        collegia.open_results(results_copy).get_history("Ann")


def test_an_uncomputed_period_is_not_a_dormancy(stopped_results, run_history):
    results = collegia.open_results(stopped_results)
    assert list(results.get_history("e0", "k3")["kind"]) == ["community", "not computed"]
    assert "2002  unknown: the method was not computed" in run_history(
        stopped_results, "e0", "--method", "k3"
    )


def test_a_method_that_was_never_computed_gives_its_reason(results_copy, run_history):
    for path in results_copy.glob("periods/*/communities.json"):
        write_json(read_json(path) | {"not_computed": {"k3": "the search stopped"}}, path)
    message = run_history(results_copy, "Ann", "--method", "k3", status=2)
    assert "k3 was not computed for any period: the search stopped" in message


def test_the_command_imports_no_analysis_library():
    code = "import sys, collegia.cli.history, collegia.diachronic.history; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "numba", "snakemake", "pandas"} & set(modules)
