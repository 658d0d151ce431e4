"""Turn parsed pairs into triplets."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from dataset_builders.mining import ExemplarIndex, Sentence, overlap
from dataset_builders.settings import DataSettings
from model_kit.progress import new_bar
from syntax_trees import DEFAULT_HEIGHT, InputError, read_tree, template
from syntax_trees.edit_distance import edit_distances

Rows = list[dict[str, str]]
Triplet = tuple[Sentence, Sentence, Sentence]


@dataclass(frozen=True)
class Mined:
    splits: dict[str, Rows]
    dropped: dict[str, int]
    statistics: dict[str, float]


def _distances(pairs: Sequence[tuple[Sentence, Sentence]], height: int | None = None) -> list[int]:
    first, second = ([template(pair[side].tree, height) for pair in pairs] for side in (0, 1))
    return edit_distances(first, second).tolist()


def _row(triplet: Triplet) -> dict[str, str]:
    sides = dict(zip(("source", "exemplar", "target"), triplet, strict=True))
    return {name: side.text for name, side in sides.items()} | {
        f"{name}_tree": str(side.tree) for name, side in sides.items()
    }


def _statistics(triplets: list[Triplet], least_ted: int) -> dict[str, float]:
    distances = _distances([triplet[1:] for triplet in triplets], DEFAULT_HEIGHT)
    return {
        "least TED of source and target": least_ted,
        "training exemplars with the target's height-5 template, share": round(distances.count(0) / len(distances), 3),
        "mean height-5 TED of training exemplar and target": round(fmean(distances), 2),
        "mean word F1 of training exemplar and target": round(fmean(overlap(*triplet[1:]) for triplet in triplets), 3),
    }


def mine_triplets(splits: Mapping[str, Iterable[Mapping[str, str]]], settings: DataSettings, seed: int) -> Mined:
    """Give an exemplar from the `train` split to each pair whose sides differ enough in shape."""

    @cache
    def sentence(text: str, tree: str) -> Sentence:
        return Sentence.of(text, read_tree(tree))

    pairs = {
        name: [
            (sentence(row["source"], row["source_tree"]), sentence(row["target"], row["target_tree"])) for row in rows
        ]
        for name, rows in splits.items()
    }
    distances = {name: _distances(rows) for name, rows in pairs.items()}
    least_ted = sorted(distances["train"])[int(settings.min_ted_quantile * len(pairs["train"]))]
    index = ExemplarIndex({side.text: side for pair in pairs["train"] for side in pair}.values(), settings, seed)

    dropped: Counter[str] = Counter()
    triplets: dict[str, list[Triplet]] = {}
    for name, rows in pairs.items():
        kept = [pair for pair, distance in zip(rows, distances[name], strict=True) if distance >= least_ted]
        with new_bar(f"mining {name}", "pairs", len(kept)) as bar:
            found = {}
            for at, exemplar in index.search(kept):
                found[at] = exemplar
                bar.update()
        triplets[name] = [(source, like, target) for at, (source, target) in enumerate(kept) if (like := found[at])]
        dropped["source and target too close in shape"] += len(rows) - len(kept)
        dropped["no exemplar found"] += len(kept) - len(triplets[name])
        if not triplets[name]:
            raise InputError(
                f"no pair of the {name} split made a triplet ({len(rows) - len(kept)} were too close in shape,"
                f" {len(kept)} found no exemplar); give more varied pairs, or try --set data.min_ted_quantile=0"
            )
    rows_by_split = {name: [_row(triplet) for triplet in rows] for name, rows in triplets.items()}
    return Mined(rows_by_split, dict(+dropped), _statistics(triplets["train"], least_ted))
