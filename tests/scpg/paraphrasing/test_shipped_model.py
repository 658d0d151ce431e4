"""The shipped model, as a user meets it."""

import re
from pathlib import Path

import pytest
import sacrebleu

from dsmt_t5 import loading
from dsmt_t5.generation import paraphrase
from dsmt_t5.names import SHIPPED_FOLDER
from model_cards import ModelRecord
from syntax_trees import InputError, read_template

PASSIVE = "The letter was written by my aunt."
FRONTED = "(ROOT (S (SBAR ) (, ) (NP ) (VP ) (. )))"


@pytest.fixture(scope="module")
def shipped():
    return loading.load_model()


def test_it_is_small_and_says_what_it_has_seen():
    assert sum(path.stat().st_size for path in SHIPPED_FOLDER.iterdir()) <= 45e6
    assert "qqp-pos/train.tsv.gz" in ModelRecord.find(SHIPPED_FOLDER).corpora


def test_the_readmes_example(cli):
    readme = (Path(__file__).parents[3] / "README.md").read_text()
    source, exemplar, shown = re.search(r'\$ scpg paraphrase "(.+)" --like "(.+)"\n(.+)', readme).groups()
    assert cli("paraphrase", source, "--like", exemplar).out == f"{shown}\n"


@pytest.mark.parametrize("word", ["Muñoz", "{user}", "<sep>", "`ls`", "~/notes", "C:\\temp", "x^2"])
def test_awkward_text_survives(shipped, word):
    (output,) = paraphrase(*shipped, [f"We left because {word} was missing."], [read_template(FRONTED)])
    assert word in output


@pytest.mark.filterwarnings("ignore:Unfeasible length")
def test_nothing_is_cut_in_silence(shipped):
    with pytest.raises(InputError, match=r"row 2: .* the limit is 512"):
        paraphrase(*shipped, ["Fine.", "xq7z " * 200], [PASSIVE] * 2)
    with pytest.warns(UserWarning, match="cannot write 🚗"):
        paraphrase(*shipped, ["Anna sold the 🚗."], [PASSIVE])
    with pytest.MonkeyPatch.context() as patch, pytest.warns(UserWarning, match="was cut"):
        patch.setattr(shipped[0].generation_config, "min_new_tokens", 500)
        paraphrase(*shipped, ["It rained."], ["We left."], beams=1)


def test_on_validation_rows_it_is_far_ahead_of_copying(shipped, data, corenlp):
    sources, references = ((data / f"qqp-pos/dev.{side}.txt").read_text().splitlines()[:150] for side in ("src", "ref"))
    trees = [parse.tree for parse in corenlp.parse(references, pretokenized=True)]
    outputs = paraphrase(*shipped, sources, trees, pretokenized=True)
    ours, copying = (
        sacrebleu.corpus_bleu(texts, [references], tokenize="none", force=True).score for texts in (outputs, sources)
    )
    assert ours > copying + 25
