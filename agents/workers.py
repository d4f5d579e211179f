"""What every worker process has in common."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from types import ModuleType

SPAWN = multiprocessing.get_context("spawn")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_as_worker() -> None:
    """Leave Ctrl-C to the parent, end when it ends, and take one core."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["OMP_NUM_THREADS"] = "1"
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def lean_children() -> Iterator[None]:
    """Processes spawned inside are deaf to Ctrl-C from their first instant, and do not import the user's script.

    Importing it would load torch into every worker, and would need an `if __name__ == "__main__"` around its work.
    """
    resource_tracker.ensure_running()  # Starting it later would unblock the signal.
    main, mask = sys.modules["__main__"], signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
