import pytest
import torch
from transformers import AutoModel, AutoTokenizer, T5ForConditionalGeneration

from dataset_builders.prompts import escape_marks, read_answer, sentence_answer
from dataset_builders.tasks.structure import NODE_TOKENS
from dsmt_t5 import DsmtT5ForConditionalGeneration
from dsmt_t5.loading import load_base
from dsmt_t5.vocabulary import extend_vocabulary
from syntax_trees import InputError, read_tree

TREE = read_tree("(ROOT (S (NP (PRP we)) (VP (VBD saw) (NP (DT a) (NN cat))) (. .)))")


@pytest.fixture(scope="module")
def extended(tiny_t5, tmp_path_factory):
    """The model, and its tokenizer as the stock class reloads it."""
    model, tokenizer = load_base(tiny_t5)
    folder = tmp_path_factory.mktemp("tokenizer")
    extend_vocabulary(model, tokenizer, ["去 😀"]).save_pretrained(folder)
    return model, AutoTokenizer.from_pretrained(folder)


@pytest.mark.parametrize(
    "text", ["Sam flew INTO (SPAIN next) eXit 3.5", "do n't , señor Łukasz .", "a<b \\ ^ `` {x} ~ 去 😀", str(TREE)]
)
def test_text_survives(extended, text):
    _, tokenizer = extended
    assert tokenizer.decode(tokenizer.encode(text), skip_special_tokens=True) == text


def test_old_ids_stay_and_trees_shrink(extended, tiny_t5):
    model, tokenizer = extended
    stock = AutoTokenizer.from_pretrained(tiny_t5)
    text = "What is the ﬁrst step?  <extra_id_3>"
    assert tokenizer.encode(text) == stock.encode(text)
    assert len(tokenizer.encode(str(TREE))) < 0.7 * len(stock.encode(str(TREE)))
    assert tokenizer.tokenize(sentence_answer("cat", TREE))[:4] == ["▁cat", "<tgt>", "▁(ROOT", "▁(S"]
    assert len(tokenizer) == model.config.vocab_size == len(model.lm_head.weight)


@pytest.mark.parametrize("text", ["a <sep> b", "<tgt> <like> </s> <extra_id_0> <node_3>", "&lt;sep> a<b"])
def test_a_users_marks_stay_text(extended, text):
    _, tokenizer = extended
    ids = tokenizer.encode(escape_marks(text), add_special_tokens=False)
    assert not set(ids) & set(tokenizer.added_tokens_decoder)
    assert read_answer(tokenizer.decode(ids)) == text


@torch.no_grad()
def test_the_vocabulary_grows_by_stage_and_labels_start_from_the_nodes_gaussian(tiny_t5):
    model, stock = load_base(tiny_t5)
    first = extend_vocabulary(model, stock, step="stage1")
    assert first.tokenize("(<node_7> <node_12>) <sep>") == ["▁(", "<node_7>", "<node_12>", "▁)", "<sep>"]
    assert "▁(NP" not in first.get_vocab()
    nodes = first.convert_tokens_to_ids(list(NODE_TOKENS))
    mean, deviation = torch.linspace(-50, 50, 32), torch.linspace(0.5, 8, 32)
    model.shared.weight[nodes] = mean + deviation * torch.randn(len(nodes), 32)

    second = extend_vocabulary(model, first, step="stage2")
    assert first.get_vocab().items() < second.get_vocab().items()
    assert "<tgt>" not in second.get_vocab()
    labels = [id_ for piece, id_ in second.get_vocab().items() if piece.startswith("▁(") and id_ >= len(first)]
    standard = (model.shared.weight[labels] - mean) / deviation
    assert len(labels) > 70
    assert standard.mean(0).abs().max() < 0.6
    assert 0.6 < standard.std(0).min() <= standard.std(0).max() < 1.4
    assert model.config.base_vocab_size == len(stock)


def test_extending_twice_adds_nothing(extended):
    model, tokenizer = extended
    assert extend_vocabulary(model, tokenizer).get_vocab() == tokenizer.get_vocab()


@pytest.mark.parametrize("name", ["google-t5/t5-small", "google/flan-t5-small"])
@torch.no_grad()
def test_a_real_model_is_unharmed_and_its_new_rows_are_distinct(name, tmp_path):
    model, tokenizer = load_base(name)
    old = len(tokenizer)
    batch = tokenizer(
        "translate English to German: The house is old.", text_target="Das Haus ist alt.", return_tensors="pt"
    )
    expected = T5ForConditionalGeneration.from_pretrained(name)(**batch)
    extend_vocabulary(model, tokenizer)
    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    assert isinstance(loaded, DsmtT5ForConditionalGeneration)
    assert loaded.config.model_type == "dsmt-t5"
    output = loaded(**batch)
    torch.testing.assert_close(output.logits[..., :old], expected.logits[..., :old], atol=1e-3, rtol=0)
    assert output.loss.item() == pytest.approx(expected.loss.item(), abs=0.05)
    rows = loaded.shared.weight
    assert torch.pdist(rows[old:]).min() > 0.3 * torch.pdist(rows[1000:1200]).mean()


def test_only_safetensors_of_a_t5_load(tiny_t5, tmp_path):
    model, _ = load_base(tiny_t5)
    model.config.save_pretrained(tmp_path)
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="safetensors"):
        load_base(str(tmp_path))
    model.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="has no tokenizer"):
        load_base(str(tmp_path))
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(InputError, match="cannot load the model"):
        load_base(str(tmp_path))
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(InputError, match="not a T5"):
        load_base(str(tmp_path))
