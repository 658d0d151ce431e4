import math

import numpy as np
import pytest
from nltk.metrics import AnnotationTask, interval_distance
from scipy import stats

from evaluate_metrics.agreement import krippendorff_alpha
from evaluate_metrics.scores import Score
from evaluate_metrics.significance import interval, paired_p_value, resample, seeds_p_value
from evaluate_metrics.text import bleu
from syntax_trees.text_files import read_lines


def test_the_bootstrap_of_a_mean_agrees_with_the_t_distribution():
    rng = np.random.default_rng(0)
    first = rng.normal(50, 10, 400)
    second = first + rng.normal(0.1, 2, 400)
    a, b = Score.mean(first, ""), Score.mean(second, "")
    assert interval(resample(a, 4000)) == pytest.approx(stats.ttest_1samp(first, 0).confidence_interval(), abs=0.08)
    p_value = paired_p_value(b.value - a.value, resample(b, 4000) - resample(a, 4000))
    assert p_value == pytest.approx(stats.ttest_rel(first, second).pvalue, abs=0.03)
    assert paired_p_value(0, resample(a) - resample(a)) == 1


def test_the_interval_of_aesops_bleu(data):
    files = ("system-outputs/aesop.tab1-paranmt-h4.txt", "test.ref.txt")
    score = bleu(*(read_lines(data / "paranmt-small" / name) for name in files), "published")
    assert interval(resample(score)) == pytest.approx((21.2, 24.5), abs=0.3)


def test_the_t_test_over_seeds_worked_out_on_paper():
    # Means 5 and 2, both variances 1: t = 3 / sqrt(2 / 3), with 4 degrees of freedom.
    tail = stats.t.sf(3 / math.sqrt(2 / 3), 4)
    assert seeds_p_value([4, 5, 6], [1, 2, 3], "standard", True) == pytest.approx(2 * tail)
    assert seeds_p_value([4, 5, 6], [1, 2, 3], "published", True) == pytest.approx(tail)
    assert seeds_p_value([4, 5, 6], [1, 2, 3], "published", False) == pytest.approx(1 - tail)


def test_a_ratio_is_of_corpus_scores():
    ratio = Score.mean([1, 3], "").over(Score.mean([0, 8], ""))
    assert ratio.value == 0.5
    assert math.isnan(ratio.select([0]).value)


def test_alpha_agrees_with_nltk_with_missing_ratings():
    rng = np.random.default_rng(0)
    items = [np.clip(rng.integers(3) + rng.integers(-1, 1, rng.integers(1, 4)), 0, 2).tolist() for _ in range(60)]
    triples = [(rater, item, value) for item, values in enumerate(items) for rater, value in enumerate(values)]
    assert krippendorff_alpha(items) == pytest.approx(AnnotationTask(triples, interval_distance).alpha())
    assert math.isnan(krippendorff_alpha([[1], [2]]))
