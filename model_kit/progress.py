"""Progress on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm


def new_bar(description: str, unit: str, total: int | None = None, initial: int = 0, **options: Any) -> tqdm:
    """A bar that redraws rarely when stderr is a log file. `options` go to tqdm."""
    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(
        desc=description,
        unit=f" {unit}",
        total=total,
        initial=initial,
        mininterval=interval,
        maxinterval=2 * interval,
        smoothing=0.02,
        file=sys.stderr,
        **options,
    )


@contextmanager
def progress(description: str, unit: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function to call with the amount done and the total. The bar appears at the first call."""
    bar = None

    def report(done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            bar = new_bar(description, unit, total)
        bar.total = total
        bar.update(done - bar.n)

    try:
        yield report
    finally:
        if bar is not None:
            bar.close()
