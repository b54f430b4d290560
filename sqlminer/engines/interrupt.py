"""Makes a blocking database call answer to Ctrl-C."""

import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def interruptible(call: Callable[[], T], cancel: Callable[[], object]) -> T:
    """Run `call` in a thread, since Python handles signals only between its own instructions."""
    results: list[T] = []
    errors: list[BaseException] = []
    done = threading.Event()

    def work() -> None:
        try:
            results.append(call())
        except BaseException as error:
            errors.append(error)
        finally:
            done.set()

    worker = threading.Thread(target=work, daemon=True)
    try:
        worker.start()
        while not done.wait(0.1):
            pass
    except BaseException:
        # A cancel that arrives before the statement has started is lost, so keep sending it.
        while worker.is_alive():
            cancel()
            worker.join(0.02)
        raise
    if errors:
        raise errors[0]
    return results[0]
