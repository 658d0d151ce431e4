"""The shipped CKPara, as a user meets it."""

import pytest
import sacrebleu

from ckpara_model.knowledge import ranking_accuracy
from ckpara_model.loading import load_knowledge, load_model
from ckpara_model.names import SHIPPED_FOLDER
from model_cards import ModelRecord
from scpg.steps.ckpara import outputs_of
from syntax_trees import load_conllu


def test_it_is_small_and_its_tokenizer_fits():
    assert sum(path.stat().st_size for path in SHIPPED_FOLDER.rglob("*")) <= 20e6
    model, tokenizer = load_model()
    assert len(tokenizer.word_list) == model.config.vocab_size
    assert tokenizer.tokenize("The dog ran") == ["the", "dog", "ran"]


def test_it_follows_an_exemplar_and_keeps_an_unknown_name(cli):
    result = cli(
        "paraphrase", "What is the best way to learn Zorblax?", "--like", "How can I cook rice?", "--model", "ckpara"
    )
    assert result.out.startswith("How ")
    assert result.out.endswith(" I learn Zorblax?\n")


def test_a_name_at_the_start_keeps_its_capital_and_quotes_come_back(cli):
    ask = ["paraphrase", "--model", "ckpara"]
    assert " Paris" in cli(*ask, "Paris is the capital of France.", "--like", "The owner of it is Tom.").out
    assert '"love"' in cli(*ask, 'What is the meaning of "love"?', "--like", 'What does "cat" mean?').out


def test_its_knowledge_prefers_a_sound_arc():
    knowledge = load_knowledge()
    assert knowledge.score("have", "nsubj", "we") > 0.5 > knowledge.score("we", "nsubj", "have")


def test_its_knowledge_has_the_scores_on_its_card(data):
    test, learnt = (list(load_conllu(data / f"ud-ewt/en_ewt-ud-{part}.conllu.gz")) for part in ("test", "train"))
    (on_card,) = (row for name, row in ModelRecord.find(SHIPPED_FOLDER).scores.items() if "knowledge" in name)
    assert ranking_accuracy(load_knowledge(), test, learnt) == pytest.approx(on_card, abs=0.1)


def test_on_validation_rows_it_is_far_ahead_of_copying(data, parser):
    sources, references = ((data / f"qqp-pos/dev.{side}.txt").read_text().splitlines()[:150] for side in ("src", "ref"))
    rows = outputs_of(*load_model(), list(zip(sources, references, strict=True)), parser)
    ours, copying = (
        sacrebleu.corpus_bleu([row[side] for row in rows], [references], force=True).score
        for side in ("paraphrase", "source")
    )
    assert ours > copying + 25
