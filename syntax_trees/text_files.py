"""Open text files as people save them: gzipped or not, in any usual encoding, with any line end."""

import codecs
import gzip
import io
import sys
import zlib
from pathlib import Path

from syntax_trees.errors import InputError

STDIN = "-"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: str | Path) -> bytes:
    """Read a file, or standard input for `-`, and undo gzip."""
    try:
        data = sys.stdin.buffer.read() if str(path) == STDIN else Path(path).read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is damaged ({error}); copy it again") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give the path of a file that you can read") from error


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:1000]
    if head[1::2].count(0) > len(head) / 4:
        return "utf-16-le"
    if head[::2].count(0) > len(head) / 4:
        return "utf-16-be"
    # One valid multi-byte character shows UTF-8, and then a stray byte is damage, not Windows-1252.
    if data.isascii() or not data.decode("utf-8", "ignore").isascii():
        return "utf-8-sig"
    return "cp1252"


def decode(data: bytes, name: str | Path) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, and end every line with a line feed."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: a byte here is not valid text; save the file as UTF-8") from error
    if "\0" in text:
        raise InputError(f"{name}: this is not a text file; save it as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_text(path: str | Path) -> str:
    return decode(read_bytes(path), path)


def read_lines(path: str | Path) -> list[str]:
    """Blank lines are kept, and separators such as U+2028 stay inside their line."""
    return [line.removesuffix("\n") for line in io.StringIO(read_text(path))]
