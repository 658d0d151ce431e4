"""The shipped models, and any other in int8, as checkpoints that load without this package."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ckpara_model import loading as ckpara
from dsmt_t5 import loading as t5
from dsmt_t5.names import SHIPPED_FOLDER
from model_cards import ModelRecord, write_model_card
from model_cards.snippets import loading_lines
from model_kit.compact import COMPACT_FILE
from push_scripts.repositories import Repository


def shipped_models() -> Iterator[Repository]:
    for folder in (SHIPPED_FOLDER, ckpara.SHIPPED_FOLDER):
        if record := ModelRecord.find(folder):
            yield Repository(folder, record, record.name)


def _save_whole(repository: Repository, folder: Path) -> str:
    """Return the name of the model's package."""
    source = str(repository.folder.absolute())
    if repository.model_type == ckpara.CKPARA:
        ckpara.save_model(*ckpara.load_model(source), ckpara.load_knowledge(source), folder)
        return "ckpara_model"
    for part in t5.load_model(source):
        part.save_pretrained(folder)
    return "dsmt_t5"


@contextmanager
def standing_alone(repository: Repository) -> Iterator[Repository]:
    if COMPACT_FILE not in repository.record.files or not (record := ModelRecord.find(repository.folder)):
        yield repository
        return
    with TemporaryDirectory() as scratch:
        package = _save_whole(repository, folder := Path(scratch))
        record.usage = record.usage.replace(*(loading_lines(package, record.name, whole) for whole in (False, True)))
        write_model_card(folder, record)
        yield Repository(folder, record, repository.name)
