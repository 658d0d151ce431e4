"""Stanford CoreNLP as a child process that reads and writes files, and opens no port."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from syntax_parsers.base import Parse, Parser, ParserError
from syntax_parsers.corenlp_jars import default_home, installed_version
from syntax_trees import DependencyTree, phrase_spans, read_tree, tree_from_spans
from syntax_trees.tree import escape

_MODELS = "edu/stanford/nlp/models"
# For each model: its file, and whether it needs the tagger before it.
MODELS = {
    "pcfg": (f"{_MODELS}/lexparser/englishPCFG.ser.gz", False),
    "tagged-pcfg": (f"{_MODELS}/lexparser/englishPCFG.ser.gz", True),
    "caseless-pcfg": (f"{_MODELS}/lexparser/englishPCFG.caseless.ser.gz", False),
    "shift-reduce": (f"{_MODELS}/srparser/englishSR.ser.gz", True),
    "shift-reduce-beam": (f"{_MODELS}/srparser/englishSR.beam.ser.gz", True),
}
DEFAULT_MODEL = "shift-reduce"

_ROWS_A_FILE = 200


def _to_parse(words: tuple[str, ...], sentence: dict[str, Any]) -> Parse:
    """CoreNLP respells some words, so its trees are rebuilt over ours."""
    tree = read_tree(sentence["parse"])
    tags = tree.tags()
    if len(tags) != len(words):
        raise ParserError(f"CoreNLP lost a word of {' '.join(words)!r}; remove its control characters")
    arcs = {arc["dependent"]: (arc["governor"], arc["dep"]) for arc in sentence["basicDependencies"]}
    root = next((word for word, (head, _) in arcs.items() if head == 0), 1)
    # Its converter leaves some punctuation unattached.
    arcs = {word: arc for word, arc in arcs.items() if arc[0]} | {root: (0, "root")}
    heads, relations = zip(*(arcs.get(word, (root, "dep")) for word in range(1, len(words) + 1)), strict=True)
    return Parse(tree_from_spans(words, tags, phrase_spans(tree)), DependencyTree(words, heads, relations, tuple(tags)))


def _java_word(word: str) -> str:
    return "".join(character if character.isprintable() else "_" for character in escape(word))


class CoreNLPParser(Parser):
    """The papers' parser. Each call starts Java anew, so pass all rows at once.

    Dependencies are converted from the constituency tree: UD version 1 before CoreNLP 4, then version 2.
    """

    def __init__(self, model: str = DEFAULT_MODEL, home: str | Path | None = None, threads: int | None = None) -> None:
        if model not in MODELS:
            raise ParserError(f"unknown CoreNLP model {model!r}; choose from {', '.join(MODELS)}")
        self.model = model
        self.home = Path(home or default_home()).resolve()
        self.threads = threads or min(os.cpu_count() or 1, 8)
        self.version = installed_version(self.home)
        if not shutil.which("java"):
            raise ParserError("CoreNLP needs Java 8 or later, and `java` is not on PATH; install a Java runtime")

    @property
    def signature(self) -> str:
        return f"corenlp-{self.version}:{self.model}"

    def _command(self) -> list[str]:
        model, needs_tagger = MODELS[self.model]
        options = {
            "annotators": "tokenize,ssplit,pos,parse" if needs_tagger else "tokenize,ssplit,parse",
            "tokenize.whitespace": "true",
            "ssplit.eolonly": "true",
            "parse.model": model,
            "parse.nthreads": str(self.threads),
            "encoding": "UTF-8",
            "filelist": "files",
            "outputFormat": "json",
        }
        flags = [part for name, value in options.items() for part in (f"-{name}", value)]
        return ["java", "-Xmx5g", "-cp", str(self.home / "*"), "edu.stanford.nlp.pipeline.StanfordCoreNLP", *flags]

    def parse_words(self, sentences: list[tuple[str, ...]]) -> Iterator[Parse]:
        chunks = [sentences[at : at + _ROWS_A_FILE] for at in range(0, len(sentences), _ROWS_A_FILE)]
        with tempfile.TemporaryDirectory(prefix="scpg-corenlp-") as name:
            folder = Path(name)
            for number, chunk in enumerate(chunks):
                text = "".join(" ".join(map(_java_word, words)) + "\n" for words in chunk)
                (folder / f"{number}.txt").write_text(text, encoding="utf-8")
            (folder / "files").write_text("".join(f"{number}.txt\n" for number in range(len(chunks))))
            with (
                (folder / "log").open("wb") as log,
                subprocess.Popen(self._command(), cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as java,
            ):
                try:
                    for number, chunk in enumerate(chunks):
                        # Files are written in order, so one is whole once the next exists.
                        while java.poll() is None and not (folder / f"{number + 1}.txt.json").exists():
                            time.sleep(0.05)
                        if java.returncode:
                            raise self._failure((folder / "log").read_text(errors="replace"))
                        output = (folder / f"{number}.txt.json").read_text(encoding="utf-8")
                        parsed = json.loads(output, strict=False)["sentences"]
                        yield from (_to_parse(*pair) for pair in zip(chunk, parsed, strict=True))
                finally:
                    java.kill()

    def _failure(self, log: str) -> ParserError:
        causes = [line.strip() for line in log.splitlines() if "Exception" in line or "Error" in line]
        return ParserError(
            f"CoreNLP in {self.home} stopped: {causes[-1] if causes else 'it was killed'};"
            " it needs 5 GB of memory and the jars that `scpg fetch-corenlp` gets"
        )
