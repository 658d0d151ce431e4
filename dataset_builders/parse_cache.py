"""Parses kept by their text, so that no sentence is parsed twice."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc

from dataset_builders.storage import PARSES, code_hash, read_batch, text_key, write_batches
from model_cards import FORMAT_VERSION
from model_cards.record import fingerprint
from model_kit.progress import new_bar
from syntax_parsers import Parser

_SEGMENT = re.compile(r"([0-9a-f]{16})-([0-9a-f]{16})-\w+\.arrow")
_PARSED_TOGETHER = 20_000


class ParseCache:
    """Files are only ever added, each whole, so any number of processes and machines can share the folder.

    A file's name has the range of its texts' keys. Shards are in key order, so each opens only a few files.
    """

    def __init__(self, folder: Path, parser: Parser) -> None:
        self.parser = parser
        code = code_hash("syntax_parsers", "syntax_trees")
        self.folder = folder / f"v{FORMAT_VERSION}-{fingerprint(parser.signature, code)}"

    def _known(self, folder: Path, texts: Sequence[str]) -> dict[str, dict[str, Any]]:
        keys = list(map(text_key, texts))
        low, high, wanted = min(keys), max(keys), pa.array(texts, pa.string())
        known: dict[str, dict[str, Any]] = {}
        for path in sorted(folder.glob("*.arrow")):
            if (name := _SEGMENT.fullmatch(path.name)) and int(name[1], 16) <= high and int(name[2], 16) >= low:
                try:
                    batch = read_batch(path)
                except pa.ArrowInvalid:  # cut short by a power failure, so its sentences are parsed again
                    continue
                known |= {row["text"]: row for row in batch.filter(pc.is_in(batch["text"], wanted)).to_pylist()}
        return known

    def parse(self, texts: Sequence[str], pretokenized: bool) -> tuple[dict[str, dict[str, Any]], int]:
        """Each text's row of `PARSES`, and how many had to be parsed."""
        folder = self.folder / ("words" if pretokenized else "text")
        known = self._known(folder, texts) if texts else {}
        missing = [text for text in texts if text not in known]
        if missing:
            for text, parse in zip(missing, self.parser.parse(missing, pretokenized), strict=True):
                known[text] = {"text": text, "tree": str(parse.tree), **vars(parse.dependencies)}
            keys = list(map(text_key, missing))
            batch = pa.RecordBatch.from_pylist([known[text] for text in missing], PARSES)
            write_batches(folder / f"{min(keys):016x}-{max(keys):016x}-{uuid4().hex}.arrow", [batch], compress=True)
        return known, len(missing)

    def parse_many(self, sentences: Iterable[str]) -> dict[str, dict[str, Any]]:
        """The rows of tokenised sentences, with progress. What is parsed is kept as it goes."""
        texts, rows = sorted(set(sentences)), dict[str, dict[str, Any]]()
        with new_bar("parsing", "sentences", len(texts)) as bar:
            for at in range(0, len(texts), _PARSED_TOGETHER):
                rows |= self.parse(texts[at : at + _PARSED_TOGETHER], pretokenized=True)[0]
                bar.update(len(rows) - bar.n)
        return rows
