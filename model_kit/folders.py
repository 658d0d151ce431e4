"""Write an artefact's folder, or a file, whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from model_cards import CARD_FILE, RECORD_FILE, Record
from model_cards.record import file_hash
from syntax_trees import InputError


def cache_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "scpg"


def _hidden(folder: Path, role: str) -> Path:
    return folder.resolve().with_name(f".{folder.resolve().name}.{role}")


def check_replaceable(folder: Path) -> None:
    """Refuse a path that holds anything but an artefact of ours. One that a kill left moved aside is put back."""
    if not folder.exists():
        with suppress(FileNotFoundError):
            _hidden(folder, "old").rename(folder.resolve())
    if folder.exists() and not (folder / RECORD_FILE).exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and scpg did not write it; move it, or choose another output folder")


def _keep_users_work(old: Path, new: Path) -> None:
    """Users put files of their own into our folders, and edit the cards."""
    record = Record.find(old)
    ours = {CARD_FILE, RECORD_FILE, *(record.files if record else ())}
    for path in sorted(old.rglob("*")):
        name = path.relative_to(old)
        if (path.is_symlink() or path.is_file()) and name.as_posix() not in ours and not (new / name).exists():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, new / name, follow_symlinks=False)
    if record and record.has_edited_card(old):
        is_current = file_hash(new / CARD_FILE) == record.card_hash
        kept = CARD_FILE if is_current else f"README.edited-{file_hash(old / CARD_FILE)[:8]}.md"
        shutil.copy2(old / CARD_FILE, new / kept)
        if not is_current:
            print(f"{old} has a new card; the one that you edited is now {kept}", file=sys.stderr)


@contextmanager
def replacing(folder: Path, keep_old_as: Path | None = None) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `folder` when the block ends without error."""
    check_replaceable(folder)
    folder = folder.resolve()
    new, old = _hidden(folder, "new"), _hidden(folder, "old")
    shutil.rmtree(new, ignore_errors=True)
    new.mkdir(parents=True)
    try:
        yield new
        shutil.rmtree(old, ignore_errors=True)
        if folder.exists():
            _keep_users_work(folder, new)
            folder.rename(old)
        new.rename(folder)
        if keep_old_as and old.exists() and not keep_old_as.exists():
            keep_old_as.parent.mkdir(exist_ok=True)
            shutil.move(old, keep_old_as)
            print(f"The earlier {folder.name} is now {keep_old_as}", file=sys.stderr)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(new, ignore_errors=True)


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """Yield a name to write to, which becomes `path` when the block ends without error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid4().hex}.part")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def checkpoint_folder(out: Path, fingerprint: str) -> Path:
    """Where the run that makes `out` keeps checkpoints: outside it, and apart from runs with other inputs."""
    out = out.resolve()
    return out.with_name(f".{out.name}.checkpoints-{fingerprint}")
