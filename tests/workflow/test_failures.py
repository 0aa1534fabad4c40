"""A full disk, a second run, and jobs that fail."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest
from filelock import FileLock

from tests.runs import COLLEGIA, get_unshare_command, list_differences, run_collegia


def test_a_full_disk_is_named_and_the_run_carries_on_when_there_is_room(
    small_run, small_inputs, small_settings, tmp_path
):
    run = [*COLLEGIA, "run", str(small_inputs), *small_settings, "--only", "graphs", "-d", "disk"]
    script = f"""
        mkdir disk && mount -t tmpfs tmpfs disk
        for size in 48k 96k 144k; do
            mount -o remount,size=$size disk
            {shlex.join(run)} 2> $size.txt && exit 1
        done
        mount -o remount,size=100m disk
        {shlex.join(run)} && cp -r disk/results results
    """
    subprocess.run([*get_unshare_command(), "sh", "-c", script], cwd=tmp_path, check=True)

    for messages in tmp_path.glob("*k.txt"):
        assert "No space left" in messages.read_text()
        assert "Traceback" not in messages.read_text()
    differing = list_differences(tmp_path / "results", small_run / "results")
    assert [name for name in differing if (tmp_path / "results" / name).exists()] == []
    assert (tmp_path / "results/periods/all/edges.parquet").exists()


def test_a_second_run_in_a_folder_is_refused(run_copy):
    saved = (run_copy / "collegia.yaml").read_text()
    command = [*COLLEGIA, "run", "-d", run_copy, "--period", "all", "--only", "graphs", "--force"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
        assert any("Build graph" in line for line in first.stderr)
        first.send_signal(signal.SIGSTOP)
        try:
            second = run_collegia("run", "-d", run_copy, "--set", "seed=2", status=2)
        finally:
            first.send_signal(signal.SIGCONT)
    assert first.returncode == 0
    assert "Another run is in progress" in second.stderr
    assert (run_copy / "collegia.yaml").read_text() == saved


def test_a_failed_job_shows_its_cause_in_a_few_lines(run_copy):
    (run_copy / "results/periods/all/edges.parquet").unlink()
    (run_copy / "results/periods/all/.partial.edges.parquet").mkdir()
    lines = run_collegia("run", "-d", run_copy, "--only", "graphs", status=1).stderr.splitlines()
    assert len(lines) < 12
    assert "build_graph failed. IsADirectoryError" in lines[-2]
    assert lines[-1].endswith(".log")


@pytest.mark.parametrize("name", ["postings.parquet", "settings.json"])
def test_a_truncated_result_is_named_with_the_remedy(run_copy, name):
    file = run_copy / "results/affinity/index" / name
    os.truncate(file, file.stat().st_size // 2)
    for command in ["experts", "coral"], ["run"]:
        error = run_collegia(*command, "-d", run_copy, status=2).stderr
        assert f"results/affinity/index/{name}" in error and "delete" in error.lower()


@pytest.mark.skipif(sys.platform != "linux", reason="jobs end with their parent on Linux only")
@pytest.mark.parametrize(
    ("send_signal", "signal_number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGKILL)],
)
def test_a_signal_ends_the_running_job(run_copy, send_signal, signal_number):
    command = [*COLLEGIA, "run", "-d", run_copy, "--period", "all", "--only", "graphs", "--force"]
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    # The job blocks on its lock, so it cannot end by finishing.
    with FileLock(run_copy / ".snakemake/collegia/jobs/build_graph.all"):
        run = subprocess.Popen(command, **options)
        try:
            assert any("Build graph" in line for line in run.stderr)
            time.sleep(2)
            send_signal(run.pid, signal_number)
            # The job shares this pipe, which closes only when the job has ended too.
            errors = run.communicate(timeout=60)[1]
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
    if signal_number == signal.SIGINT:
        assert (run.returncode, errors) == (130, "Interrupted.\n")


def test_a_mistake_found_by_a_job_ends_with_status_2(tmp_path):
    (tmp_path / "notes.csv").write_text("colour,shape\nred,round\n")
    (tmp_path / "bare.csv").write_text("year,authors\n")
    error = run_collegia("run", "notes.csv", "bare.csv", status=2, cwd=tmp_path).stderr
    assert "known format" in error and "notes.csv" in error and "header: " in error
