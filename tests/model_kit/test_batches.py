from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from model_kit.batches import fill_batches, training_order

lengths = st.lists(st.integers(1, 30), min_size=1, max_size=40)


@given(lengths, st.integers(1, 60))
def test_filled_batches_keep_the_order_and_the_budget(sizes, budget):
    batches = list(fill_batches(range(len(sizes)), sizes, budget))
    assert [index for batch in batches for index in batch] == list(range(len(sizes)))
    assert all(len(batch) == 1 or len(batch) * max(sizes[index] for index in batch) <= budget for batch in batches)


@given(lengths, st.integers(1, 200), st.integers(1, 8))
def test_every_example_is_seen_equally_often(sizes, count, batch_size):
    seen = Counter(training_order(sizes, count, batch_size, seed=0))
    assert seen.total() == count
    assert {seen[index] - count // len(sizes) for index in range(len(sizes))} <= {0, 1}
