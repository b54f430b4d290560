"""Makes blocking database calls answer to Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")


class Worker:
    """Runs calls in a thread, since Python handles signals only between its own instructions.

    It is one thread for all calls: each new one would fault in memory of its own, a tenth of a small run.
    """

    def __init__(self, cancel: Callable[[], object]) -> None:
        self._cancel = cancel
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlminer")

    def run(self, call: Callable[[], T]) -> T:
        try:
            future = self._thread.submit(call)
            while not wait([future], 0.1).done:
                pass
        except BaseException:
            # A cancel that arrives before the statement has started is lost, so keep sending it.
            idle = self._thread.submit(lambda: None)
            while not wait([idle], 0.02).done:
                self._cancel()
            raise
        return future.result()

    def close(self) -> None:
        self._thread.shutdown()
