"""Stanza's neural pipeline behind the `Parser` protocol."""

from collections.abc import Iterator
from typing import Any

from syntax_parsers.base import Parse, Parser, ParserError
from syntax_trees import DependencyTree, phrase_spans, read_tree, tree_from_spans

_BATCH = 1000


def _to_parse(words: tuple[str, ...], sentence: Any) -> Parse:
    tags = tuple(word.xpos or word.upos for word in sentence.words)
    heads = tuple(word.head for word in sentence.words)
    relations = tuple(word.deprel for word in sentence.words)
    tree = tree_from_spans(words, tags, phrase_spans(read_tree(str(sentence.constituency))))
    return Parse(tree, DependencyTree(words, heads, relations, tags))


class StanzaParser(Parser):
    """Stanza's default English models, downloaded on first use into `folder` or Stanza's own cache."""

    def __init__(self, folder: str | None = None) -> None:
        try:
            import stanza
            from stanza.resources.common import DEFAULT_MODEL_DIR
        except ImportError as error:
            raise ParserError('Stanza is not installed; in the scpg folder, run: pip install ".[stanza]"') from error
        folder = folder or DEFAULT_MODEL_DIR
        try:
            self.pipeline = stanza.Pipeline(
                "en",
                dir=folder,
                processors="tokenize,pos,lemma,depparse,constituency",
                tokenize_pretokenized=True,
                download_method="reuse_resources",
                logging_level="ERROR",
            )
        except (OSError, ValueError) as error:
            cause = " ".join(str(error).split())[:200]
            raise ParserError(
                f"Stanza's English models are not in {folder} and could not be downloaded ({cause});"
                " run stanza.download('en') where the network allows it and copy that folder, or use --parser builtin"
            ) from error
        packages = {name: models[0].package for name, models in self.pipeline.load_list}
        self._signature = f"stanza-{stanza.__version__}:{packages['constituency']}+{packages['depparse']}"

    @property
    def signature(self) -> str:
        return self._signature

    def parse_words(self, sentences: list[tuple[str, ...]]) -> Iterator[Parse]:
        for at in range(0, len(sentences), _BATCH):
            batch = sentences[at : at + _BATCH]
            document = self.pipeline([list(words) for words in batch])
            yield from (_to_parse(*pair) for pair in zip(batch, document.sentences, strict=True))
