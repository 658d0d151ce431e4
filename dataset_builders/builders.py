"""The `datasets` builders. Instantiate them directly: `datasets` no longer runs loading scripts."""

import hashlib
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, ClassVar

import datasets

from dataset_builders.pairs import Corpus, Pair, Skipped
from dataset_builders.settings import DataSettings
from dataset_builders.splits import SPLITS, split_pairs, usable_pairs
from dataset_builders.triplets import Mined, Rows, mine_triplets
from model_cards.record import fingerprint
from model_kit.progress import progress
from syntax_parsers import Parser
from syntax_trees import InputError


@cache
def _code_hash() -> str:
    """The builder cache does not notice changes of code by itself."""
    packages = ("dataset_builders", "syntax_parsers", "syntax_trees")
    sources = sorted(
        path.read_bytes() for name in packages for path in files(name).iterdir() if path.name[-3:] == ".py"
    )
    return hashlib.sha256(b"".join(sources)).hexdigest()


class _RowsBuilder(datasets.GeneratorBasedBuilder):
    VERSION = datasets.Version("1.0.0")
    NAME: ClassVar[str]
    SUMMARY: ClassVar[str]
    COLUMNS: ClassVar[dict[str, str]]

    def __init__(self, inputs: object, **kwargs: Any) -> None:
        self.fingerprint = fingerprint(self.NAME, inputs, _code_hash())
        super().__init__(dataset_name=self.NAME, hash=self.fingerprint, **kwargs)

    @property
    def rows(self) -> dict[str, Rows]:
        raise NotImplementedError

    def _info(self) -> datasets.DatasetInfo:
        features = datasets.Features({name: datasets.Value("string") for name in self.COLUMNS})
        return datasets.DatasetInfo(description=self.SUMMARY, features=features)

    def _split_generators(self, dl_manager: object) -> list[datasets.SplitGenerator]:
        # The work is done here, because an error in `_generate_examples` loses its message.
        # Rows go as a tuple, because `datasets` shards every list.
        return [datasets.SplitGenerator(name, {"rows": tuple(self.rows[name])}) for name in SPLITS]

    def _generate_examples(self, rows: Rows) -> Iterator[tuple[int, dict[str, str]]]:
        return enumerate(rows)


class ScpgPairs(_RowsBuilder):
    """Filters, splits and parses a corpus."""

    NAME = "scpg-pairs"
    SUMMARY = "Paraphrase pairs with their constituency trees, for target-based syntactically controlled paraphrasing."
    COLUMNS: ClassVar = {
        "source": "a sentence",
        "target": "its paraphrase",
        "source_tree": "the source's full tree, with words",
        "target_tree": "the target's",
    }

    def __init__(
        self,
        corpus: Corpus,
        parser: Parser,
        settings: DataSettings | None = None,
        pretokenized: bool = False,
        seed: int = 0,
        **kwargs: Any,
    ) -> None:
        self.corpus, self.parser, self.pretokenized, self.seed = corpus, parser, pretokenized, seed
        self.settings = settings or DataSettings()
        self.used = self.settings.model_dump() | {"pretokenized": pretokenized, "seed": seed}
        super().__init__([vars(corpus), parser.signature, self.used], **kwargs)

    @cached_property
    def filtered(self) -> tuple[list[Pair], list[Skipped]]:
        """The usable pairs, and every row of the file that gave none."""
        pairs, skipped = usable_pairs(self.corpus.pairs, self.settings, self.pretokenized)
        return pairs, sorted(self.corpus.skipped + skipped)

    @cached_property
    def rows(self) -> dict[str, Rows]:
        pairs, skipped = self.filtered
        try:
            splits = split_pairs(pairs, self.settings, self.seed)
        except InputError as error:
            first = f" ({len(skipped)} rows were skipped; row {skipped[0].row}: {skipped[0].reason})" if skipped else ""
            raise InputError(f"{self.corpus.name}: {error}{first}") from None
        texts = list({text: None for pair in pairs for text in (pair.source, pair.target)})
        with progress("parsing", "sentences") as report:
            parses = self.parser.parse(texts, self.pretokenized, report)
        trees = {text: str(parse.tree) for text, parse in zip(texts, parses, strict=True)}
        return {
            name: [
                {"source": source, "target": target, "source_tree": trees[source], "target_tree": trees[target]}
                for source, target, _ in rows
            ]
            for name, rows in splits.items()
        }


class ScpgTriplets(_RowsBuilder):
    """Mines an exemplar for the pairs of a `ScpgPairs`, whose parses it reuses."""

    NAME = "scpg-triplets"
    SUMMARY = "Paraphrase pairs, each with an exemplar: a training sentence with the target's shape and other words."
    COLUMNS: ClassVar = {
        "source": "a sentence",
        "exemplar": "an unrelated sentence whose tree is close to the target's",
        "target": "the source's paraphrase",
        "source_tree": "the source's full tree, with words",
        "exemplar_tree": "the exemplar's",
        "target_tree": "the target's",
    }

    def __init__(self, pairs: ScpgPairs, **kwargs: Any) -> None:
        self.pairs = pairs
        super().__init__(pairs.fingerprint, **kwargs)

    @cached_property
    def mined(self) -> Mined:
        self.pairs.download_and_prepare()
        return mine_triplets(self.pairs.as_dataset(), self.pairs.settings, self.pairs.seed)

    @property
    def rows(self) -> dict[str, Rows]:
        return self.mined.splits
