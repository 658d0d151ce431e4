"""Name a model, and say in one line why it does not load."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from safetensors import SafetensorError
from transformers.utils import cached_file

from model_cards import RECORD_FILE, Record
from syntax_trees import InputError

Found = TypeVar("Found", bound=Record)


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


def record_of(kind: type[Found], name: str, repo_type: str = "model") -> Found | None:
    """The record in a folder or in a Hub repository, if scpg made it."""
    if not Path(name).exists() and "/" in name:
        with suppress(HfHubHTTPError, OSError, HFValidationError):
            return kind.find(Path(hf_hub_download(name, RECORD_FILE, repo_type=repo_type)).parent)
    return kind.find(Path(name))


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
