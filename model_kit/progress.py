"""Progress on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm


def new_bar(description: str, unit: str, total: int | None = None, initial: int = 0) -> tqdm:
    """A bar that redraws rarely when stderr is a log file."""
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
    )


@contextmanager
def progress(description: str, unit: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function to call with the amount done and the total."""
    with new_bar(description, unit) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report
