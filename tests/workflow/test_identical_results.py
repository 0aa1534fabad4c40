"""A run in which all that must not matter is different, and which is killed twenty times."""

import contextlib
import os
import random
import shutil
import signal
import subprocess

import pandas as pd
import pytest

from collegia._utils.storage import hash_file
from tests.runs import COLLEGIA, list_differences, run_collegia

KILL_COUNT = 20
ODD_NAME = """l'été {x} "1" $HOME [a]"""


def get_file_states(files):
    return {file: (hash_file(file), file.stat().st_mtime_ns) for file in files}


def kill_at_random_moments(arguments, environment, check_results, results):
    """Yield each killed run's process group. A run that ends first is checked, and undone."""
    generator = random.Random(0)
    while True:
        options = {"start_new_session": True, "stderr": subprocess.DEVNULL, "env": environment}
        run = subprocess.Popen([*COLLEGIA, *map(str, arguments)], **options)
        try:
            assert run.wait(generator.uniform(1.5, 6)) == 0
            check_results()
            shutil.rmtree(results)
        except subprocess.TimeoutExpired:
            # Killing the launcher alone leaves its jobs at work beside the next run.
            generator.choice([os.kill, os.killpg])(run.pid, signal.SIGKILL)
            run.wait()
            yield run.pid


@pytest.mark.lengthy
@pytest.mark.usefixtures("demo_results")  # or both runs would compile the same code at once
def test_kills_paths_file_order_row_order_and_cores_change_nothing(
    small_run, small_inputs, small_settings, tmp_path
):
    directory = tmp_path / ODD_NAME
    directory.mkdir()
    rows = pd.concat(map(pd.read_csv, small_inputs.iterdir())).sample(frac=1, random_state=1)
    inputs = [directory / f"{ODD_NAME} {part}.csv" for part in (2, 0, 1)]
    for part, file in enumerate(inputs):
        rows[part::3].to_csv(file, index=False)
    before, results = get_file_states(inputs), directory / "results"

    def check_results():
        assert list_differences(results, small_run / "results", locations=False) == []
        assert (results / "report.html").read_text().rstrip().endswith("</html>")
        for file in (small_run / "results").glob("[ef]*/**/*.*"):
            actual = results / file.relative_to(small_run / "results")
            assert actual.read_bytes() == file.read_bytes(), actual
        assert get_file_states(inputs) == before

    arguments = ["run", *inputs, *small_settings, "-d", directory]
    environment = {**os.environ, "PYTHONHASHSEED": "123"}
    killed = kill_at_random_moments([*arguments, "--cores", 1], environment, check_results, results)
    groups = [next(killed) for _ in range(KILL_COUNT)]
    try:
        run_collegia(*arguments, "--cores", 8, env=environment)
    finally:
        for group in groups:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(group, signal.SIGKILL)
    check_results()
