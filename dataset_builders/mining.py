"""Give each pair an exemplar: a training sentence with the target's shape and other words."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from corpus_files import SPLITS
from dataset_builders.parsed import ParsedCorpus
from dataset_builders.plan import SKIPPED_FILE, left_out_line
from dataset_builders.plan_pairs import EXEMPLAR, SOURCE, SPLIT, TARGET
from dataset_builders.settings import TRIPLETS
from dataset_builders.shape_index import ShapeIndex
from dataset_builders.shapes import read_shapes
from dataset_builders.splits import TRAIN, Ints
from dataset_builders.storage import MAY_BE_EXEMPLAR
from model_kit.folders import replacing_file
from model_kit.progress import new_bar
from syntax_trees.edit_distance import edit_distances
from syntax_trees.forest import Forest

TOO_ALIKE = "source and target have nearly the same tree"
NO_EXEMPLAR = "no sentence of the target's length has few enough of its words"

_MEASURED_ROWS = 2000


class Mined(BaseModel):
    least_ted: int = 0
    dropped: dict[str, int] = {}
    statistics: dict[str, dict[str, float]] = {}


def _path(parsed: ParsedCorpus, shard: int) -> Path:
    return parsed.folder / "exemplars" / f"{shard}.npy"


def mined_exemplars(parsed: ParsedCorpus, shard: int) -> Ints:
    """After `mine`, the exemplar's number for each pair of a shard; -1 where the pair makes no triplet."""
    return np.load(_path(parsed, shard))


def _distances(parsed: ParsedCorpus, a: np.ndarray, b: np.ndarray, height: int | None = None) -> np.ndarray:
    heights = np.full(len(a), height or 0, np.int32)
    first, second = (Forest.read(parsed.look_up(side, "tree")) for side in (a, b))
    return edit_distances(first, second, (heights, heights) if height else None)


def _index(parsed: ParsedCorpus) -> ShapeIndex:
    shards, wanted = parsed.shards(parsed.plan.sentences), MAY_BE_EXEMPLAR | 1 << TRAIN
    shapes = read_shapes(parsed.sentences(shard)["tree"].to_pylist() for shard in shards)
    roles = np.concatenate([parsed.sentences(shard)["roles"].to_numpy() for shard in shards])
    candidates = np.flatnonzero(roles & wanted == wanted)
    return ShapeIndex(shapes, candidates, parsed.settings.length_window, parsed.settings.max_overlap)


def _search(index: ShapeIndex, pairs: np.ndarray, spread: float, rng: np.random.Generator) -> Ints:
    """Where no sentence is as far away as the draw asks, the nearest serves."""
    sources, targets, draws = pairs[:, SOURCE], pairs[:, TARGET], rng.integers(1 << 31, size=len(pairs))
    floors = np.rint(rng.random(len(pairs)) * spread * index.shapes.sizes(targets)).astype(np.int64)
    found, _ = index.search(sources, targets, draws, floors)
    again = (found < 0) & (floors > 0)
    found[again], _ = index.search(sources[again], targets[again], draws[again])
    return found


def _statistics(
    parsed: ParsedCorpus, index: ShapeIndex, pairs: np.ndarray, exemplars: Ints
) -> Iterator[tuple[str, dict[str, float]]]:
    """How near each kind of exemplar is to its target, on a sample of the triplets."""
    settings, rng = parsed.settings, np.random.default_rng(parsed.seed)
    given, mined = (
        rng.permutation(np.flatnonzero(rows))[:_MEASURED_ROWS]
        for rows in (pairs[:, EXEMPLAR] >= 0, (pairs[:, EXEMPLAR] < 0) & (exemplars >= 0))
    )
    other, spread = ("spread", settings.spread) if settings.exemplars == "nearest" else ("nearest", 0)
    kinds = {
        "given by the source": (given, exemplars[given]),
        f"{settings.exemplars} (used)": (mined, exemplars[mined]),
        f"{other} (not used)": (mined, _search(index, pairs[mined], spread, rng)),
    }
    for name, (rows, found) in kinds.items():
        if len(rows):
            edits = _distances(parsed, found, pairs[rows, TARGET], settings.height)
            same, mean = round(100 * float(np.mean(edits == 0)), 1), round(float(edits.mean()), 2)
            yield name, {"rows measured": len(edits), "% with the target's template": same, "mean TED to it": mean}


def _worth_a_triplet(parsed: ParsedCorpus, pairs: np.ndarray) -> tuple[np.ndarray, int]:
    """Which pairs differ enough in shape, and the least distance. What the user chose is never filtered."""
    if not parsed.settings.min_ted_quantile:
        return np.ones(len(pairs), bool), 0
    shards = map(parsed.pairs, parsed.shards(len(pairs)))
    edits = np.concatenate([_distances(parsed, rows[:, SOURCE], rows[:, TARGET]) for rows in shards])
    least = int(np.quantile(edits[pairs[:, SPLIT] == TRAIN], parsed.settings.min_ted_quantile, method="lower"))
    own = np.isin(pairs[:, SPLIT], [SPLITS.index(name) for name in parsed.plan.own_splits])
    return (edits >= least) | own | (pairs[:, EXEMPLAR] >= 0), least


def _list_dropped(parsed: ParsedCorpus, by_reason: dict[str, np.ndarray]) -> dict[str, int]:
    with (parsed.folder / f"{TRIPLETS}-{SKIPPED_FILE}").open("w", encoding="utf-8") as file:
        for reason, pairs in by_reason.items():
            for rows in np.array_split(pairs, len(pairs) // parsed.settings.shard_rows + 1):
                texts = zip(*(parsed.look_up(rows[:, side], "text") for side in (SOURCE, TARGET)), strict=True)
                file.writelines(left_out_line(TRIPLETS, reason, "\t".join(pair)) for pair in texts)
    return {reason: len(pairs) for reason, pairs in by_reason.items() if len(pairs)}


def mine(parsed: ParsedCorpus) -> Mined:
    """Find and store the exemplars of the shards that have none yet."""
    saved, settings = parsed.folder / "mined.json", parsed.settings
    if saved.exists():
        return Mined.model_validate_json(saved.read_bytes())
    pairs, spread = parsed.pairs(), settings.spread if settings.exemplars == "spread" else 0
    with new_bar("mining", "pairs", len(pairs)) as bar:
        (worth, least), index = _worth_a_triplet(parsed, pairs), _index(parsed)
        for shard in parsed.shards(len(pairs)):
            rows, kept = parsed.pairs(shard), worth[shard * settings.shard_rows :][: settings.shard_rows]
            if not _path(parsed, shard).exists():
                exemplars = rows[:, EXEMPLAR].copy()
                lacking = kept & (exemplars < 0)
                exemplars[lacking] = _search(index, rows[lacking], spread, np.random.default_rng([parsed.seed, shard]))
                with replacing_file(_path(parsed, shard)) as partial, partial.open("wb") as file:
                    np.save(file, exemplars)
            bar.update(len(rows))
    found = np.concatenate([mined_exemplars(parsed, shard) for shard in parsed.shards(len(pairs))])
    dropped = _list_dropped(parsed, {TOO_ALIKE: pairs[~worth], NO_EXEMPLAR: pairs[worth & (found < 0)]})
    mined = Mined(least_ted=least, dropped=dropped, statistics=dict(_statistics(parsed, index, pairs, found)))
    with replacing_file(saved) as partial:
        partial.write_text(mined.model_dump_json(), encoding="utf-8")
    return mined
