"""Ctrl-C and SIGTERM as a request to stop at the next safe point."""

import signal
import threading
from typing import Any, Self


class Stopped(Exception):
    """Unwinds the work in progress."""


class StopRequest:
    """While it is entered, the signals are only noted. A third Ctrl-C has its usual effect."""

    def __init__(self) -> None:
        self.signal: int | None = None
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            self._handlers = {number: signal.signal(number, self._note) for number in (signal.SIGINT, signal.SIGTERM)}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler or signal.SIG_DFL)

    def _note(self, number: int, _: object) -> None:
        # Supervisors send a signal to a process and again to its group, so two do not yet show impatience.
        if self.signal is not None and number == signal.SIGINT:
            self.__exit__()
        self.signal = number
