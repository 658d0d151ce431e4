from pathlib import Path

import pytest

import scpg.recipes
from scpg.recipes import load_recipe
from syntax_trees import InputError

NAMES = sorted(path.stem for path in Path(scpg.recipes.__file__).parent.glob("*.yaml"))
ABLATIONS = [name for name in NAMES if name.startswith("paper-")]


def test_overrides(tmp_path):
    assert load_recipe("cpu").scpg.max_examples > load_recipe("quick").scpg.max_examples
    (tmp_path / "mine.yaml").write_text("scpg: {learning_rate: 1e-4, epochs: 9}")
    recipe = load_recipe(str(tmp_path / "mine.yaml"), ["epochs=2", "data.both_directions=true"])
    assert (recipe.scpg.learning_rate, recipe.scpg.epochs, recipe.data.both_directions) == (1e-4, 2, True)
    assert load_recipe("quick", ["epochs=9", "models=ckpara"]).ckpara.epochs == 9


@pytest.mark.parametrize("name", ["paper", *ABLATIONS])
def test_the_paper_and_its_ablations_start_from_t5_base(name):
    recipe = load_recipe(name)
    assert getattr(recipe, [*recipe.stages, "scpg"][0]).base_model == "google-t5/t5-base"
    assert (recipe.scpg.learning_rate, recipe.scpg.batch_size * recipe.scpg.accumulation) == (6e-5, 128)
    assert (recipe == load_recipe("paper")) == (name == "paper")


@pytest.mark.parametrize(
    ("name", "stages", "datasets"),
    [
        ("quick", [], ["scpg-triplets", "dependency-sentences"]),
        ("paper", ["stage1", "stage2"], ["scpg-triplets", "pretraining-tasks"]),
        ("paper-no-stage1", ["stage2"], ["scpg-triplets", "pretraining-tasks"]),
        ("paper-plain-t5", [], ["scpg-triplets"]),
        ("paper-5-percent", ["stage1", "stage2"], ["scpg-pairs", "pretraining-tasks"]),
        ("paper-pairs-on-exemplars", ["stage1", "stage2"], ["scpg-pairs", "scpg-triplets", "pretraining-tasks"]),
    ],
)
def test_a_run_has_the_steps_that_its_model_needs(name, stages, datasets):
    assert (load_recipe(name).stages, load_recipe(name).datasets) == (stages, datasets)


def test_a_file_extends_its_neighbour(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: paper\nscpg: {epochs: 2}")
    (tmp_path / "b.yaml").write_text("extends: a.yaml\nscpg: {beams: 9}")
    settings = load_recipe(str(tmp_path / "b.yaml")).scpg
    assert (settings.epochs, settings.beams, settings.learning_rate) == (2, 9, 6e-5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: mine.yaml", "extends itself"),
        ("extends: nothing", "no recipe 'nothing'"),
        ("- scpg", "must have sections"),
        (
            "scpg: {format: compact, mix: [{files: [a], examples: 1, weight: 2}]}",
            "scpg.mix.0.weight; choose from files",
        ),
        ("scpg: {mix: [{files: [a], examples: 1}]}", "needs format: compact"),
        ("scpg: {tested_on: target}", "scpg_s takes no template"),
        ("stage2: {task: parsing}", "choose from treeposition_indexing"),
        ("stage1: {betas: [0.9, 1]}", "under 1"),
    ],
)
def test_a_flawed_recipe_is_refused(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_recipe(str(tmp_path / "mine.yaml"))
