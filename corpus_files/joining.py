"""Join corpora, such as the files of a user's splits, into one."""

from collections.abc import Iterator, Sequence

from corpus_files.corpus import Corpus, Entry, Skipped
from syntax_trees import InputError


def join(parts: Sequence[tuple[str, Corpus]], name: str, notes: Sequence[str] = ()) -> Corpus:
    """Each part comes with its split, or with "" to leave its rows as they are. No held-out row joins training."""
    first = parts[0][1]
    for _, part in parts:
        if part.has_pairs != first.has_pairs:
            pairs, sentences = (part, first) if part.has_pairs else (first, part)
            raise InputError(
                f"{pairs.name} holds pairs and {sentences.name} single sentences;"
                " give one kind, and parallel files with their splits as a folder"
            )

    def entries() -> Iterator[Entry]:
        for split, part in parts:
            for entry in part:
                if isinstance(entry, Skipped) or not split or (split == "train" and entry.split):
                    yield entry
                else:
                    yield entry._replace(split=split)

    return Corpus(entries, first.has_pairs, name, [*notes, *(note for _, part in parts for note in part.notes)])
