"""Helpers that several test folders use."""

import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pyarrow.parquet as pq
import zss
from hypothesis import strategies as st

from syntax_trees import Tree, Word
from syntax_trees.tree import unescape

OUR_PACKAGES = (
    "scpg push_scripts dsmt_t5 dataset_builders evaluate_metrics syntax_parsers corpus_files model_kit model_cards"
    " syntax_trees ckpara_model"
).split()

AWKWARD_ROWS = [
    "How can I make money online?",
    "",
    "It rained. We stayed at home.",
    "   ",
    "q",
    'He said "hi" (twice) :-( [sic] {x} <b> 1/2 * #1',
    "Señor Müller 😀 去 北京 \u200b \x07",
    "How can I make money online?",
]

_words = st.text("ab()é#-", min_size=1, max_size=4).filter(lambda word: unescape(word) == word).map(Word)
_tags = st.builds(lambda tag, word: Tree(tag, [word]), st.sampled_from(["NN", "DT", ".", "-LRB-", "PRP$"]), _words)
_phrases = st.recursive(
    _tags,
    lambda below: st.builds(Tree, st.sampled_from(["S", "NP", "VP"]), st.lists(below, min_size=1, max_size=3)),
    max_leaves=10,
)
trees = _phrases.map(lambda tree: Tree("ROOT", [tree]))


def zss_distance(a, b):
    return zss.simple_distance(
        a, b, lambda node: list(node.children), lambda node: node.label, lambda x, y: int(x != y)
    )


def assert_rows_stay_in_place(parser):
    from syntax_parsers import split_words

    parses = parser.parse(AWKWARD_ROWS)
    assert [parse.tree.words() for parse in parses] == [split_words(row) for row in AWKWARD_ROWS]
    for parse in parses:
        assert parse.tree.label == "ROOT"
        assert list(parse.dependencies.tokens) == parse.tree.words()
        assert list(parse.dependencies.tags) == parse.tree.tags()
    return parses


def rows_in(out):
    """The rows of a build's folder, by `dataset/config/split`."""
    return {
        f"{path.parent.relative_to(out).as_posix()}/{path.name.partition('-')[0]}": pq.read_table(path).to_pylist()
        for path in sorted(out.glob("[a-z]*/*/*.parquet"))
    }


def run_python(code, cwd, without_us=False):
    """Run code in a new process and return what it prints. `without_us` makes our packages unimportable."""
    block = f"import sys; sys.modules.update(dict.fromkeys({OUR_PACKAGES}))\n" if without_us else ""
    done = subprocess.run([sys.executable, "-c", block + code], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@contextmanager
def serving(folder):
    """Serve a folder on loopback, and yield its URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
