"""T5's forward pass over sequences that lie end to end in one matrix."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, embedding, gelu, linear
from transformers import T5Config

from dsmt_t5.packed.int8 import Int8Product, Quantized
from dsmt_t5.packed.kernels import Starts
from dsmt_t5.packed.layers import AddNorm, Attention, Layout

IGNORED = -100
ACTIVATIONS = ("relu", "gated-gelu")


class Weights(NamedTuple):
    tensors: Mapping[str, Tensor]
    quantized: Mapping[str, Quantized]

    def times(self, inputs: Tensor, name: str) -> Tensor:
        if name in self.quantized:
            return Int8Product.apply(inputs, self.tensors[name], self.quantized[name])
        return linear(inputs, self.tensors[name])


class Pack(NamedTuple):
    """Input ids are rows of the weight `inputs`, and labels are rows of `outputs`."""

    encoder_ids: Tensor
    encoder_starts: Starts
    decoder_ids: Tensor
    decoder_starts: Starts
    labels: Tensor


def _position_bias(attention: Any, longest: int) -> Tensor:
    buckets = attention._relative_position_bucket(
        torch.arange(-longest, longest + 1),
        bidirectional=not attention.is_decoder,
        num_buckets=attention.relative_attention_num_buckets,
        max_distance=attention.relative_attention_max_distance,
    )
    return attention.relative_attention_bias(buckets).T.contiguous()


def _matrix(layer: Any) -> Tensor:
    return layer.weight + layer.get_delta_weight("default") if hasattr(layer, "lora_A") else layer.weight


def layer_weights(model: Any, longest: int) -> Iterator[tuple[str, list[Tensor]]]:
    """Each weight that `summed_loss` reads, but for the embeddings, as the model's tensors to be stacked."""
    for side in ("encoder", "decoder"):
        stack = getattr(model, side)
        yield f"{side}.bias", [_position_bias(stack.block[0].layer[0].SelfAttention, longest)]
        yield f"{side}.norm", [stack.final_layer_norm.weight]
        for depth, block in enumerate(stack.block):
            own, dense, at = block.layer[0].SelfAttention, block.layer[-1].DenseReluDense, f"{side}.{depth}"
            yield f"{at}.self.norm", [block.layer[0].layer_norm.weight]
            yield f"{at}.self.in", [_matrix(own.q), _matrix(own.k), _matrix(own.v)]
            yield f"{at}.self.out", [_matrix(own.o)]
            if side == "decoder":
                cross = block.layer[1].EncDecAttention
                yield f"{at}.cross.norm", [block.layer[1].layer_norm.weight]
                yield f"{at}.cross.in", [_matrix(cross.q)]
                yield f"{at}.cross.memory", [_matrix(cross.k), _matrix(cross.v)]
                yield f"{at}.cross.out", [_matrix(cross.o)]
            yield f"{at}.dense.norm", [block.layer[-1].layer_norm.weight]
            gated = model.config.is_gated_act
            yield f"{at}.dense.in", [_matrix(dense.wi_0), _matrix(dense.wi_1)] if gated else [_matrix(dense.wi)]
            yield f"{at}.dense.out", [_matrix(dense.wo)]


def _activate(hidden: Tensor, config: T5Config) -> Tensor:
    if not config.is_gated_act:
        return hidden.relu_()
    gate, value = hidden.chunk(2, dim=1)
    return gelu(gate, approximate="tanh") * value


def _stack(weights: Weights, config: T5Config, pack: Pack, encoded: Tensor | None = None) -> Tensor:
    """The encoder, or given its output the decoder."""
    if encoded is None:
        side, ids, starts, depth = "encoder", pack.encoder_ids, pack.encoder_starts, config.num_layers
    else:
        side, ids, starts, depth = "decoder", pack.decoder_ids, pack.decoder_starts, config.num_decoder_layers
    own, cross = (
        Layout(starts, starts, encoded is not None, config.d_kv),
        Layout(starts, pack.encoder_starts, False, config.d_kv),
    )
    bias, epsilon = weights.tensors[f"{side}.bias"], config.layer_norm_epsilon
    stream = embedding(ids, weights.tensors["inputs"])
    update = torch.zeros_like(stream, dtype=weights.tensors["outputs"].dtype)
    for layer in range(depth):
        for part in ("self", "dense") if encoded is None else ("self", "cross", "dense"):
            at = f"{side}.{layer}.{part}"
            stream, normed = AddNorm.apply(stream, update, weights.tensors[f"{at}.norm"], epsilon)
            hidden = weights.times(normed, f"{at}.in")
            if part == "dense":
                hidden = _activate(hidden, config)
            elif part == "cross" and encoded is not None:
                memory = weights.times(encoded, f"{at}.memory")
                hidden = Attention.apply(hidden, memory, torch.zeros_like(bias), cross)
            else:
                hidden = Attention.apply(hidden, None, bias, own)
            update = weights.times(hidden, f"{at}.out")
    return AddNorm.apply(stream, update, weights.tensors[f"{side}.norm"], epsilon)[1]


def summed_loss(weights: Weights, config: T5Config, pack: Pack, logit_offsets: Tensor) -> Tensor:
    decoded = _stack(weights, config, pack, _stack(weights, config, pack))
    logits = weights.times(decoded, "outputs") + logit_offsets
    return cross_entropy(logits, pack.labels, ignore_index=IGNORED, reduction="sum")
