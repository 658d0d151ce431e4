import pytest

from model_cards import RECORD_FILE, Record
from model_kit.folders import replacing
from syntax_trees import InputError


def write(folder, text, fail=False):
    with replacing(folder) as new:
        (new / text).touch()
        Record(kind="model", name=text, summary="").save(new)
        if fail:
            raise KeyboardInterrupt


def test_a_failed_write_keeps_the_old_folder_and_none_drops_a_users_file(tmp_path):
    write(tmp_path / "x", "first")
    (tmp_path / "x/notes.txt").write_text("mine")
    write(tmp_path / "x", "second")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "x", "third", fail=True)
    assert sorted(path.name for path in (tmp_path / "x").iterdir()) == ["notes.txt", RECORD_FILE, "second"]
    assert list(Record.find(tmp_path / "x").files) == ["second"]
    assert [path.name for path in tmp_path.iterdir()] == ["x"]


def test_someone_elses_folder_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(InputError, match="scpg did not write it"):
        write(tmp_path, "ours")
    assert (tmp_path / "thesis.tex").read_text() == "mine"
