import pytest
from huggingface_hub import DatasetCard
from markdown_it import MarkdownIt

from model_cards import RECORD_FILE, DatasetRecord, RecordError, write_dataset_card

RECORD = DatasetRecord(
    name="pairs",
    summary="Some pairs.",
    configs={"default": {"summary": "pairs", "columns": {"source": "text"}, "files": {"train": ["train-1.parquet"]}}},
    source="<img src=x> [a](b) *c*\n# d_e | _f_.csv",
    parser="builtin",
    settings={"seed": 0},
)


def test_a_users_file_name_stays_text(tmp_path):
    write_dataset_card(tmp_path, RECORD)
    card = DatasetCard.load(tmp_path / "README.md")
    assert card.data.configs[0]["data_files"] == [{"split": "train", "path": ["train-1.parquet"]}]
    assert "&lt;img src=x&gt; [a](b) *c* # d_e | _f_.csv" in MarkdownIt().render(card.text)
    assert DatasetRecord.find(tmp_path) == RECORD


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"format_version": 2}', "upgrade scpg"), ('{"format_version": 1}', "damaged"), ("[", "damaged")],
)
def test_unreadable_records_are_explained(tmp_path, text, message):
    (tmp_path / RECORD_FILE).write_text(text)
    with pytest.raises(RecordError, match=message):
        DatasetRecord.find(tmp_path)
