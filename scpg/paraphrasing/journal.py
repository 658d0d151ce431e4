"""Results kept on disk as they come, so that a long run can be stopped and resumed."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from model_cards import FORMAT_VERSION
from model_kit.folders import cache_home
from model_kit.progress import new_bar
from scpg import __version__
from scpg.paraphrasing.asking import Options, Request
from syntax_trees import InputError

if TYPE_CHECKING:
    from scpg.paraphrasing.paraphraser import Paraphraser

Entry = dict[str, Any]
"""A row's `candidates`, and its `error` if it has one."""


class NoRowWorks(InputError):
    """Every row failed, so there is nothing to resume."""


class Requests:
    """Rows that can be read many times. Making this reads them once, so a damaged file is refused before any work."""

    def __init__(self, read: Callable[[], Iterable[Request | InputError]]) -> None:
        self.read, self.count, digest = read, 0, sha256()
        for request in read():
            self.count += 1
            digest.update(ascii(request).encode())
        self.digest = digest.hexdigest()

    def entries(self, paraphraser: "Paraphraser", options: Options, start: int = 0) -> Iterator[Entry]:
        with new_bar("paraphrasing", "rows", self.count, start, delay=1) as bar:
            for outcome in paraphraser.stream(islice(self.read(), start, None), options):
                bar.update()
                if isinstance(outcome, InputError):
                    yield {"candidates": [], "error": str(outcome)}
                else:
                    yield {"candidates": [result.as_dict() for result in outcome]}


def _whole_lines(path: Path) -> int:
    """Cut off what a kill left half written, and count the rest."""
    count = size = 0
    with path.open("a+b") as file:
        file.seek(0)
        for line in file:
            if not (line.startswith(b"{") and line.endswith(b"}\n")) or b"\0" in line:
                break
            count, size = count + 1, size + len(line)
        file.truncate(size)
    return count


def _remove(path: Path) -> None:
    path.unlink()
    with suppress(OSError):  # Windows deletes a lock's file itself, and not while it is held
        path.with_suffix(".lock").unlink()


@contextmanager
def journal(
    paraphraser: "Paraphraser", requests: Requests, options: Options, folder: str | Path | None
) -> Iterator[Iterator[Entry]]:
    """Yield every row's entry, once all are done. They wait in `folder`, or else in the user's cache.

    The file is deleted when the block ends without error.
    """
    folder = Path(folder or cache_home() / "paraphrases")
    run = repr((FORMAT_VERSION, __version__, requests.digest, asdict(options), paraphraser.signature))
    path = folder / f".paraphrases-{sha256(run.encode()).hexdigest()[:16]}.part"
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path.with_suffix(".lock"), blocking=False).acquire()
    except Timeout:
        raise InputError(f"another process is paraphrasing the same rows into {folder}; wait for it") from None
    with lock:
        done = _whole_lines(path)
        with path.open("a", encoding="ascii", buffering=1) as file:
            file.writelines(json.dumps(entry) + "\n" for entry in requests.entries(paraphraser, options, done))
        try:
            with path.open(encoding="ascii") as file:
                yield map(json.loads, file)
        except NoRowWorks:
            _remove(path)
            raise
        _remove(path)
