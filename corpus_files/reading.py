"""Read a corpus from whatever a user names."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from corpus_files.corpus import Corpus
from corpus_files.files import file_corpus
from corpus_files.folders import folder_corpus
from corpus_files.hub import dataset_corpus, hub_corpus, looks_like_hub_id
from corpus_files.joining import join
from corpus_files.line_entries import parallel_corpus
from corpus_files.tables import TABLES, extension, split_off_part
from syntax_trees import InputError
from syntax_trees.text_files import STDIN, InputFile


def _read(data: Any, columns: Sequence[str], targets: Sequence[str | Path] = ()) -> Corpus:
    if hasattr(data, "with_format"):
        return dataset_corpus(data, columns)
    if isinstance(data, Corpus):
        return data
    if not isinstance(data, str | PathLike):
        if not isinstance(data, Iterable) or hasattr(data, "keys"):
            raise InputError(f"cannot read a {type(data).__name__}; give a path, a Hub id, a Dataset or a list")
        return Corpus.of(data)
    name, part = split_off_part(str(data))
    path = Path(name)
    if targets:
        if tables := [str(file) for file in (name, *targets) if extension(str(file)) in TABLES]:
            raise InputError(f"{tables[0]} is a table, and --targets pairs plain lines; put both columns in one table")
        corpus = parallel_corpus(InputFile(name), list(map(InputFile, targets)))
    elif path.is_dir():
        corpus = folder_corpus(path, columns)
    elif isinstance(data, str) and not path.exists() and looks_like_hub_id(name):
        return hub_corpus(name, part, columns)
    else:
        corpus = file_corpus(InputFile(name), columns, part)
    # This name goes on cards, so it holds no path.
    return replace(corpus, name="standard input" if name == STDIN else path.absolute().name or "a folder")


def read_corpus(
    data: Any,
    columns: Sequence[str] | str | None = None,
    *,
    label: str | None = None,
    targets: Sequence[str | Path] = (),
    validation: Any = None,
    test: Any = None,
) -> Corpus:
    """Open pairs, single sentences or a treebank: a file, a folder, a Hub id, a `Dataset` or a list.

    `columns` names a table's source and target, or its one column of sentences; numbers count from 1.
    `label` names the column that marks the paraphrases.
    `targets` are files parallel to `data`. `validation` and `test` are the user's own splits, of the same kinds.
    """
    names = [columns] if isinstance(columns, str) else list(columns or ())
    if len(names) > 2:
        raise InputError(f"{len(names)} columns are named; give the source and the target, or one of sentences")
    if label is not None:
        if len(names) != 2:
            raise InputError("with --label, also name the source and the target: --columns SOURCE TARGET")
        names.append(label)
    if isinstance(targets, str | PathLike):
        targets = [targets]
    if sum(isinstance(given, str) and given == STDIN for given in (data, validation, test, *targets)) > 1:
        raise InputError("only one file can be -, since standard input is read once")
    corpus = _read(data, names, targets)
    given = {"validation": validation, "test": test}
    if held_out := [(split, _read(rows, names)) for split, rows in given.items() if rows is not None]:
        return replace(join([("", corpus), *held_out], corpus.name), credits=corpus.credits)
    return corpus
