import csv
from itertools import product

import pandas as pd

from collegia._utils.spreadsheet import write_csv
from collegia.report.data import ReportData
from collegia.report.exports.csv_tables import build_csv_tables
from collegia.tables.communities import COMMUNITIES
from collegia.tables.corpus import AUTHORS
from collegia.tables.diachronic import EVENTS
from tests.report.markup import MARKUP


def test_members_of_every_period_are_exported_with_names(demo_data):
    rows = pd.read_csv(demo_data.store.directory / "exports/csv/community_members.csv")
    assert rows["period"].unique().tolist() == [*demo_data.periods, "all"]
    period_rows = rows[rows["period"] == demo_data.periods[0]].drop(columns="period")
    expected = demo_data.read_table(COMMUNITIES, demo_data.periods[0]).merge(
        demo_data.read_table(AUTHORS)
    )[period_rows.columns]
    pd.testing.assert_frame_equal(period_rows, expected, check_dtype=False)


def test_communities_are_exported_without_replicates(minimal_results):
    rows, members = (
        pd.read_csv(minimal_results / f"exports/csv/{name}.csv")
        for name in ("communities", "community_members")
    )
    assert rows["size"].sum() == len(members) > 0
    assert rows["stability"].isna().all()


def test_markup_is_preserved_and_formulas_are_escaped(markup_data, tmp_path):
    tables_with_markup = set()
    for name, rows in build_csv_tables(markup_data):
        write_csv(rows, tmp_path / "table.csv")
        with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
            header, *lines = csv.reader(file)
        assert header == rows.column_names and len(lines) == len(rows) > 0
        cells = {cell for line in lines for cell in line}
        assert not [cell for cell in cells if cell.startswith("=")]
        tables_with_markup |= {name for cell in cells if cell.startswith(f"'{MARKUP}")}
    assert tables_with_markup >= {
        "papers",
        "authors",
        "communities",
        "topics",
        "lineages",
        "researchers",
    }


def test_events_and_matches_are_exported_with_names_and_evidence(demo_data):
    def read_export(name):
        path = demo_data.store.directory / f"exports/csv/{name}.csv"
        return pd.read_csv(path, dtype=str, keep_default_na=False)

    names = read_export("communities").set_index(["period", "method", "community"])["name"]
    names, events = names.to_dict(), read_export("events")
    for rows, suffix in ((events, "s"), (read_export("matches"), "")):
        for row, side in product(rows.to_dict("records"), ("source", "target")):
            ids = filter(None, row[side + suffix].split("; "))
            expected = (names[row[f"{side}_period"], row["method"], id_] for id_ in ids)
            assert row[f"{side}_name{suffix}"] == "; ".join(expected)
    stored = pd.concat(demo_data.read_pair_table(EVENTS, *pair) for pair in demo_data.pairs)
    assert set(stored) <= set(events) and events["type"].tolist() == stored["type"].tolist()
    for row, evidence in zip(events.itertuples(), stored["evidence"], strict=True):
        if evidence:
            assert row.evidence == evidence["summary"]
            assert int(row.count_after) == evidence["count_after"]
            assert row.papers_before == "; ".join(evidence["papers_before"])


def test_events_at_a_gap_are_exported_with_their_lineage_status(dormant_data):
    rows = pd.read_csv(dormant_data.store.directory / "exports/csv/events.csv")
    rows = rows[["type", "lineage_status", "gap_period"]].dropna()
    assert rows.to_numpy().tolist() == [["vanish", "dormant", 2003], ["appear", "resume", 2001]]


def test_events_are_exported_as_a_header_without_pairs(demo_data):
    tables = dict(build_csv_tables(ReportData(demo_data.store, [], demo_data.methods)))
    for name in ("events", "matches"):
        header = pd.read_csv(demo_data.store.directory / f"exports/csv/{name}.csv", nrows=0)
        assert (len(tables[name]), tables[name].column_names) == (0, list(header))
