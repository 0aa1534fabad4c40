import asyncio
import logging
from pathlib import Path

import pandas as pd
import pytest

import collegia
from collegia.pipeline.steps.build_graph import build_graph
from collegia.tables.corpus import AUTHORSHIPS, PAPERS
from collegia.tables.store import ResultStore

RIS = """TY  - JOUR
TI  - Coral reefs
AU  - Okafor, Ada
AU  - van der Berg, Jan, Jr.
AD  - University of Lagos
KW  - bleaching
PY  - 2001
ER  -

TY  - JOUR
TI  - Guild charters
AU  - Demir, Elif
ER  -
"""
FRAME = pd.DataFrame(
    {
        "year": [2001, "2002", None],
        "title": ["Coral reefs", "Guild charters", "Soil microbes"],
        "authors": [["Ada Okafor", "Elif Demir"], "Ada Okafor; Bo Li", ["Bo Li"]],
    },
    index=pd.Index(["01", "02", "03"], name="id"),
)


def test_a_dataframe_becomes_tables_and_a_graph_inside_an_event_loop(tmp_path, capsys):
    async def run_cell():
        return collegia.run(FRAME, tmp_path, config={"periods": [2001]}, only="graphs", cores=2)

    working_directory = Path.cwd()
    results = asyncio.run(run_cell())
    assert Path.cwd() == working_directory and "Build graph" in capsys.readouterr().err
    assert results.get_table("papers")["paper_id"].tolist() == ["01", "02", "03"]
    assert (results.periods, results.methods) == (["2001"], [])
    graph = results.get_graph()
    assert (len(graph), graph.size(), graph.nodes["li-bo"]["papers"]) == (3, 2, 2)

    collegia.run(FRAME.copy(), tmp_path, only=["graphs"])
    assert "Read inputs" not in capsys.readouterr().err
    assert len(collegia.run(FRAME[:2], tmp_path, only="corpus").get_table("papers")) == 2
    assert len(list(tmp_path.glob(".collegia/*"))) == 1


def test_records_keep_their_content_through_a_dataframe(tmp_path):
    (tmp_path / "export.ris").write_text(RIS)
    records = collegia.read_records(tmp_path / "export.ris")
    assert records["year"].tolist() == [2001, pd.NA]
    assert [author["family"] for author in records["authors"][0]] == ["Okafor", "van der Berg"]
    columns = ["year", "title", "keywords", "authors"]
    assert collegia.read_records(records)[columns].to_dict() == records[columns].to_dict()


def test_a_run_on_read_records_equals_a_run_on_the_files(formats_directory, tmp_path):
    inputs = [formats_directory / name for name in ("scopus-csv", "ris", "bibtex")]
    from_files = collegia.run(inputs, tmp_path / "files", only="corpus")
    from_frame = collegia.run(collegia.read_records(inputs), tmp_path / "frame", only="corpus")
    assert len(from_files.get_table("papers")) < len(from_files.get_table("records"))
    for name in "papers", "authors", "authorships":
        expected, actual = (
            results.get_table(name).drop(columns="source", errors="ignore")
            for results in (from_files, from_frame)
        )
        assert actual.equals(expected), name


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ("absent.csv", {}, "absent.csv does not exist"),
        ([], {}, "`inputs` is empty"),
        (None, {"config": {"topics.cont": 5}}, "Did you mean `topics.count`"),
        (None, {"only": "topic"}, "Did you mean topics"),
        (pd.DataFrame({"colour": ["red"]}), {}, "colour|authors"),
    ],
)
def test_a_user_error_is_raised(tmp_path, inputs, options, message):
    with pytest.raises(collegia.UserError, match=message):
        collegia.run(inputs, tmp_path, **options)


def test_a_step_runs_repeatedly_in_one_process(demo_results, tmp_path):
    source, store = ResultStore(demo_results), ResultStore(tmp_path)
    for table in PAPERS, AUTHORSHIPS:
        store.write_table(table, source.read_arrow(table))
    handlers = list(logging.getLogger("collegia").handlers)
    for period in "2001-2005", "2006-2010":
        build_graph(store, period, counting="fractional", max_authors=150)
        path = f"periods/{period}/edges.parquet"
        assert pd.read_parquet(tmp_path / path).equals(pd.read_parquet(demo_results / path))
    assert logging.getLogger("collegia").handlers == handlers


def test_a_job_cannot_read_an_undeclared_input(demo_results):
    with pytest.raises(RuntimeError, match=r"authorships\.parquet is not among"):
        build_graph(ResultStore(demo_results, {PAPERS.path}), "all", counting="full", max_authors=9)
