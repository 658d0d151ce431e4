"""Share work among the processes of a `torchrun` or Accelerate launch, and among each one's workers."""

import os
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

from joblib import Parallel, delayed

from model_kit.progress import new_bar
from syntax_trees import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

# The others wait while the first process reads a corpus, which can take hours.
_PATIENCE = timedelta(days=2)


@cache
def _group() -> Any:
    """Join the launch as `Trainer` will, which also picks this process's GPU."""
    import torch
    from accelerate import PartialState

    PartialState(cpu=not torch.cuda.is_available())
    return torch.distributed.new_group(backend="gloo", timeout=_PATIENCE)


class Team:
    """All processes of a launch must make the same calls, and see the same folders."""

    def __init__(self, num_proc: int = 1) -> None:
        if num_proc < 1:
            raise InputError(f"num_proc must be 1 or more, not {num_proc}")
        self.num_proc = num_proc
        self.size = int(os.environ.get("WORLD_SIZE", 1))
        self.rank = int(os.environ.get("RANK", 0)) if self.size > 1 else 0
        if self.size > 1:
            _group()

    @property
    def is_first(self) -> bool:
        return self.rank == 0

    def together(self, work: Callable[[], Any]) -> list[Any]:
        """Wait for all, and return each one's result. A user's mistake in one process is raised in all."""
        if self.size == 1:
            return [work()]
        from torch.distributed import all_gather_object

        try:
            mine = work()
        except (InputError, OSError) as error:
            mine = error
        results: list[Any] = [None] * self.size
        all_gather_object(results, mine, _group())
        for result in results:
            if isinstance(result, Exception):
                raise result
        return results

    def first(self, work: Callable[[], Result]) -> Result:
        """Do the work in the first process, and give all of them its result."""
        return self.together(work if self.is_first else lambda: None)[0]

    def _results(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
        if min(self.num_proc, len(jobs)) < 2:
            return map(work, jobs)
        workers = Parallel(self.num_proc, batch_size=1, return_as="generator_unordered", max_nbytes=None)
        return workers(map(delayed(work), jobs))

    def each(self, work: Callable[[Job], Result], jobs: Sequence[Job], description: str) -> list[Result]:
        """Do each job once, somewhere. The results come in no set order."""

        def my_share() -> list[Result]:
            mine, results = jobs[self.rank :: self.size], []
            if mine:
                with new_bar(description, "shards", len(mine), disable=not self.is_first) as bar:
                    for result in self._results(work, mine):
                        results.append(result)
                        bar.update()
            return results

        return [result for share in self.together(my_share) for result in share]
