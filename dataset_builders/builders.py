"""The `datasets` builders. Instantiate them directly: `datasets` no longer runs loading scripts."""

from collections.abc import Iterator
from typing import Any, ClassVar

import datasets
import pyarrow as pa

from corpus_files import SPLITS
from dataset_builders.mining import mine
from dataset_builders.parsed import ParsedCorpus
from dataset_builders.settings import DEPENDENCIES, PAIRS, PRETRAINING, TRIPLETS
from dataset_builders.views import VIEWS, View
from syntax_trees import InputError


class _ViewBuilder(datasets.ArrowBasedBuilder):
    VIEW: ClassVar[View]

    def __init_subclass__(cls) -> None:
        cls.DEFAULT_CONFIG_NAME = next(iter(cls.VIEW.configs))
        cls.BUILDER_CONFIGS = [
            datasets.BuilderConfig(name, datasets.Version("1.0.0"), description=config.summary)
            for name, config in cls.VIEW.configs.items()
        ]

    def __init__(self, parsed: ParsedCorpus, config_name: str | None = None, **kwargs: Any) -> None:
        name = self.VIEW.name
        if config_name is not None and config_name not in self.VIEW.configs:
            raise InputError(f"{name} has no config {config_name!r}; choose from {', '.join(self.VIEW.configs)}")
        if self.VIEW.needs_pairs and not parsed.plan.pairs:
            raise InputError(f"{name} needs pairs, and this corpus has single sentences")
        if not parsed.settings.wants(name):
            raise InputError(f"the corpus was not parsed for {name}; add it to the setting `datasets`")
        self.parsed = parsed
        super().__init__(dataset_name=name, config_name=config_name, hash=parsed.fingerprint, **kwargs)

    def _info(self) -> datasets.DatasetInfo:
        features = datasets.Features.from_arrow_schema(self.VIEW.configs[self.config.name].schema)
        return datasets.DatasetInfo(description=self.VIEW.summary, features=features)

    def _split_generators(self, dl_manager: object) -> list[datasets.SplitGenerator]:
        """`datasets` shares the list of shards among its processes. It cannot hold a split without rows."""
        rows, shards = self.VIEW.configs[self.config.name].rows, list(self.VIEW.shards(self.parsed))
        return [
            datasets.SplitGenerator(name, {"shards": shards, "split": split})
            for split, name in enumerate(SPLITS)
            if any(next(rows(self.parsed, shard, split), None) for shard in shards)
        ]

    def _generate_tables(self, shards: list[int], split: int) -> Iterator[tuple[Any, pa.Table]]:
        config = self.VIEW.configs[self.config.name]
        for at, shard in enumerate(shards):
            yield datasets.builder.Key(at, 0), pa.Table.from_batches([config.batch(self.parsed, shard, split)])


class ScpgPairs(_ViewBuilder):
    VIEW = VIEWS[PAIRS]


class ScpgTriplets(_ViewBuilder):
    VIEW = VIEWS[TRIPLETS]

    def _split_generators(self, dl_manager: object) -> list[datasets.SplitGenerator]:
        mine(self.parsed)
        return super()._split_generators(dl_manager)


class PretrainingTasks(_ViewBuilder):
    VIEW = VIEWS[PRETRAINING]


class DependencySentences(_ViewBuilder):
    VIEW = VIEWS[DEPENDENCIES]
