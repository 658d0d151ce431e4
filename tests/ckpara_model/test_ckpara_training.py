import numpy as np
import pytest
import torch

from ckpara_model import training
from ckpara_model.collating import Collator
from ckpara_model.generation import beam_search
from ckpara_model.knowledge import NEGATIVES, Corrupter, ranking_accuracy
from ckpara_model.settings import CKParaSettings
from ckpara_model.training import Material, train_ckpara
from model_kit.training import Run
from syntax_trees import DependencyTree

ANIMALS, VERBS, FOODS = ["dog", "cat", "cow", "hen"], ["ate", "saw", "took"], ["rice", "corn", "fish", "hay"]


def active(animal, verb, food):
    return DependencyTree(("the", animal, verb, food), (2, 3, 0, 3), ("det", "nsubj", "root", "obj"), ("_",) * 4)


def fronted(animal, verb, food):
    return DependencyTree((food, "the", animal, verb), (4, 3, 4, 0), ("obj", "det", "nsubj", "root"), ("_",) * 4)


MEANINGS = [(animal, verb, food) for animal in ANIMALS for verb in VERBS for food in FOODS]
SENTENCES = [shape(*meaning) for meaning in MEANINGS for shape in (active, fronted)]


@pytest.fixture
def settings(tmp_path):
    rng = np.random.default_rng(0)
    lines = (f"{word} {' '.join(map(str, rng.normal(size=16)))}\n" for word in ["the", *ANIMALS, *VERBS, *FOODS])
    (tmp_path / "glove.txt").write_text("".join(lines))
    sizes = dict.fromkeys(["text_size", "syntax_size", "hidden_size", "relation_size"], 24)
    work = {"knowledge_epochs": 400, "encoder_examples": 1500, "epochs": 25, "batch_words": 160, "learning_rate": 0.05}
    return CKParaSettings(vectors=str(tmp_path / "glove.txt"), word_dropout=0.1, **sizes, **work)


@pytest.mark.parametrize("changes", [{}, {"copying": True, "text_encoder": "bag"}])
def test_without_pairs_it_learns_to_follow_another_template(settings, tmp_path, changes):
    material = Material(SENTENCES, treebank_test=SENTENCES)
    trained = train_ckpara(material, settings.model_copy(update=changes), Run(tmp_path / "work"))
    wanted = [fronted(*meaning) for meaning in MEANINGS]
    found = beam_search(trained.model, trained.tokenizer, [active(*meaning).tokens for meaning in MEANINGS], wanted)
    assert np.mean([own[0][0] == " ".join(tree.tokens) for own, tree in zip(found, wanted, strict=True)]) > 0.8
    shares = ranking_accuracy(trained.knowledge, SENTENCES, SENTENCES)
    assert min(shares[kind] for kind in NEGATIVES) > 90
    assert {word for word, _ in trained.knowledge.best_dependents("ate", "obj", 4)} == set(FOODS)


def test_a_resumed_run_ends_as_a_straight_one(settings, tmp_path, monkeypatch):
    short = {"knowledge_epochs": 10, "encoder_examples": 100, "epochs": 3, "checkpoint_steps": 3}
    settings = settings.model_copy(update=short)
    straight = train_ckpara(Material(SENTENCES), settings, Run(tmp_path / "straight"))
    calls = iter(range(8))

    class Dying(Collator):
        def __call__(self, batch):
            if self.templates and next(calls) == 5:
                raise KeyboardInterrupt
            return super().__call__(batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "Collator", Dying)
        train_ckpara(Material(SENTENCES), settings, Run(tmp_path / "work"))
    assert (tmp_path / "work/generator/checkpoint-3").is_dir()
    resumed = train_ckpara(Material(SENTENCES), settings, Run(tmp_path / "work"))
    torch.testing.assert_close(resumed.model.state_dict(), straight.model.state_dict())


def test_a_hub_encoder_gives_the_hub_models_own_mean_state(settings, tmp_path):
    from ckpara_model.vectors import load_encoder

    name = "sentence-transformers/all-MiniLM-L6-v2"
    settings = settings.model_copy(update={"text_encoder": name, "knowledge_epochs": 1, "max_examples": 8})
    trained = train_ckpara(Material(SENTENCES), settings, Run(tmp_path / "work"))
    inputs = trained.tokenizer.encode_inputs(["the hen ate", "the cow took the hay"], None)
    found = trained.model.text_encoder(inputs["input_ids"], inputs["attention_mask"].bool())[0]
    model, tokenizer = load_encoder(name)
    expected = model(**tokenizer("the hen ate", return_tensors="pt")).last_hidden_state[0].mean(0)
    torch.testing.assert_close(found, torch.nn.functional.layer_norm(expected, [384]), atol=1e-4, rtol=0)


def test_each_kind_of_negative_changes_what_it_says_and_is_never_attested():
    rng = np.random.default_rng(0)
    arcs = rng.integers([9, 4, 9], size=(120, 3))
    corrupt, attested = Corrupter(arcs, 9, 4), set(map(tuple, arcs))
    swapped, related, replaced = (
        (arcs[fine], new[fine]) for new, fine in (corrupt(arcs, kind, rng) for kind in NEGATIVES)
    )
    assert (swapped[0] == swapped[1][:, ::-1]).all()
    assert {tuple(row) for row in related[0] != related[1]} == {(False, True, False)}
    assert {tuple(row) for row in replaced[0] != replaced[1]} == {(True, False, False), (False, False, True)}
    assert all(len(new) > 50 and attested.isdisjoint(map(tuple, new)) for _, new in (swapped, related, replaced))
