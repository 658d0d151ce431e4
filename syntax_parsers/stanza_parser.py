"""Stanza's neural pipeline behind the `Parser` protocol."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from syntax_parsers.base import Parse, Parser, ParserError, load_once
from syntax_trees import DependencyTree, phrase_spans, read_tree, tree_from_spans
from syntax_trees.errors import missing_extra

_BATCH = 1000


def _to_parse(words: tuple[str, ...], sentence: Any) -> Parse:
    tags = tuple(word.xpos or word.upos for word in sentence.words)
    heads = tuple(word.head for word in sentence.words)
    relations = tuple(word.deprel for word in sentence.words)
    tree = tree_from_spans(words, tags, phrase_spans(read_tree(str(sentence.constituency))))
    return Parse(tree, DependencyTree(words, heads, relations, tags))


def _digest(config: dict[str, Any]) -> str:
    """A retrained model can keep its name."""
    digest = hashlib.sha256()
    for name in ("pos", "depparse", "constituency"):
        with Path(config[f"{name}_model_path"]).open("rb") as model:
            digest.update(hashlib.file_digest(model, "sha256").digest())
    return digest.hexdigest()[:8]


class StanzaParser(Parser):
    """Stanza's default English models, downloaded on first use into `folder` or Stanza's own cache."""

    def __init__(self, folder: str | None = None) -> None:
        try:
            import stanza
            from stanza.resources.common import DEFAULT_MODEL_DIR
        except ImportError as error:
            raise ParserError(missing_extra("Stanza", "stanza")) from error
        self.folder = folder = folder or DEFAULT_MODEL_DIR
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
        self._signature += f":{_digest(self.pipeline.config)}"

    def __reduce__(self) -> tuple[object, ...]:
        return load_once, (self.signature, type(self), self.folder)

    @property
    def signature(self) -> str:
        return self._signature

    def parse_words(self, sentences: list[tuple[str, ...]]) -> Iterator[Parse]:
        for at in range(0, len(sentences), _BATCH):
            batch = sentences[at : at + _BATCH]
            document = self.pipeline([list(words) for words in batch])
            yield from (_to_parse(*pair) for pair in zip(batch, document.sentences, strict=True))
