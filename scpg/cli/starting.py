"""Shorten the start and the end of a command that is run for one sentence."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


@contextmanager
def lasting_objects() -> Iterator[None]:
    """Collect garbage rarely inside: what importing and loading make would be scanned many times and never freed."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def without_teardown(command: Callable[[], None]) -> None:
    """Run a command that ends the process. If it succeeds, skip the two seconds in which Python frees torch's objects.

    Its threads are still joined and its exit handlers still run, because the first handler registered runs last.
    """
    succeeded = False

    @atexit.register
    def leave() -> None:
        if succeeded:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(0)

    try:
        command()
    except SystemExit as end:
        succeeded = not end.code
        raise
