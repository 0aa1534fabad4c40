import os
import shutil
import tarfile
from pathlib import Path

import pytest
from filelock import FileLock
from hatchling.builders.wheel import WheelBuilder

from collegia.locations import PIPELINE
from tests.runs import run_collegia
from tests.stopped_search import run_with_stopped_search


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return convert_skip_to_failure((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return convert_skip_to_failure((yield))


def pytest_collection_modifyitems(items):
    """Each of `make test`'s three workers starts with a third of the list."""
    for index, item in enumerate([item for item in items if item.get_closest_marker("lengthy")]):
        items.remove(item)
        items.insert(index * ((len(items) + 1) // 3), item)


def convert_skip_to_failure(report):
    if report.skipped and os.environ.get("COLLEGIA_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"COLLEGIA_NO_SKIPS is set, but this skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def build_once(tmp_path_factory):
    """Return a function that fills a named directory once for all of pytest's worker processes."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def get_directory(name, build):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.built").exists():
                build(base / name)
                (base / f"{name}.built").touch()
        return base / name

    return get_directory


@pytest.fixture(scope="session")
def demo_results(build_once):
    """The results of the whole demo with default settings. Tests share it, and only read it."""
    return build_once("demo", lambda directory: run_collegia("run", "-d", directory)) / "results"


@pytest.fixture(scope="session")
def stopped_results(build_once):
    """A run whose clique search stops in 2002, and in two replicates of 2004. Read-only."""
    return build_once("stopped-search", run_with_stopped_search) / "results"


@pytest.fixture(scope="session")
def wheel(build_once):
    def build_wheel(directory):
        next(WheelBuilder(str(PIPELINE)).build(directory=str(directory), versions=["standard"]))

    return next(build_once("wheel", build_wheel).glob("*.whl"))


@pytest.fixture(scope="session")
def installed_wheel(wheel, build_once):
    """A directory for `PYTHONPATH` that holds the wheel's files."""
    return build_once(
        "site packages", lambda directory: shutil.unpack_archive(wheel, directory, "zip")
    )


@pytest.fixture(scope="session")
def real_data():
    """The directory of real corpora."""
    directory = os.environ.get("COLLEGIA_TEST_DATA")
    if not directory:
        pytest.skip("COLLEGIA_TEST_DATA names no directory of real data")
    return Path(directory).resolve()


def unpack_archive(archive, build_once):
    def extract_archive(directory):
        with tarfile.open(archive) as tar:
            tar.extractall(directory, filter="data")

    name = archive.name.partition(".")[0]
    return build_once(name, extract_archive) / name


@pytest.fixture(scope="session")
def formats_directory(real_data, build_once):
    """The sample exports that formats/expected.tsv describes."""
    return unpack_archive(real_data / "formats" / "formats.tar.xz", build_once)


@pytest.fixture(scope="session")
def nips_directory(real_data, build_once):
    return unpack_archive(real_data / "nips" / "nipstxt.tar.xz", build_once)


@pytest.fixture(scope="session")
def nips_results(nips_directory, build_once):
    """The study's settings as far as the topics, with fewer sweeps."""
    options = ["--config", PIPELINE / "config/nips.yaml", "--set", "topics.sweeps=150"]
    options += ["--only", "communities,topics", "--period", "all", "-d"]
    return (
        build_once(
            "nips", lambda directory: run_collegia("run", nips_directory, *options, directory)
        )
        / "results"
    )
