"""The shipped models, and any other in int8, as checkpoints that load without this package."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ckpara_model import loading as ckpara
from ckpara_model.names import CKPARA
from ckpara_model.names import SHIPPED_FOLDER as CKPARA_FOLDER
from dsmt_t5 import loading as t5
from dsmt_t5.names import SHIPPED_FOLDER
from model_cards import CARD_FILE, ModelRecord, write_model_card
from model_cards.snippets import loading_lines
from model_kit.compact import COMPACT_FILE
from push_scripts.repositories import Repository


def shipped_models() -> Iterator[Repository]:
    for folder in (SHIPPED_FOLDER, CKPARA_FOLDER):
        if record := ModelRecord.find(folder):
            yield Repository(folder, record, record.name)


def _save_whole(repository: Repository, folder: Path) -> str:
    """Return the name of the model's package."""
    source = str(repository.folder.absolute())
    if repository.model_type == CKPARA:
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
        compact, whole = (loading_lines(package, record.name, is_whole) for is_whole in (False, True))
        record.usage = record.usage.replace(compact, whole)
        write_model_card(folder, record)
        card = (repository.folder / CARD_FILE).read_text(encoding="utf-8", errors="replace")  # perhaps edited
        (folder / CARD_FILE).write_text(card.replace(compact, whole), encoding="utf-8")
        yield Repository(folder, record, repository.name)
