"""Shorten the start of a command that is run for one sentence."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


@contextmanager
def lasting_objects() -> Iterator[None]:
    """Collect garbage rarely inside: what importing and loading make would be scanned many times and never freed.

    `gc.freeze` would spare the exit too, but triton then prints warnings of leaks.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
