"""Shards on disk, and the hashes that name and order things."""

import hashlib
from functools import cache
from importlib import import_module
from pathlib import Path

import pyarrow as pa

from model_kit.folders import replacing_file

_PARSE = [
    ("text", pa.string()),
    ("tree", pa.string()),
    ("tokens", pa.list_(pa.string())),
    ("heads", pa.list_(pa.int32())),
    ("relations", pa.list_(pa.string())),
]
PARSES = pa.schema(_PARSE)
# `roles` has a bit for each split that holds the sentence, and the two below.
SENTENCES = pa.schema([*_PARSE, ("roles", pa.uint8())])
MAY_BE_EXEMPLAR, MAKES_TASKS = 8, 16


def text_key(text: str) -> int:
    """63 bits that are the same in every process."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()) >> 1


@cache
def code_hash(*packages: str) -> str:
    """What was made by other code is made again."""
    folders = (Path(import_module(name).__path__[0]) for name in packages)
    sources = (path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py")))
    return hashlib.sha256(b"".join(sources)).hexdigest()


def write_batches(path: Path, batches: list[pa.RecordBatch], compress: bool = False) -> None:
    options = pa.ipc.IpcWriteOptions(compression="lz4" if compress else None, use_threads=False)
    with replacing_file(path) as partial, pa.ipc.new_file(str(partial), batches[0].schema, options=options) as file:
        for batch in batches:
            file.write_batch(batch)


def read_batch(path: Path, number: int = 0) -> pa.RecordBatch:
    """Mapped, so that columns and rows that are not used are not read."""
    with pa.memory_map(str(path)) as file:
        return pa.ipc.open_file(file).get_batch(number)
