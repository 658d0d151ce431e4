"""Read text that is no table: one sentence a line, parallel files, and treebanks."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from corpus_files.corpus import Corpus, Entry, Pair, Sentence, Skipped, one_line
from syntax_trees import InputError
from syntax_trees.text_files import InputFile
from syntax_trees.treebanks import stream_conllu, stream_treebank

_TREE_START = re.compile(r"\(\s*(?:[A-Z][\w=-]*\s*)?\(\s*(?:\(|[A-Z][\w$=-]*[\s(]|[^\w\s]+\s)")
_CONLLU_START = re.compile(r"[01](?:[-.]\d+)?(?:\t[^\t\n]*){9}\s*\n")
_SAMPLE_LINES = 1000


def _text(words: Sequence[str]) -> str:
    return " ".join("_".join(word.split()) or "_" for word in words)


def treebank_corpus(file: InputFile) -> Corpus | None:
    """Bracketed trees or CoNLL-U, if the file starts like either. Rows are counted in trees."""

    def trees() -> Iterator[Entry]:
        for row, tree in enumerate(stream_treebank(file), 1):
            words = tree.words()
            if words and len(words) == len(tree.tags()):
                yield Sentence(_text(words), tree, file=file.name, row=row)
            else:
                yield Skipped(file.name, row, "a word has no tag" if words else "empty sentence", str(tree))

    def dependencies() -> Iterator[Entry]:
        for row, tree in enumerate(stream_conllu(file), 1):
            sentence = Sentence(_text(tree.tokens), dependencies=tree, file=file.name, row=row)
            yield sentence if tree else Skipped(file.name, row, "empty sentence")

    start = "".join(islice((line for line in file.lines() if line.strip() and line.lstrip()[0] != "#"), 5)).lstrip()
    entries = trees if _TREE_START.match(start) else dependencies if _CONLLU_START.match(start) else None
    return entries and Corpus(entries, False, file.name)


def sentence_corpus(file: InputFile) -> Corpus:
    def entries() -> Iterator[Entry]:
        lines = enumerate(map(one_line, file.lines()), 1)
        return (Sentence(line, file=file.name, row=row) for row, line in lines if line)

    return Corpus(entries, False, file.name)


def parallel_corpus(sources: InputFile, targets: Sequence[InputFile], exemplars: InputFile | None = None) -> Corpus:
    """Line `n` of each file of targets is a paraphrase of line `n` of the sources."""
    files = [sources, *targets, *filter(None, [exemplars])]

    def entries() -> Iterator[Entry]:
        for row, lines in enumerate(zip_longest(*(file.lines() for file in files)), 1):
            texts = [one_line(line or "") for line in lines]
            if not any(texts):
                continue
            if None in lines:
                short, long = files[lines.index(None)], files[next(at for at, text in enumerate(texts) if text)]
                raise InputError(
                    f"{short.name} ends before line {row} of {long.name}; parallel files need one line for each row"
                )
            for file, target in zip(targets, texts[1:], strict=False):
                if texts[0] and target:
                    yield Pair(texts[0], target, texts[-1] if exemplars else "", file=file.name, row=row)
                else:
                    yield Skipped(file.name, row, "empty source or target", f"{texts[0]}\t{target}")

    return Corpus(entries, True, sources.name)


def word_overlap(a: InputFile, b: InputFile) -> float:
    """The mean share of words that the first lines of two files have in common, line by line."""
    bags = ([set(re.findall(r"\w+", line.lower())) for line in islice(file.lines(), _SAMPLE_LINES)] for file in (a, b))
    shares = [len(x & y) / len(x | y) for x, y in zip(*bags, strict=False) if x and y]
    return sum(shares) / max(len(shares), 1)
