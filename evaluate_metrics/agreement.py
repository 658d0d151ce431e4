"""How well raters agree."""

from collections.abc import Iterable, Sequence

import numpy as np


def krippendorff_alpha(items: Iterable[Sequence[float]]) -> float:
    """Alpha for interval data, from each item's ratings. NaN if no item has two, or all ratings are equal."""
    rated = [np.asarray(ratings, float) for ratings in items if len(ratings) > 1]
    if not rated or not (spread := np.concatenate(rated).var(ddof=1)):
        return float("nan")
    within = sum(len(ratings) * ratings.var(ddof=1) for ratings in rated) / sum(map(len, rated))
    return float(1 - within / spread)
