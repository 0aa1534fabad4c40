"""Process set-up for the command and the jobs. The library itself never calls it.

On Linux, local jobs end when the process that started them ends or is interrupted. That process
holds the only write end of a pipe. Each job asks the kernel for SIGKILL when the pipe closes, which
works across the shell between them and while a library holds the GIL.
"""

import atexit
import gc
import os
import signal
import sys

PIPE_VARIABLE = "COLLEGIA_PARENT_PIPE"


class ParentPipe:
    """The parent's end. A child that has `path` in `PIPE_VARIABLE` is killed when it closes."""

    def __init__(self) -> None:
        read_end, self._write_end = os.pipe()
        os.close(read_end)
        self._is_open = True
        # Opening either end's entry in /proc gives a new descriptor for the pipe.
        self.path = f"/proc/{os.getpid()}/fd/{self._write_end}" if sys.platform == "linux" else ""

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            os.close(self._write_end)


def exit_with_parent() -> None:
    """Kill this process when the scheduler's pipe closes, or now if it has closed."""
    path = os.environ.pop(PIPE_VARIABLE, None)
    if not path or sys.platform != "linux":
        return
    import fcntl

    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        fcntl.fcntl(descriptor, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        os.read(descriptor, 1)
    except BlockingIOError:
        return  # The write end is still open.
    except FileNotFoundError, ProcessLookupError, PermissionError:
        pass
    os.kill(os.getpid(), signal.SIGKILL)


def reduce_garbage_collection() -> None:
    """Call this before importing libraries.

    Looking for garbage among their objects, as they load and again at exit, would take a third of a
    small job's time.
    """
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
