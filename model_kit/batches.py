"""Put examples of similar length together."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

_BATCHES_SORTED_TOGETHER = 50


def fill_batches(order: Iterable[int], sizes: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Cut `order` into runs whose padded size stays within the budget."""
    batch: list[int] = []
    longest = 0
    for index in order:
        if batch and max(longest, sizes[index]) * (len(batch) + 1) > budget:
            yield batch
            batch, longest = [], 0
        batch.append(index)
        longest = max(longest, sizes[index])
    if batch:
        yield batch


def training_order(lengths: Sequence[int], count: int, batch_size: int, seed: int) -> list[int]:
    """The indices of `count` examples, epoch after epoch, in shuffled batches of similar length.

    `Trainer`'s own grouping by length draws another order when a run resumes.
    """
    rng = Random(seed)
    stream: list[int] = []
    while len(stream) < count:
        stream += rng.sample(range(len(lengths)), len(lengths))
    whole = count - count % batch_size
    order = []
    for start in range(0, whole, batch_size * _BATCHES_SORTED_TOGETHER):
        pool = stream[start : min(start + batch_size * _BATCHES_SORTED_TOGETHER, whole)]
        pool.sort(key=lambda index: lengths[index] + rng.random())
        batches = [pool[at : at + batch_size] for at in range(0, len(pool), batch_size)]
        rng.shuffle(batches)
        order += [index for batch in batches for index in batch]
    return order + stream[whole:count]
