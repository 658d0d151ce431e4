"""Filter, split and shard single sentences or a treebank, in flat memory."""

import json
from collections.abc import Iterator
from itertools import combinations, groupby
from typing import Any

from corpus_files import SPLITS, Corpus, Sentence, Skipped
from dataset_builders.plan import Planner
from dataset_builders.splits import TRAIN, overlap_name, split_number, splits_to_draw
from dataset_builders.storage import text_key

MAX_DEPTH = 100


def _own_parse(sentence: Sentence) -> str:
    own = vars(sentence.dependencies) if sentence.dependencies else {}
    return json.dumps(own | {"tree": str(sentence.tree)} if sentence.tree else own)


def _usable(corpus: Corpus, planner: Planner) -> Iterator[tuple[object, ...]]:
    for entry in corpus:
        if isinstance(entry, Skipped):
            planner.skip(entry)
            continue
        assert isinstance(entry, Sentence)
        flaw = planner.flaw(entry.text, planner.pretokenized or bool(entry.tree or entry.dependencies))
        if not flaw and entry.tree and entry.tree.depth() > MAX_DEPTH:
            flaw = f"the tree is over {MAX_DEPTH} levels deep"
        if flaw:
            planner.skip(Skipped(entry.file, entry.row, flaw, entry.text))
            continue
        planner.plan.has_own_trees |= entry.tree is not None
        planner.plan.has_own_dependencies |= entry.dependencies is not None
        split, draw = split_number(entry.split), planner.draw(entry.text)
        yield text_key(entry.text), entry.text, split, draw, _own_parse(entry), entry.file, entry.row


def plan_sentences(corpus: Corpus, planner: Planner) -> None:
    def values(query: str, *parameters: int) -> list[int]:
        return [value for (value,) in planner.database.execute(query, parameters)]

    planner.database.execute("CREATE TABLE rows (key, text, split, draw, own, file, row)")
    planner.database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?, ?)", _usable(corpus, planner))
    planner.database.execute("CREATE INDEX draws ON rows (split, draw)")
    own = [split for split in values("SELECT DISTINCT split FROM rows ORDER BY split") if split != TRAIN]
    planner.plan.own_splits = [SPLITS[split] for split in own]
    (count,) = values("SELECT COUNT(*) FROM (SELECT DISTINCT draw FROM rows WHERE split = ?)", TRAIN)
    drawn = [split for split, size in splits_to_draw(count, own, planner.settings).items() for _ in range(size)]
    lowest = values(
        "SELECT DISTINCT draw FROM rows WHERE split = ? AND draw NOT IN (SELECT draw FROM rows WHERE split > ?)"
        " ORDER BY draw LIMIT ?",
        *(TRAIN, TRAIN, len(drawn)),
    )
    moved = dict(zip(lowest, drawn, strict=False))
    shared = "SELECT COUNT(*) FROM rows WHERE split = ? AND draw IN (SELECT draw FROM rows WHERE split = ?)"
    for a, b in combinations(range(len(SPLITS)), 2):
        planner.plan.overlap[overlap_name(a, b)] = {"shared sentence": values(shared, b, a)[0]}

    def distinct() -> Iterator[dict[str, Any]]:
        rows = planner.database.execute("SELECT text, split, draw, own, file, row FROM rows ORDER BY key, text, rowid")
        for text, copies in groupby(rows, lambda row: row[0]):
            sentence: dict[str, Any] = {"text": text, "roles": 0}
            for _, split, draw, parse, file, row in copies:
                role = 1 << moved.get(draw, split)
                if sentence["roles"] & role:
                    planner.skip(Skipped(file, row, "repeated sentence", text))
                sentence = json.loads(parse) | sentence | {"roles": sentence["roles"] | role}
            yield sentence

    planner.write_shards(distinct())
