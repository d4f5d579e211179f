"""What every worker process has in common."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from multiprocessing import resource_tracker
from types import ModuleType

SPAWN = multiprocessing.get_context("spawn")
_LARGEST_POOL = 61
"""Windows cannot wait for more processes at once."""


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, _LARGEST_POOL)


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
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        # Windows has no signal masks, so there a worker is deaf only once it has started.
        with _holding_back_ctrl_c() if hasattr(signal, "pthread_sigmask") else nullcontext():
            yield
    finally:
        sys.modules["__main__"] = main


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    resource_tracker.ensure_running()  # Starting it later would unblock the signal.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
