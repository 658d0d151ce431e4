"""Find the corpus in a folder from its file names: tables or parallel files, split or not."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from corpus_files.corpus import SPLITS, Corpus, split_called
from corpus_files.files import file_corpus
from corpus_files.joining import join
from corpus_files.line_entries import parallel_corpus, word_overlap
from corpus_files.tables import COMPRESSED, TABLES, extension
from syntax_trees import InputError
from syntax_trees.text_files import InputFile

_SOURCES = frozenset({"src", "source", "orig", "norm", "input"})
_TARGETS = frozenset({"tgt", "trg", "target", "ref", "reference", "para", "simp", "turk", "output"})
_EXEMPLARS = frozenset({"exemplar", "exm"})
_ROLES = _SOURCES | _TARGETS | _EXEMPLARS
_CORPUS_FILES = (*TABLES, ".txt", ".conllu", ".ptb", ".mrg", ".tree")
_NOT_DATA = re.compile(r"[.~]|readme|licen[cs]e|dataset_info|scpg_record", re.IGNORECASE)
# How much more of the source's words a paraphrase must have than an exemplar, to tell them apart.
_CLEAR_LEAD = 1.3


def _parts(path: Path) -> list[str]:
    name = path.stem if path.suffix.lower() in COMPRESSED else path.name
    return re.findall(r"[a-z]+", name.lower())


def _role(path: Path) -> tuple[str, list[str]]:
    """The last word of the name that says what the file holds, and the rest of the name."""
    parts = _parts(path)
    at = max((at for at, part in enumerate(parts) if part in _ROLES), default=None)
    return ("", parts) if at is None else (parts[at], parts[:at] + parts[at + 1 :])


def _files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if path.is_file() and not _NOT_DATA.match(path.name)]


def _names(paths: Iterable[Path]) -> str:
    return ", ".join(path.name for path in paths)


def _target_and_exemplar(source: Path, tgt: Path, ref: Path) -> tuple[Path, Path | None]:
    """SGCP and AESOP call the exemplar `tgt` and the paraphrase `ref`; DSMT swaps them. So the content decides."""
    if word_overlap(InputFile(tgt), InputFile(ref)) > 0.99:
        return ref, None
    (low, exemplar), (high, target) = sorted((word_overlap(InputFile(source), InputFile(p)), p) for p in (tgt, ref))
    if high <= _CLEAR_LEAD * low:
        raise InputError(
            f"{source.parent}: {tgt.name} and {ref.name} are about as close to {source.name}, so the paraphrases"
            " cannot be told from the exemplars; name the files `target` and `exemplar`"
        )
    return target, exemplar


def _parallel(paths: list[Path]) -> Corpus | None:
    roles = {path: _role(path) for path in paths}
    groups = {
        source: [path for path, (role, rest) in roles.items() if rest == pattern and role in _ROLES - _SOURCES]
        for source, (first, pattern) in roles.items()
        if first in _SOURCES
    }
    groups = {source: group for source, group in groups.items() if any(roles[path][0] in _TARGETS for path in group)}
    if not groups:
        return None
    if len(groups) > 1:
        raise InputError(f"{paths[0].parent} has several source files ({_names(groups)}); give one, with --targets")
    ((source, group),) = groups.items()
    targets = [path for path in group if roles[path][0] in _TARGETS]
    exemplar = next((path for path in group if path not in targets), None)
    if not exemplar and sorted(roles[path][0] for path in targets) == ["ref", "tgt"]:
        target, exemplar = _target_and_exemplar(source, *sorted(targets, key=lambda path: roles[path][0] == "ref"))
        targets = [target]
    corpus = parallel_corpus(
        InputFile(source), list(map(InputFile, targets)), InputFile(exemplar) if exemplar else None
    )
    note = f"sources from {source.name}, paraphrases from {_names(targets)}"
    return replace(corpus, notes=[note + (f", exemplars from {exemplar.name}" if exemplar else "")])


def _split_corpus(split: str, paths: list[Path], columns: Sequence[str]) -> Corpus | None:
    """Parallel files, or else one corpus file, which may come in numbered shards."""
    corpus = None if columns else _parallel(paths)
    if corpus is None:
        paths = [path for path in paths if extension(path.name) in _CORPUS_FILES]
        if not paths:
            return None
        if len({re.sub(r"[0-9a-f]{8,}|\d+", "", path.name) for path in paths}) > 1:
            raise InputError(
                f"{paths[0].parent} has several files that could be the corpus ({_names(paths)}); give one"
            )
        corpus = join([("", file_corpus(InputFile(path), columns)) for path in paths], str(paths[0]), [_names(paths)])
    return replace(corpus, notes=[f"{split or 'Read'}: {corpus.notes[0]}.", *corpus.notes[1:]])


def folder_corpus(folder: Path, columns: Sequence[str] = ()) -> Corpus:
    """A split is named by a subfolder, or by a word of a file's name."""
    paths = defaultdict(list)
    for path in _files(folder):
        paths[next(filter(None, map(split_called, _parts(path))), "")].append(path)
    for path in sorted(folder.iterdir()):
        if path.is_dir() and (split := split_called(path.name)):
            paths[split] += _files(path)
    for splits in (SPLITS, [""]):
        if parts := [(split, corpus) for split in splits if (corpus := _split_corpus(split, paths[split], columns))]:
            unsplit = [path for path in paths[""] if splits == SPLITS and extension(path.name) in _CORPUS_FILES]
            return join(parts, str(folder), [f"Not read, as no split is named: {_names(unsplit)}."] if unsplit else [])
    raise InputError(f"{folder} holds no corpus; name its files like train.csv, or like train.src and train.tgt")
