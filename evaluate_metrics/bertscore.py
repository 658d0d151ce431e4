"""BERTScore F1 (Zhang et al. 2020), without idf weights or rescaling.

The `bert-score` package is not used: under transformers 5 it crashes on an empty row, and leaves out
the leading space that RoBERTa needs.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from evaluate_metrics.inputs import signature
from evaluate_metrics.scores import Score
from evaluate_metrics.text import References, text_rows
from model_kit.hardware import pick_hardware
from model_kit.loading import loading, public_name
from model_kit.progress import new_bar

MODEL = "FacebookAI/roberta-large"
LAYER = 17

_PAIRS_A_BATCH = 16
_MAX_PIECES = 512


def _f1(found: Tensor, wanted: Tensor) -> float:
    """The start and end tokens can be matched, but do not look for a match."""
    if min(len(found), len(wanted)) <= 2:
        return 0.0
    similarity = found @ wanted.T
    precision, recall = similarity[1:-1].amax(1).mean(), similarity[:, 1:-1].amax(0).mean()
    return float(2 * precision * recall / (precision + recall))


@torch.inference_mode()
def bertscore(predictions: Sequence[str], references: References, model: str = MODEL, layer: int = LAYER) -> Score:
    """From 0 to 100: the mean over rows, each against its best reference. The default model is a 1.4 GB download."""
    rows = text_rows(predictions, references)
    device = pick_hardware().device
    with loading(model):
        tokenizer = AutoTokenizer.from_pretrained(model)
        encoder = AutoModel.from_pretrained(model, num_hidden_layers=layer, use_safetensors=True, dtype="float32")
    encoder.to(device)
    pairs = sorted(
        {(prediction, text) for prediction, texts in rows for text in texts},
        key=lambda pair: (len("".join(pair)), pair),
    )
    scores: dict[tuple[str, str], float] = {}
    with new_bar("BERTScore", "pairs", len(pairs)) as bar:
        for at in range(0, len(pairs), _PAIRS_A_BATCH):
            batch = pairs[at : at + _PAIRS_A_BATCH]
            texts = sorted({text for pair in batch for text in pair})
            spaced = [f" {text}" if text else "" for text in texts]
            inputs = tokenizer(spaced, padding=True, truncation=True, max_length=_MAX_PIECES, return_tensors="pt")
            states = torch.nn.functional.normalize(encoder(**inputs.to(device)).last_hidden_state, dim=-1)
            vectors = {text: states[row][inputs.attention_mask[row].bool()] for row, text in enumerate(texts)}
            scores |= {pair: _f1(vectors[pair[0]], vectors[pair[1]]) for pair in batch}
            bar.update(len(batch))
    best = [max(scores[prediction, text] for text in texts) for prediction, texts in rows]
    return Score.mean(best, signature("bertscore", model=public_name(model), layer=layer, idf="no"), 100)
