"""Copies of the demo's results with other topic trends."""

import shutil

from collegia.pipeline.steps.trace_topics import trace_topics
from collegia.report.data import ReportData
from collegia.tables import paths
from collegia.tables.store import ResultStore

INCOMPLETE_YEAR = 2015


def copy_without_significant_trends(demo_data, directory):
    """Return the demo at a rate that no q-value reaches, with its last year marked incomplete."""
    store = ResultStore(shutil.copytree(demo_data.store.directory, directory / "results"))
    trace_topics(store, periods=[*demo_data.periods, "all"], fdr=1e-6, seed=1)
    periods = store.read_json(paths.PERIODS) | {"incomplete_year": INCOMPLETE_YEAR}
    store.write_json(paths.PERIODS, periods)
    return ReportData(store, demo_data.periods, ["infomap"])
