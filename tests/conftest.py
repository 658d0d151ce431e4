import os
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

# The libraries read these when they are imported.
_SCRATCH = tempfile.mkdtemp(prefix="scpg-tests-")
os.environ.update(
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    HF_EVALUATE_OFFLINE="1",
    HF_DATASETS_OFFLINE="1",
    HF_DATASETS_CACHE=f"{_SCRATCH}/datasets",
    HF_METRICS_CACHE=f"{_SCRATCH}/metrics",
    GRADIO_ANALYTICS_ENABLED="False",
    HF_MODULES_CACHE=f"{_SCRATCH}/modules",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_unconfigure():
    shutil.rmtree(_SCRATCH, ignore_errors=True)


def skip(reason):
    """CI sets SCPG_NO_SKIPS, so that nothing is skipped there unnoticed."""
    (pytest.fail if os.environ.get("SCPG_NO_SKIPS") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("SCPG_DATA")
    if not folder or not Path(folder).is_dir():
        skip("needs the real corpora: set SCPG_DATA")
    return Path(folder)


@pytest.fixture(scope="session")
def corenlp():
    from syntax_parsers import ParserError, load_parser

    try:
        return load_parser("corenlp")
    except ParserError as error:
        skip(str(error))


@pytest.fixture(scope="session")
def has_meteor():
    from evaluate_metrics.meteor import why_meteor_cannot_run

    if reason := why_meteor_cannot_run():
        skip(reason)


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or skip("needs chromium on PATH")


@pytest.fixture(scope="session")
def parser():
    from syntax_parsers import load_parser

    return load_parser()


@pytest.fixture(scope="session")
def sample():
    from scpg.sample import sample_corpus

    return sample_corpus()


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """A random two-layer T5 with t5-small's real tokenizer."""
    from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration, set_seed

    folder = tmp_path_factory.mktemp("tiny-t5")
    set_seed(0)
    config = T5Config(d_model=32, d_kv=8, d_ff=64, num_layers=2, num_heads=2, decoder_start_token_id=0)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained("google-t5/t5-small").save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def cli():
    from tests.command_line import call

    return call


_SMALL_RECIPE = """
extends: quick
models: [scpg, ckpara]
data: {{task_configs: [pos_tagging], min_ted_quantile: 0}}
scpg: {{base_model: {t5}, max_examples: 32, batch_size: 8, checkpoint_steps: 1, scored_rows: 4, beams: 2}}
ckpara:
  {{base_model: "", copying: true, text_encoder: bag, vectors: {t5}, vector_size: 8, relation_size: 4, text_size: 8,
    syntax_size: 8, hidden_size: 8, knowledge_epochs: 1, max_examples: 32, scored_rows: 4}}
"""


@pytest.fixture(scope="session")
def finished_run(cli, sample, tiny_t5, tmp_path_factory):
    """`scpg run` with both models, tiny, on a part of the sample. Tests copy its `out` before they change it."""
    folder = tmp_path_factory.mktemp("finished")
    (folder / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b, *_ in list(sample)[:80]), "utf-8")
    (folder / "small.yaml").write_text(_SMALL_RECIPE.format(t5=tiny_t5))
    arguments = ["run", folder / "pairs.tsv", "--recipe", folder / "small.yaml"]
    result = cli(*arguments, "--out", folder / "dsmt")
    assert result.status == 0, result.err
    return SimpleNamespace(out=folder / "dsmt", arguments=arguments, result=result)
