from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from ckpara_model.configuration_ckpara import FIRST_SLOT, FIRST_WORD, UNKNOWN
from ckpara_model.loading import load_knowledge, load_model, save_model
from ckpara_model.tokenization_ckpara import check_template
from syntax_trees import DependencyTree, TreeError
from tests.support import run_python

SOURCES = ["dog ran", "the cat saw a Zebra and the dog ."]
TEMPLATES = [[(2, "det"), (3, "nsubj"), (0, "root"), (3, "obj"), (3, "punct")], [(2, "nsubj:pass"), (0, "root")]]
TARGETS = ["a dog saw cat .", "zebra ran"]


def test_padding_changes_no_output(tiny):
    model, tokenizer, _ = tiny
    together = model(**tokenizer.encode_inputs(SOURCES, TEMPLATES, TARGETS)).logits
    options = {"num_beams": 3, "return_dict_in_generate": True}
    found = model.generate(**tokenizer.encode_inputs(SOURCES, TEMPLATES), **options)
    for row, (source, template, target) in enumerate(zip(SOURCES, TEMPLATES, TARGETS, strict=True)):
        alone = model(**tokenizer.encode_inputs([source], [template], [target])).logits
        torch.testing.assert_close(together[row, : len(template)], alone[0])
        own = model.generate(**tokenizer.encode_inputs([source], [template]), **options)
        assert found.sequences[row, : len(template)].tolist() == own.sequences[0].tolist()
        assert found.sequences_scores[row].item() == pytest.approx(own.sequences_scores.item(), abs=1e-5)


def test_a_wide_beam_finds_what_a_full_search_finds(tiny):
    model, tokenizer, _ = tiny
    template = [(2, "nsubj"), (0, "root")]
    every = list(product(tokenizer.word_ids, repeat=2))
    inputs = tokenizer.encode_inputs(["dog ran"] * len(every), [template] * len(every), every)
    scores = model(**inputs).logits[..., FIRST_WORD:].log_softmax(-1)
    best = scores.gather(-1, inputs["labels"][..., None] - FIRST_WORD).mean((1, 2)).topk(3)
    inputs = tokenizer.encode_inputs(["dog ran"], [template])
    found = model.generate(**inputs, num_beams=7, num_return_sequences=3, return_dict_in_generate=True)
    assert tokenizer.decode_outputs(found.sequences, ["dog ran"]) == [" ".join(every[at]) for at in best.indices]
    torch.testing.assert_close(found.sequences_scores, best.values)


@pytest.mark.parametrize("options", [{}, {"num_beams": 4}, {"do_sample": True, "num_return_sequences": 30, "top_k": 5}])
def test_it_writes_a_word_for_each_place_and_never_a_mark(tiny, options):
    model, tokenizer, _ = tiny
    with torch.no_grad():
        model.scores.prior.weight[UNKNOWN] = 50
    outputs = tokenizer.decode_outputs(
        model.generate(**tokenizer.encode_inputs(SOURCES, TEMPLATES), **options), SOURCES
    )
    half = len(outputs) // 2
    assert [len(output.split()) for output in outputs] == [5] * half + [2] * half
    assert "<" not in "".join(outputs)
    assert (len(set(outputs)) > 10) == ("do_sample" in options)


@pytest.mark.parametrize("tiny", ["copying"], indirect=True)
def test_copying_is_blind_to_order_and_brings_unknown_words_back(tiny):
    model, tokenizer, _ = tiny
    inputs = tokenizer.encode_inputs(["the dog saw Zebra", "saw Zebra dog the"], TEMPLATES[:1] * 2, TARGETS[:1] * 2)
    torch.testing.assert_close(*model(**inputs).logits)
    with torch.no_grad():
        model.scores.prior.weight[:] = -30
    sources = ["<unk>", "Zebra"]
    inputs = tokenizer.encode_inputs(sources, [[(0, "root")]] * 2)
    assert inputs["input_ids"].tolist() == [[FIRST_SLOT]] * 2
    assert tokenizer.decode_outputs(model.generate(**inputs), sources) == sources


@given(st.lists(st.integers(-1, 6), min_size=1, max_size=6))
def test_a_template_is_refused_exactly_if_it_is_no_tree(heads):
    blanks = ("_",) * len(heads)
    try:
        DependencyTree(blanks, tuple(heads), blanks, blanks)
    except TreeError:
        with pytest.raises(ValueError, match="no tree"):
            check_template(list(zip(heads, blanks, strict=True)), 8)
    else:
        check_template(list(zip(heads, blanks, strict=True)), 8)


def test_a_long_template_is_refused(tiny):
    with pytest.raises(ValueError, match="9 words, and this model writes 1 to 8"):
        tiny[1].encode_inputs(["dog"], [[(at, "dep") for at in range(9)]])


@pytest.mark.parametrize("int8", [False, True])
def test_a_saved_model_gives_the_same(tiny, tmp_path, int8):
    model, tokenizer, knowledge = tiny
    save_model(model, tokenizer, knowledge, tmp_path, int8)
    again, its_tokenizer = load_model(str(tmp_path))
    assert its_tokenizer.word_list == tokenizer.word_list
    logits = again(**its_tokenizer.encode_inputs(SOURCES, TEMPLATES, TARGETS)).logits
    torch.testing.assert_close(logits, model(**tokenizer.encode_inputs(SOURCES, TEMPLATES, TARGETS)).logits)
    assert load_knowledge(str(tmp_path)).score("saw", "obj", "cat") == pytest.approx(
        knowledge.score("saw", "obj", "cat")
    )


@pytest.mark.parametrize("tiny", ["copying"], indirect=True)
def test_a_saved_model_works_without_this_package(tiny, tmp_path):
    model, tokenizer, knowledge = tiny
    save_model(model, tokenizer, knowledge, tmp_path)
    code = f"""
from transformers import AutoModel, AutoTokenizer
model, tokenizer = (kind.from_pretrained(".", trust_remote_code=True) for kind in (AutoModel, AutoTokenizer))
print(tokenizer.decode_outputs(model.generate(**tokenizer.encode_inputs({SOURCES}, {TEMPLATES})), {SOURCES}))
print(AutoModel.from_pretrained("knowledge", trust_remote_code=True).best_dependents("saw", "obj", 1)[0][0])"""
    expected = tokenizer.decode_outputs(model.generate(**tokenizer.encode_inputs(SOURCES, TEMPLATES)), SOURCES)
    best = knowledge.best_dependents("saw", "obj", 1)[0][0]
    assert run_python(code, tmp_path, without_us=True) == f"{expected}\n{best}\n"
