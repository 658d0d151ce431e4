"""Hold out rows so that no sentence is in two splits, and measure the overlap of splits that a user made."""

from collections.abc import Collection
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from corpus_files import SPLITS
from dataset_builders.settings import DataSettings
from syntax_trees import InputError

TRAIN, VALIDATION, TEST = range(3)

_USUAL_LEAST = 10
_LARGEST_GROUP_SHARE = 0.02

Ints = NDArray[np.int64]


def split_number(name: str) -> int:
    return SPLITS.index(name) if name else TRAIN


def splits_to_draw(rows: int, own: Collection[int], settings: DataSettings) -> dict[int, int]:
    """The size of each split that the user did not give, to be taken from this many training rows."""
    missing = [split for split in (TEST, VALIDATION) if split not in own]
    if not rows and own:
        raise InputError("it has no usable training rows; give a folder with a train split, or one file to split")
    if rows <= len(missing):
        raise InputError(f"only {rows} usable rows; three splits need at least 3")
    size = max(round(settings.held_out_share * rows), min(_USUAL_LEAST, rows // 10), 1)
    return dict.fromkeys(missing, min(size, settings.held_out_limit, (rows - 1) // max(len(missing), 1)))


def hold_out_pairs(sides: Ints, splits: Ints, sizes: dict[int, int]) -> Ints:
    """Move whole groups of pairs that shared sentences link from `TRAIN` to the splits of `sizes`.

    `sides` numbers each pair's two sentences, in a random order of the sentences. A group that touches one
    of the user's held-out rows stays where it is.
    """
    count = int(sides.max()) + 1
    _, group_of = connected_components(coo_array((np.ones(len(sides), bool), sides.T), (count, count)), directed=False)
    groups = group_of[sides[:, 0]]
    members = np.bincount(groups)
    members[groups[splits != TRAIN]] = 0
    moved, room = np.full(len(members), TRAIN), dict(sizes)
    # Quora links thousands of pairs on one topic, and such a group must not be most of a split.
    # Up to this size, groups keep their random order. Larger ones follow, the smallest first.
    small = max(_LARGEST_GROUP_SHARE * max(sizes.values(), default=0), _USUAL_LEAST)
    for group in sorted(np.flatnonzero(members), key=lambda group: max(members[group], small)):
        if not any(room.values()):
            break
        split = next((split for split, free in room.items() if members[group] <= free), TRAIN)
        if split != TRAIN:
            moved[group] = split
            room[split] -= members[group]
    # Where every group is larger than a split, as with many references for each sentence, the smallest will do.
    for split in (split for split in sizes if room[split] == sizes[split]):
        free = np.flatnonzero((members > 0) & (moved == TRAIN) & (4 * members <= len(sides)))
        if not len(free):
            raise InputError("shared sentences link nearly all pairs, so none can be held out; add unrelated pairs")
        moved[free[members[free].argmin()]] = split
    return np.where(splits == TRAIN, moved[groups], splits)


def overlap_name(earlier: int, later: int) -> str:
    return f"{SPLITS[later]} in {SPLITS[earlier]}"


def pair_overlap(sides: Ints, splits: Ints) -> dict[str, dict[str, int]]:
    """How many rows of a split have their pair (in either direction) or a sentence in an earlier split."""
    pairs = sides.min(1) * (sides.max() + 1) + sides.max(1)
    return {
        overlap_name(a, b): {
            "shared pair": int(np.isin(pairs[splits == b], pairs[splits == a]).sum()),
            "shared sentence": int(np.isin(sides[splits == b], sides[splits == a]).any(1).sum()),
        }
        for a, b in combinations(range(len(SPLITS)), 2)
    }
