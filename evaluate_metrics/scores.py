"""A corpus score that keeps its rows, so that it can be resampled and sliced."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Score:
    """`statistics` has one line of numbers for each row. `combine` makes the score from their sum."""

    statistics: Floats
    combine: Callable[[Floats], float]
    signature: str

    @classmethod
    def mean(cls, rows: Sequence[float] | Floats, signature: str, scale: float = 1) -> "Score":
        statistics = np.column_stack([scale * np.asarray(rows, float), np.ones(len(rows))])
        return cls(statistics, lambda total: total[0] / total[1], signature)

    def __len__(self) -> int:
        return len(self.statistics)

    @property
    def value(self) -> float:
        return float(self.combine(self.statistics.sum(0)))

    @property
    def rows(self) -> list[float]:
        return [float(self.combine(row)) for row in self.statistics]

    def select(self, rows: Sequence[int]) -> "Score":
        return Score(self.statistics[list(rows)], self.combine, self.signature)

    def over(self, other: "Score") -> "Score":
        """This score divided by another of the same rows. It is NaN where that one is 0."""
        width = self.statistics.shape[1]

        def ratio(total: Floats) -> float:
            return self.combine(total[:width]) / (other.combine(total[width:]) or np.nan)

        return Score(np.hstack([self.statistics, other.statistics]), ratio, self.signature)
