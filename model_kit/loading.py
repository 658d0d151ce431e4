"""Name a model, and say in one line why it does not load."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError
from transformers.utils import cached_file

from syntax_trees import InputError


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Turn a failure to load the model called `name` into one line."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(
            f"cannot load the model {name!r} ({cause}); give a folder or a Hub id with safetensors weights"
        ) from error


def public_name(model: str) -> str:
    """A model's name for a card: a Hub id as it is, and a folder without the path to it."""
    return Path(model).resolve().name if Path(model).exists() else model


def model_key(name: str, folder: Path) -> str:
    """It changes with the model's files, wherever they lie. If there is no such `folder`, `name` is a Hub id."""
    digest = hashlib.sha256()
    with loading(name):
        if not folder.is_dir():
            return f"{name}@{Path(cached_file(name, 'config.json')).parent.name}"
        for path in sorted(path for path in folder.iterdir() if path.suffix in (".json", ".safetensors")):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
