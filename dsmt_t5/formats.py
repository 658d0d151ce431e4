"""Rows of sentences and trees, as the inputs and targets of each fine-tuning format."""

from collections.abc import Iterable, Mapping
from random import Random

from datasets import Dataset

from dataset_builders.mixing.noise import with_odd_word
from dataset_builders.prompts import (
    TREE_MARK,
    compact_prompt,
    escape_marks,
    sentence_answer,
    sentence_prompt,
    tree_prompt,
)
from dsmt_t5.names import TREE_FORMATS
from dsmt_t5.prose import Prose
from dsmt_t5.settings import FormatName, ScpgSettings
from syntax_trees import InputError, Tree, TreeError, read_tree, template

Row = Mapping[str, str]

COLUMNS: dict[FormatName, tuple[str, ...]] = {
    "target_based": ("source", "target", "source_tree", "target_tree"),
    "scpg_c": ("source", "target", "source_tree", "exemplar_tree"),
    "scpg_s": ("source", "exemplar", "target", "exemplar_tree"),
    "compact": ("source", "exemplar", "target", "exemplar_tree", "target_tree"),
}
INGREDIENT = "ingredient"
"""The column of a mix's rows that has their place in `mix`."""

_OTHER_HEIGHTS = (3, 3, 4, 4, 6, 7, None, None)


def tree_in(row: Row, column: str) -> Tree:
    try:
        return read_tree(row[column])
    except TreeError as error:
        raise TreeError(f"{column}, {error}") from None


def _compact(row: Row, settings: ScpgSettings, height: int, prose: Prose | None, rng: Random) -> tuple[str, str]:
    shares = (settings.mix[int(row[INGREDIENT])].shares if INGREDIENT in row else None) or settings
    source, target, exemplar = (
        prose.write(row[name]) if prose else row[name] for name in ("source", "target", "exemplar")
    )
    if rng.random() < shares.odd_word_share:
        source, target = with_odd_word(source, target, tree_in(row, "target_tree"), rng)
    shape: Tree | str = exemplar
    if shares.free_share and rng.random() < shares.free_share:
        shape = ""
    elif not exemplar or rng.random() >= shares.exemplar_share:
        mined = exemplar and rng.random() < shares.mined_template_share
        cut = rng.choice(_OTHER_HEIGHTS) if rng.random() < shares.other_height_share else height
        shape = template(tree_in(row, "exemplar_tree" if mined else "target_tree"), cut)
    return compact_prompt(source, shape), escape_marks(target)


def _example(row: Row, settings: ScpgSettings, height: int, prose: Prose | None, rng: Random) -> tuple[str, str]:
    if missing := [name for name in COLUMNS[settings.format] if not isinstance(row[name], str)]:
        raise InputError(f"{missing[0]} is not text; mend or remove the row")
    if settings.format == "compact":
        return _compact(row, settings, height, prose, rng)
    if settings.format in TREE_FORMATS:
        shape = tree_in(row, COLUMNS[settings.format][-1])
        return tree_prompt(row["source"], tree_in(row, "source_tree"), shape, height), escape_marks(row["target"])
    answer = sentence_answer(row["target"], tree_in(row, "exemplar_tree"), height)
    if rng.random() >= settings.tree_share:  # the tree is most of a target's tokens, and so of the time of a step
        answer = answer.partition(TREE_MARK)[0] + TREE_MARK
    return sentence_prompt(row["source"], row["exemplar"]), answer


def examples_of(
    rows: Iterable[Row], settings: ScpgSettings, height: int, seed: int, prose: Prose | None = None
) -> Dataset:
    """The columns `input` and `target`. With `prose`, the `compact` format takes the rows to be tokenised."""
    rng, inputs, targets = Random(seed), [], []
    for number, row in enumerate(rows, 1):
        try:
            prompt, answer = _example(row, settings, height, prose, rng)
        except InputError as error:
            raise type(error)(f"row {number}: {error}") from None
        inputs.append(prompt)
        targets.append(answer)
    return Dataset.from_dict({"input": inputs, "target": targets})
