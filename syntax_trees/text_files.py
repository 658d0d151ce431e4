"""Open text files as people save them: compressed or not, in any usual encoding, with any line end."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from syntax_trees.errors import InputError

STDIN = "-"
MAX_LINE = 1_000_000

_BLOCK = 1 << 20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
# Bytes that do not decode become NUL, which no text holds, so that the error can name their line.
codecs.register_error("scpg-nul", lambda error: ("\0", error.end))


class InputFile:
    """A user's file, or standard input for `-`. It can be read many times, in flat memory."""

    def __init__(self, path: str | Path) -> None:
        self.name, self._path = str(path), Path(path)
        with self._errors():
            if self.name == STDIN:
                self._keep(sys.stdin.buffer)
            elif not self._path.is_file():
                with self._path.open("rb") as pipe:
                    self._keep(pipe)

    def _keep(self, stream: IO[bytes]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="scpg-input-")
        self._path = Path(self._folder.name, "copy")
        with self._path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            if cause := getattr(error, "strerror", None):
                raise InputError(f"{self.name}: {cause}; give the path of a file that you can read") from error
            raise InputError(f"{self.name}: the compressed file is damaged ({error}); copy it again") from error

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, with gzip, bzip2 or xz undone."""
        with self._errors(), self._path.open("rb") as raw:
            start = raw.peek(10)
            yield next((undo(raw) for mark, undo in _COMPRESSIONS.items() if re.match(mark, start)), raw)

    def head(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    @cached_property
    def encoding(self) -> str:
        """UTF-8, UTF-16, UTF-32 or Windows-1252."""
        head = self.head(1000)
        for mark, encoding in _MARKS:
            if head.startswith(mark):
                return encoding
        if head[1::2].count(0) > len(head) / 4:
            return "utf-16-le"
        if head[::2].count(0) > len(head) / 4:
            return "utf-16-be"
        # One valid multi-byte character shows UTF-8, and then a stray byte is damage, not Windows-1252.
        decoder, plain = codecs.getincrementaldecoder("utf-8")("ignore"), True
        with self.open() as file:
            while block := file.read(_BLOCK):
                if not decoder.decode(block).isascii():
                    return "utf-8-sig"
                plain &= block.isascii()
                if b"\0" in block or (len(block) == _BLOCK and b"\n" not in block and b"\r" not in block):
                    break  # no use reading on: `lines` refuses this
        return "utf-8-sig" if plain else "cp1252"

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        with self.open() as file, io.TextIOWrapper(file, self.encoding, "scpg-nul") as text:
            yield text

    def _not_text(self, line: int) -> InputError:
        return InputError(f"{self.name}, line {line}: a byte here is not valid text; save the file as UTF-8 text")

    def start(self, characters: int) -> str:
        with self._text() as text:
            return text.read(characters)

    def lines(self) -> Iterator[str]:
        """Each line with a line feed at its end. Separators such as U+2028 stay inside their line."""
        with self._text() as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
                if "\0" in line:
                    raise self._not_text(number)
                if line[-1] == "\n":
                    yield line
                elif len(line) > MAX_LINE:
                    raise InputError(f"{self.name}, line {number}: over {MAX_LINE:,} characters; give one row a line")
                elif line := line.removesuffix("\x1a"):
                    yield f"{line}\n"

    def text(self, limit: int = 100 * MAX_LINE, cure: str = "split the file") -> str:
        """All of the text, however long its lines."""
        text = self.start(limit + 1)
        if len(text) > limit:
            raise InputError(f"{self.name}: over {limit:,} characters; {cure}")
        if "\0" in text:
            raise self._not_text(text.count("\n", 0, text.index("\0")) + 1)
        return text.removesuffix("\x1a")


def printable(text: str, layout: bool = False) -> str:
    """Users' text must not steer a terminal. With `layout` its lines, spaces and joined emoji stay."""
    if layout:
        return re.sub(r"[\0-\x08\x0b-\x1f\x7f-\x9f]", " ", text.replace("\r\n", "\n"))
    return "".join(character if character.isprintable() else " " for character in text)


def read_text(path: str | Path) -> str:
    return InputFile(path).text()


def read_lines(path: str | Path) -> list[str]:
    """Every line without its end. Blank lines are kept."""
    return [line[:-1] for line in InputFile(path).lines()]
