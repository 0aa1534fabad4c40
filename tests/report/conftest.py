import shutil

import pytest

from collegia._utils.storage import read_json
from collegia.report.data import ReportData
from collegia.tables.store import ResultStore
from tests.report.markup import inject_markup
from tests.runs import run_collegia


@pytest.fixture(scope="session")
def demo_data(demo_results):
    periods = [period["name"] for period in read_json(demo_results / "periods.json")["periods"]]
    return ReportData(ResultStore(demo_results), periods, ["infomap", "k3", "k4", "k5"])


@pytest.fixture(scope="session")
def markup_data(demo_data, build_once):
    """The demo's first two periods and one method, with markup in every name and title."""
    directory = build_once(
        "markup", lambda copy: inject_markup(shutil.copytree(demo_data.store.directory, copy))
    )
    return ReportData(ResultStore(directory), demo_data.periods[:2], ["infomap"])


@pytest.fixture(scope="session")
def minimal_results(build_once):
    """The results of a run on records without text, whose first period has no papers."""

    def run_pipeline(directory):
        directory.mkdir()
        bylines = [
            "Abe, Aiko; Berg, Bo; Cruz, Cy",
            "Abe, Aiko; Berg, Bo",
            "Dahl, Di; Egan, Ed",
            "Fox, Fay",
            "",
        ]
        rows = [f'p{n},{2002 if n else ""},"{bylines[n % 5]}"' for n in range(11)]
        (directory / "bylines.csv").write_text("\n".join(["id,year,authors", *rows]))
        settings = ["--periods=2001,2002", "--set=communities.replicates=0", "--set=cliques.k=[4]"]
        run_collegia("run", directory / "bylines.csv", *settings, "-d", directory)

    return build_once("minimal", run_pipeline) / "results"


@pytest.fixture(scope="session")
def dormant_data(build_once):
    """Three years, in which one team persists, one skips 2002 and one ends after 2001."""
    periods = ["2001", "2002", "2003"]

    def run_pipeline(directory):
        directory.mkdir()
        years_by_byline = {
            "Abe, Aiko; Berg, Bo; Cruz, Cy": periods,
            "Dahl, Di; Egan, Ed; Fox, Fay": ["2001", "2003"],
            "Gill, Gus; Hahn, Hu; Ito, Io": ["2001"],
        }
        papers = [(year, byline) for byline, years in years_by_byline.items() for year in years * 2]
        rows = [f'p{n},{year},"{byline}"' for n, (year, byline) in enumerate(papers)]
        (directory / "bylines.csv").write_text("\n".join(["id,year,authors", *rows]))
        settings = [f"--periods={','.join(periods)}", "--set=communities.replicates=0"]
        settings.append("--set=cliques.k=[]")
        run_collegia("run", directory / "bylines.csv", *settings, "-d", directory)

    results = build_once("dormant", run_pipeline) / "results"
    return ReportData(ResultStore(results), periods, ["infomap"])
