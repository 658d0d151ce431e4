"""How sure a score is, and whether two systems differ."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy import stats

from evaluate_metrics.scores import Floats, Score


def resample(score: Score, samples: int = 1000, seed: int = 0) -> Floats:
    """The score on bootstrap samples of its rows. One seed draws the same rows for every score of that length."""
    rng = np.random.default_rng(seed)
    counts = (np.bincount(rng.integers(len(score), size=len(score)), minlength=len(score)) for _ in range(samples))
    # Unlike a BLAS product, einsum adds in the same order for any number of threads.
    return np.array([score.combine(np.einsum("r,rs->s", count, score.statistics)) for count in counts])


def interval(resampled: Floats) -> tuple[float, float]:
    """The 95% percentile interval."""
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def paired_p_value(difference: float, resampled_differences: Floats) -> float:
    """Two-sided paired bootstrap: how often the centred differences reach the observed one."""
    if np.isnan(difference) or np.isnan(resampled_differences).any():
        return float("nan")
    extreme = np.abs(resampled_differences - difference) >= abs(difference) - 1e-12
    return float((extreme.sum() + 1) / (len(extreme) + 1))


def seeds_p_value(runs: Sequence[float], baseline: Sequence[float], protocol: str, higher_is_better: bool) -> float:
    """A t-test over training runs: Welch's, two-sided, or for `published` Student's test that `runs` are better."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # runs without variance
        if protocol == "published":
            return float(stats.ttest_ind(runs, baseline, alternative="greater" if higher_is_better else "less").pvalue)
        return float(stats.ttest_ind(runs, baseline, equal_var=False).pvalue)
