"""Share a run's folder safely: with other runs, and with its owner's own files."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from model_kit.team import Team
from syntax_trees import InputError

_LOCK_FILE, _CLAIMS_FILE = ".scpg.lock", ".scpg-files.txt"


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / _LOCK_FILE, blocking=False).acquire()
    except Timeout:
        raise InputError(f"another scpg is working in {out}; wait for it, or choose another --out") from None
    try:
        with lock:
            yield
    finally:
        if is_new and all(path.name == _LOCK_FILE for path in out.iterdir()):
            with suppress(OSError):
                (out / _LOCK_FILE).unlink(missing_ok=True)
                out.rmdir()


@contextmanager
def working_in(out: Path) -> Iterator[None]:
    """Refuse a folder that another run is using. The system frees the lock when its process ends, however it does."""
    with ExitStack() as stack:
        Team().first(lambda: stack.enter_context(_locked(out)))
        yield


def is_claimed(path: Path) -> bool:
    claims = path.with_name(_CLAIMS_FILE)
    return claims.is_file() and path.name in claims.read_text(encoding="utf-8").splitlines()


def claim(*paths: Path) -> None:
    """Note that these loose files are ours to replace. A file that someone else wrote is refused."""
    for path in (path for path in paths if not is_claimed(path)):
        if path.exists():
            raise InputError(f"{path} exists and scpg did not write it; move it, or choose another output folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.with_name(_CLAIMS_FILE).open("a", encoding="utf-8") as claims:
            claims.write(f"{path.name}\n")
