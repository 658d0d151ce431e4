"""DSMT-T5's pre-training tasks. A new task is one function and one line of `TASKS`."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Literal

from dataset_builders.tasks import masking, structure, syntax
from dataset_builders.tasks.example import Example
from syntax_trees import DEFAULT_HEIGHT, Tree

__all__ = ["STAGES", "TASKS", "Example", "Task", "draw_task"]

STAGES = ("stage1", "stage2")


@dataclass(frozen=True)
class Task:
    function: Callable[..., Example]
    """Takes a tree and a random generator; with `cuts`, also the pruning height."""
    stage: Literal["stage1", "stage2"]
    share: float
    """Its weight in its stage's mix."""
    cuts: bool = False

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").partition("\n")[0]

    def __call__(self, tree: Tree, rng: Random, height: int = DEFAULT_HEIGHT) -> Example:
        """Make an example of a full tree. Stage 1 sees only its structure."""
        if self.stage == "stage1":
            tree = structure.anonymize(tree, rng)
        return self.function(tree, rng, height) if self.cuts else self.function(tree, rng)


TASKS = {
    "treeposition_indexing": Task(structure.treeposition_indexing, "stage1", 2 / 7),
    "tree_forming": Task(structure.tree_forming, "stage1", 1 / 7),
    "node_deletion": Task(structure.node_deletion, "stage1", 1 / 7),
    "height_selection": Task(structure.height_selection, "stage1", 1 / 7),
    "tree_interpreting": Task(structure.tree_interpreting, "stage1", 2 / 7),
    "mask_filling": Task(masking.mask_filling, "stage2", 0.6),
    "tree_pruning": Task(syntax.tree_pruning, "stage2", 0.4 / 7, cuts=True),
    "pruned_tree_completion": Task(syntax.pruned_tree_completion, "stage2", 0.4 / 7, cuts=True),
    "production_detection": Task(syntax.production_detection, "stage2", 0.4 / 7),
    "pos_tagging": Task(syntax.pos_tagging, "stage2", 0.4 / 7),
    "constituency_searching": Task(syntax.constituency_searching, "stage2", 0.4 / 7),
    "constituency_discrimination": Task(syntax.constituency_discrimination, "stage2", 0.4 / 7),
    "pruned_tree_parse": Task(syntax.pruned_tree_parse, "stage2", 0.4 / 7, cuts=True),
}


def draw_task(stage: str, rng: Random) -> str:
    """The name of one of a stage's tasks, by their shares."""
    shares = {name: task.share for name, task in TASKS.items() if task.stage == stage}
    return rng.choices(list(shares), list(shares.values()))[0]
