"""A corpus that is filtered, split and parsed, as shards on disk. Every dataset is a view of one."""

import hashlib
import math
import sqlite3
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from corpus_files import Corpus
from dataset_builders.parse_cache import ParseCache
from dataset_builders.plan import Plan, Planner, unparsed_shard
from dataset_builders.plan_pairs import PAIRS_FILE, plan_pairs
from dataset_builders.plan_sentences import plan_sentences
from dataset_builders.settings import DEPENDENCIES, PAIRS, PRETRAINING, TRIPLETS, DataSettings
from dataset_builders.storage import MAKES_TASKS, PARSES, SENTENCES, code_hash, read_batch, write_batches
from model_cards.record import fingerprint
from model_kit.folders import replacing_file
from model_kit.progress import new_bar
from model_kit.team import Team
from syntax_parsers import Parser
from syntax_trees import InputError

CACHE_FOLDER = ".parses"
WORK_PREFIX = ".build-"

_SPLIT_SETTINGS = {"max_words", "both_directions", "held_out_share", "held_out_limit"}


@dataclass(frozen=True)
class ParsedCorpus:
    folder: Path
    settings: DataSettings
    seed: int
    fingerprint: str
    plan: Plan = field(compare=False)

    def shards(self, rows: int) -> range:
        return range(math.ceil(rows / self.settings.shard_rows))

    def shard_path(self, number: int) -> Path:
        return self.folder / "parsed" / f"{number}.arrow"

    def sentences(self, shard: int) -> pa.RecordBatch:
        """Rows of `SENTENCES`."""
        return read_batch(self.shard_path(shard))

    def pairs(self, shard: int | None = None) -> NDArray[np.int32]:
        """One shard's rows of the pairs file, or all of them."""
        pairs, size = np.load(self.folder / PAIRS_FILE, mmap_mode="r"), self.settings.shard_rows
        return np.array(pairs if shard is None else pairs[shard * size : (shard + 1) * size])

    def look_up(self, numbers: np.ndarray, column: str) -> list[Any]:
        """A column of the sentences with these numbers."""
        shards, rows = np.divmod(numbers, self.settings.shard_rows)
        found = np.empty(len(numbers), object)
        for shard in np.unique(shards):
            found[shards == shard] = self.sentences(shard)[column].take(rows[shards == shard]).to_numpy(False)
        return found.tolist()


def build_fingerprint(corpus: Corpus, parser: Parser, settings: DataSettings, pretokenized: bool, seed: int) -> str:
    """A hash of what decides the splits, then one of all else that decides the datasets.

    This reads the whole corpus, so a flaw in a file shows at once.
    """
    digest = hashlib.sha256()
    with new_bar("reading", "rows", delay=2) as bar:
        for entry in corpus:
            digest.update(repr(entry._replace(file="")).encode(errors="surrogatepass"))
            bar.update()
    about = [corpus.name, list(corpus.notes), list(corpus.credits), parser.signature, settings.model_dump()]
    code = code_hash("dataset_builders", "syntax_parsers", "syntax_trees")
    splits = fingerprint(digest.hexdigest(), settings.model_dump(include=_SPLIT_SETTINGS), pretokenized, seed)
    return splits + fingerprint(about, code)


def same_splits(a: str, b: str) -> bool:
    """Whether two builds, given by their fingerprints, put the same rows in the same splits."""
    return a[: len(a) // 2] == b[: len(b) // 2]


def _plan(corpus: Corpus, folder: Path, settings: DataSettings, pretokenized: bool, seed: int) -> Plan:
    saved = folder / "plan.json"
    if saved.exists():
        return Plan.model_validate_json(saved.read_bytes())
    with Planner(folder, settings, pretokenized, seed) as planner:
        try:
            (plan_pairs if corpus.has_pairs else plan_sentences)(corpus, planner)
        except InputError as error:
            first, count = planner.first_skipped, sum(planner.plan.dropped.values())
            cause = f" ({count} rows were skipped; row {first.row}: {first.reason})" if first else ""
            raise InputError(f"{corpus.name}: {error}{cause}") from None
        except sqlite3.OperationalError as error:
            raise InputError(f"cannot sort the sentences ({error}); set TMPDIR to a disk with room") from error
    with replacing_file(saved) as partial_file:
        partial_file.write_text(planner.plan.model_dump_json(), encoding="utf-8")
    return planner.plan


def _parse_shard(parsed: ParsedCorpus, cache: ParseCache, pretokenized: bool, number: int) -> int:
    """Fill in the trees that the wanted datasets need and a treebank did not give. Return how many were parsed."""
    wants = parsed.settings.wants
    all_trees = bool(parsed.plan.pairs) and (wants(PAIRS) or wants(TRIPLETS))

    def lacks(row: dict[str, Any]) -> bool:
        needs_tree = all_trees or (wants(PRETRAINING) and row["roles"] & MAKES_TASKS)
        return (needs_tree and not row["tree"]) or (wants(DEPENDENCIES) and not row["heads"])

    rows = read_batch(unparsed_shard(parsed.folder, number)).to_pylist()
    count = 0
    for has_words in (False, True):
        group = [row for row in rows if lacks(row) and bool(row["tree"] or row["heads"]) == has_words]
        parses, new = cache.parse([row["text"] for row in group], pretokenized or has_words)
        count += new
        for row in group:
            row |= {name: parses[row["text"]][name] for name in PARSES.names if row[name] is None}
    write_batches(parsed.shard_path(number), [pa.RecordBatch.from_pylist(rows, SENTENCES)])
    return count


def prepare(
    corpus: Corpus,
    cache: ParseCache,
    out: Path,
    settings: DataSettings,
    pretokenized: bool,
    seed: int,
    run: str,
    team: Team,
) -> tuple[ParsedCorpus, int]:
    """Do what is not done yet of the build with the fingerprint `run`. Also return how many sentences were parsed."""
    folder = out.absolute() / f"{WORK_PREFIX}{run}"
    plan = team.first(lambda: _plan(corpus, folder, settings, pretokenized, seed))
    parsed = ParsedCorpus(folder, settings, seed, run, plan)
    left = team.first(lambda: [at for at in parsed.shards(plan.sentences) if not parsed.shard_path(at).exists()])
    return parsed, sum(team.each(partial(_parse_shard, parsed, cache, pretokenized), left, "parsing"))


def parse_corpus(
    corpus: Corpus,
    parser: Parser,
    folder: str | Path,
    settings: DataSettings | None = None,
    pretokenized: bool = False,
    seed: int = 0,
    num_proc: int = 1,
) -> ParsedCorpus:
    """Filter, split and parse a corpus for the builders. Shards and cached parses go in `folder`."""
    settings, team = settings or DataSettings(), Team(num_proc)
    run = team.first(lambda: build_fingerprint(corpus, parser, settings, pretokenized, seed))
    cache = ParseCache(Path(folder).absolute() / CACHE_FOLDER, parser)
    return prepare(corpus, cache, Path(folder), settings, pretokenized, seed, run, team)[0]
