"""Running tasks in worker processes, with their results in order.

Workers are spawned interpreters that never import the parent's `__main__`. `multiprocessing` would
run it again, and neither Snakemake's scripts nor most users' have a main guard. Each worker has its
own connection, so one that dies mid-message cannot block the others or the parent.
"""

import gc
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import chain, islice
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from typing import Any

import cloudpickle

from collegia.errors import RunFailedError

Task = Callable[[], Any]
TaskRunner = Callable[[Iterable[Task]], Iterator[Any]]

# Tasks submitted ahead of the one that is awaited, per core. This bounds the memory.
TASKS_AHEAD = 4

_WORKER_SOURCE = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    f"from {__name__} import serve_tasks; serve_tasks(int(sys.argv[1]))"
)


class WorkerExitError(RunFailedError):
    """A worker process exited before it returned its task's result."""

    def __init__(self, returncode: int) -> None:
        super().__init__(returncode)
        self.returncode = returncode

    def __str__(self) -> str:
        if self.returncode == -signal.SIGKILL:
            return "A worker process got SIGKILL. If memory ran out, use fewer cores."
        if self.returncode < 0:
            return f"A worker process was ended by a signal: {signal.strsignal(-self.returncode)}."
        return f"A worker process exited with status {self.returncode}."


@contextmanager
def open_pool(cores: int) -> Iterator[TaskRunner]:
    """Yield a function that runs tasks and yields their results. Calls to it may be nested.

    Processes start on demand, and are killed on exit. The first error in any task is raised
    without waiting for earlier tasks.
    """
    if cores == 1:
        yield lambda tasks: (task() for task in tasks)
        return
    with closing(_Pool(cores)) as pool:
        yield pool.run_in_order


@contextmanager
def open_streaming_pool(cores: int) -> Iterator[TaskRunner]:
    """The same for tasks that each yield many results, which come one by one."""

    def stream(tasks: Iterable[Task]) -> Iterator[Any]:
        tasks = iter(tasks)
        first = list(islice(tasks, 2))
        # A lone task, such as one large table, is not worth collecting and sending back.
        if cores == 1 or len(first) < 2:
            return stream_in_process(chain(first, tasks))
        return chain.from_iterable(
            run(partial(_collect_results, task) for task in chain(first, tasks))
        )

    with open_pool(cores) as run:
        yield stream


def stream_in_process(tasks: Iterable[Task]) -> Iterator[Any]:
    return (result for task in tasks for result in task())


def _collect_results(task: Task) -> list[Any]:
    return list(task())


def run_isolated(task: Task) -> Any:
    """Return the result of `task` from a process of its own, whose stderr is discarded."""
    with closing(_Worker(stderr=subprocess.DEVNULL)) as worker:
        return _unpack_response(worker.request(cloudpickle.dumps(task)))


class _Worker:
    """The parent's handle on one worker process."""

    def __init__(self, stderr: int | None = None) -> None:
        self._connection, child_connection = Pipe()
        descriptor = child_connection.fileno()
        # The child inherits the mask, which leaves Ctrl-C to the parent from its first instruction.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _WORKER_SOURCE, str(descriptor), *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stderr=stderr,
                pass_fds=[descriptor],
            )
        finally:
            child_connection.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def request(self, pickled_task: bytes) -> tuple[Any, list[logging.LogRecord]]:
        """Return the task's result and log records, or raise its exception."""
        try:
            self._connection.send_bytes(pickled_task)
            response = self._connection.recv_bytes()
        except EOFError, OSError:
            raise WorkerExitError(self.process.wait()) from None
        result, log_records, error = pickle.loads(response)
        if error is not None:
            raise error
        return result, log_records

    def close(self) -> None:
        with self.process, self._connection:
            self.process.kill()


def _unpack_response(response: tuple[Any, list[logging.LogRecord]]) -> Any:
    """Pass a task's log records to this process's handlers, and return its result."""
    result, log_records = response
    for record in log_records:
        logger = logging.getLogger(record.name)
        if logger.isEnabledFor(record.levelno):
            logger.handle(record)
    return result


class _Pool:
    """Up to `size` workers, and as many threads that wait for their responses."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._threads = ThreadPoolExecutor(size)
        self._workers: list[_Worker] = []
        self._idle_workers: SimpleQueue[_Worker] = SimpleQueue()
        self._first_error: Future[BaseException] = Future()

    def run_in_order(self, tasks: Iterable[Task]) -> Iterator[Any]:
        pending: deque[Future[Any]] = deque()
        for task in tasks:
            # Unlike pickle, cloudpickle can send what a script or a notebook defines.
            pickled_task = cloudpickle.dumps(task)
            if len(self._workers) < self._size:
                self._workers.append(_Worker())
                self._idle_workers.put(self._workers[-1])
            pending.append(self._threads.submit(self._request, pickled_task))
            if len(pending) > TASKS_AHEAD * self._size:
                yield self._wait_for_result(pending.popleft())
        while pending:
            yield self._wait_for_result(pending.popleft())

    def close(self) -> None:
        # Killing the workers first releases the threads that wait for them.
        for worker in self._workers:
            worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def _request(self, pickled_task: bytes) -> Any:
        worker = self._idle_workers.get()
        try:
            return worker.request(pickled_task)
        except BaseException as error:
            with suppress(InvalidStateError):
                self._first_error.set_result(error)
            raise
        finally:
            self._idle_workers.put(worker)

    def _wait_for_result(self, future: Future[Any]) -> Any:
        wait([future, self._first_error], return_when=FIRST_COMPLETED)
        if self._first_error.done():
            raise self._first_error.result()
        return _unpack_response(future.result())


def serve_tasks(descriptor: int) -> None:
    """Run a worker process: answer each task that arrives on the socket `descriptor`."""
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Records hold no reference cycles, so frequent collections would only cost time.
    gc.set_threshold(100_000)
    log_queue: SimpleQueue[logging.LogRecord] = SimpleQueue()
    logging.getLogger().addHandler(QueueHandler(log_queue))
    logging.getLogger("collegia").setLevel(logging.INFO)
    logging.captureWarnings(True)
    with Connection(descriptor) as connection, suppress(EOFError, OSError):
        while True:
            connection.send_bytes(_run_task(connection.recv_bytes(), log_queue))


def _run_task(pickled_task: bytes, log_queue: SimpleQueue[logging.LogRecord]) -> bytes:
    """Return the pickled result, log records and exception of a task."""
    try:
        result = pickle.loads(pickled_task)()
        log_records = [log_queue.get() for _ in range(log_queue.qsize())]
        return cloudpickle.dumps((result, log_records, None))
    except Exception as error:
        error.add_note(f"In a worker process:\n{''.join(traceback.format_tb(error.__traceback__))}")
        return cloudpickle.dumps((None, [], error))


def _exit_with_parent() -> None:
    """The parent never writes to stdin, so the read returns when it exits or is killed."""
    os.read(0, 1)
    os._exit(1)
