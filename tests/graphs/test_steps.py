import pandas as pd
import pytest

from collegia.pipeline.steps.choose_periods import choose_periods
from collegia.tables import paths
from collegia.tables.corpus import PAPERS
from collegia.tables.store import ResultStore


def run_choose_periods(directory, counts, setting):
    store = ResultStore(directory)
    years = pd.Series(range(2020, 2020 + len(counts))).repeat(counts).to_numpy()
    papers = pd.DataFrame({"paper_id": list(map(str, range(len(years)))), "year": years})
    store.write_table(PAPERS, papers.assign(**dict.fromkeys(set(PAPERS.columns) - set(papers))))
    choose_periods(store, setting=setting)
    return store.read_json(paths.PERIODS)


@pytest.mark.parametrize("setting", ["auto", ["2020-2023"], {"window": 2}])
def test_an_incomplete_year_is_stored_and_logged(tmp_path, caplog, setting):
    description = run_choose_periods(tmp_path, [100, 110, 120, 20], setting)
    assert description["incomplete_year"] == 2023
    assert description["incomplete_year_counts"] == {
        "year": 2023,
        "papers": 20,
        "expected_papers": 110,
        "previous_year": 2022,
        "previous_papers": 120,
    }
    assert description["outside_periods"] == 0
    [record] = caplog.records
    assert record.levelname == "WARNING"
    assert "2023 appears to be incomplete: its paper count is 20, against 120" in record.message


def test_a_complete_year_is_stored_as_null(tmp_path, caplog):
    description = run_choose_periods(tmp_path, [100, 110, 120, 115], "auto")
    assert description["incomplete_year"] is None
    assert description["incomplete_year_counts"] is None
    assert not caplog.records
