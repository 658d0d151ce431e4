"""The shipped CKPara, as a user meets it."""

import sacrebleu

from ckpara_model.loading import load_knowledge, load_model
from ckpara_model.names import SHIPPED_FOLDER
from scpg.steps.ckpara import outputs_of


def test_it_is_small_and_its_tokenizer_fits():
    assert sum(path.stat().st_size for path in SHIPPED_FOLDER.rglob("*")) <= 20e6
    model, tokenizer = load_model()
    assert len(tokenizer.word_list) == model.config.vocab_size


def test_it_follows_an_exemplar_and_keeps_an_unknown_name(cli):
    result = cli(
        "paraphrase", "What is the best way to learn Zorblax?", "--like", "How can I cook rice?", "--model", "ckpara"
    )
    assert result.out.startswith("How ")
    assert result.out.endswith(" I learn Zorblax?\n")


def test_its_knowledge_prefers_a_sound_arc():
    knowledge = load_knowledge()
    assert knowledge.score("have", "nsubj", "we") > 0.5 > knowledge.score("we", "nsubj", "have")


def test_on_validation_rows_it_is_far_ahead_of_copying(data, parser):
    sources, references = ((data / f"qqp-pos/dev.{side}.txt").read_text().splitlines()[:150] for side in ("src", "ref"))
    rows = outputs_of(*load_model(), list(zip(sources, references, strict=True)), parser)
    ours, copying = (
        sacrebleu.corpus_bleu([row[side] for row in rows], [references], force=True).score
        for side in ("paraphrase", "source")
    )
    assert ours > copying + 25
