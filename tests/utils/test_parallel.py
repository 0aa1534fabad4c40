"""The worker pool, driven from scripts that have no main guard."""

import signal
import subprocess
import sys

import pytest

# Only a hang reaches it.
TIMEOUT_SECONDS = 60
PRELUDE = """\
import logging, os, signal, sys, threading, time
from functools import partial
from collegia._utils.parallel import open_pool
block = partial(time.sleep, 3600)
"""


@pytest.fixture
def start_script(tmp_path):
    processes = []

    def start_script(source, *, as_file=True):
        script = tmp_path / "script.py"
        script.write_text(PRELUDE + source)
        arguments = [script] if as_file else ["-c", script.read_text()]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, *arguments]
        processes.append(subprocess.Popen(command, cwd=tmp_path, **pipes))
        return processes[-1]

    yield start_script
    for process in processes:
        with process:
            process.kill()


@pytest.mark.parametrize("as_file", [True, False], ids=["script", "interactive"])
def test_workers_neither_fork_nor_rerun_main(start_script, as_file):
    source = """
print("main", flush=True)
sys.is_parent = True
def describe(index):
    return index, hasattr(sys, "is_parent")
with open_pool(2) as run:
    print(list(run(partial(describe, index) for index in range(20))))
"""
    output = start_script(source, as_file=as_file).communicate(timeout=TIMEOUT_SECONDS)
    assert output == (f"main\n{[(index, False) for index in range(20)]}\n", "")


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ("partial(print, threading.Lock())", "cannot pickle"),
        ("threading.Lock", "cannot pickle"),
        ("partial(int, 'x')", "ValueError: invalid literal"),
        ("partial(exec, 'import threading; raise ValueError(threading.Lock())')", "status 1"),
        ("partial(os._exit, 3)", "exited with status 3"),
        ("partial(signal.raise_signal, signal.SIGKILL)", "got SIGKILL"),
    ],
    ids=["task pickling", "result pickling", "exception", "exception pickling", "exit", "kill"],
)
def test_an_error_ends_the_job_while_an_earlier_task_still_runs(start_script, task, message):
    process = start_script(f"with open_pool(2) as run: list(run([block, {task}, block]))")
    _, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode == 1
    assert message in stderr


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_workers_exit_with_their_parent(start_script, signal_number):
    process = start_script("""
signal.signal(signal.SIGINT, signal.default_int_handler)
def start_and_block():
    os.write(1, b"started\\n")
    block()
with open_pool(2) as run:
    list(run([start_and_block, start_and_block]))
""")
    assert [process.stdout.readline(), process.stdout.readline()] == ["started\n"] * 2
    process.send_signal(signal_number)
    # Workers share the pipes, so this returns only once they have exited too.
    process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode == -signal_number


def test_log_records_reach_the_parent_in_task_order(start_script):
    source = """
logging.basicConfig(stream=sys.stdout, format="%(message)s")
warn = logging.getLogger("collegia.test").warning
with open_pool(2) as run:
    list(run(partial(warn, "%d", index) for index in range(20)))
"""
    stdout, _ = start_script(source).communicate(timeout=TIMEOUT_SECONDS)
    assert stdout.split() == [str(index) for index in range(20)]
