"""The network of the paper's sections 2 and 3, under the paper's names.

A batch has B documents, and there are N clusters. Words and sentences lie packed in rows, with no
padding; a mask says which rows make a sentence, or a document. Importing this imports torch.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, relu

from ..core.arrays import Floats, Ints
from .inputs import Document
from .settings import Recipe

HEADS = 2  # the paper gives no number; two are the fewest that make it multi-head


class Trace(NamedTuple):
    """Every value of the paper's equations, for one batch."""

    x_it: Tensor  # (words, d)
    y_it: Tensor  # (words, d)
    u_it: Tensor  # (words, d)
    cos_it: Tensor  # (words, N)
    score_it: Tensor  # (words, N); what the softmax takes
    alpha_it: Tensor  # (words, N); sums to 1 over a sentence
    s_i: Tensor  # (sentences, N, d)
    y_i: Tensor  # (sentences, N, d)
    u_i: Tensor  # (sentences, N, d)
    cos_i: Tensor  # (sentences, N)
    alpha_i: Tensor  # (sentences, N); sums to 1 over a document
    d_kj: Tensor  # (B, N, d)
    s_kj: Tensor  # (B, N)
    p_kj: Tensor  # (B, N)


class AttentiveModel(nn.Module):
    """Reads each document once for each cluster, attending to that cluster's centroid."""

    def __init__(self, N: int, d_model: int, recipe: Recipe) -> None:
        super().__init__()
        self.recipe = recipe
        self.encoder_word = EncoderLayer(d_model, recipe.ffn_ratio * d_model)
        self.encoder_sent = EncoderLayer(d_model, recipe.ffn_ratio * d_model)
        self.W_w = nn.Linear(d_model, d_model)  # and b_w
        self.W_s = nn.Linear(d_model, d_model)  # and b_s
        self.cc = nn.Parameter(torch.zeros(N, d_model))
        self.register_buffer("in_use", torch.ones(N))  # 0 for a seed that attracts nothing

    def forward(self, documents: Sequence[Document]) -> Trace:
        recipe, cc_j = self.recipe, normalize(self.cc, dim=-1)
        emb_it = torch.from_numpy(np.concatenate([doc.emb for doc in documents]))
        is_stop = torch.from_numpy(np.concatenate([doc.is_stop for doc in documents]))[:, None]
        words = mask(np.concatenate([doc.T for doc in documents]))  # (sentences, longest T)
        sentences = mask(np.array([len(doc.T) for doc in documents]))  # (B, longest K)

        # Section 2.2, words to sentences
        x_it = emb_it + recipe.position_scale * positions(words, emb_it.shape[-1])
        y_it = self.encoder_word(x_it, words)
        u_it = torch.tanh(self.W_w(y_it))
        cos_it = normalize(u_it, dim=-1) @ cc_j.T
        score_it = recipe.attention_sharpness * cos_it - recipe.stop_word_penalty * is_stop
        alpha_it = pad(score_it, words, -torch.inf).softmax(dim=1)
        s_i = torch.einsum("itj,itd->ijd", alpha_it, pad(y_it, words))

        # Section 2.2, sentences to documents
        x_i = s_i + recipe.position_scale * positions(sentences, s_i.shape[-1])[:, None]
        y_i = self.encoder_sent(x_i, sentences)
        u_i = torch.tanh(self.W_s(y_i))
        cos_i = (normalize(u_i, dim=-1) * cc_j).sum(dim=-1)
        alpha_i = pad(recipe.attention_sharpness * cos_i, sentences, -torch.inf).softmax(dim=1)
        d_kj = (alpha_i[..., None] * pad(y_i, sentences)).sum(dim=1)

        # Section 3
        s_kj = (normalize(d_kj, dim=-1) * cc_j).sum(dim=-1)
        p_kj = (
            (recipe.cluster_sharpness * s_kj)
            .masked_fill(self.in_use == 0, -torch.inf)
            .softmax(dim=1)
        )

        word_level = x_it, y_it, u_it, cos_it, score_it, alpha_it[words], s_i
        return Trace(*word_level, y_i, u_i, cos_i, alpha_i[sentences], d_kj, s_kj, p_kj)


class EncoderLayer(nn.Module):
    """Section 2.1: one layer of BERT. Its convolutions have width 1, so they are linear maps."""

    def __init__(self, d_model: int, d_ff: int) -> None:
        super().__init__()
        width = HEADS * -(-d_model // HEADS)  # n · d_k
        self.W_Q, self.W_K, self.W_V = (nn.Linear(d_model, width, bias=False) for _ in "QKV")
        self.W_O = nn.Linear(width, d_model, bias=False)
        self.conv_1, self.conv_2 = nn.Linear(d_model, d_ff), nn.Linear(d_ff, d_model)
        self.norm_1, self.norm_2 = nn.LayerNorm(d_model), nn.LayerNorm(d_model)

    def forward(self, x: Tensor, groups: Tensor) -> Tensor:
        x = self.norm_1(x + self.multi_head(x, groups))
        return self.norm_2(x + self.ffn(x))

    def multi_head(self, x: Tensor, groups: Tensor) -> Tensor:
        """Let each row attend to the rows of its group. The clusters, if x has them, do not mix."""
        d_k = self.W_Q.out_features // HEADS
        Q, K, V = (
            pad(W(x).reshape(len(x), -1, d_k), groups).transpose(1, 2)  # (groups, heads, rows, d_k)
            for W in (self.W_Q, self.W_K, self.W_V)
        )
        padding = torch.where(groups, 0.0, -torch.inf)[:, None, None]
        heads = (Q @ K.mT / d_k**0.5 + padding).softmax(dim=-1) @ V
        return self.W_O(unpad(heads.transpose(1, 2), groups).reshape(*x.shape[:-1], -1))

    def ffn(self, x: Tensor) -> Tensor:
        return self.conv_2(relu(self.conv_1(x)))


def positions(groups: Tensor, d_model: int) -> Tensor:
    """Return PE for each row, by its place in its group: (rows, d_model)."""
    return W_pos(groups.shape[1], d_model).index_select(0, groups.nonzero()[:, 1])


@lru_cache(maxsize=128)
def W_pos(length: int, d_model: int) -> Tensor:
    pos, dimension = torch.arange(length)[:, None], torch.arange(d_model)
    angle = pos / 10000 ** (2 * (dimension // 2) / d_model)
    return torch.where(dimension % 2 == 0, angle.sin(), angle.cos())


def mask(lengths: Ints) -> Tensor:
    """Return (groups, longest), true for the places that hold a row."""
    return torch.from_numpy(np.arange(lengths.max()) < lengths[:, None])


def pad(rows: Tensor, groups: Tensor, fill: float = 0.0) -> Tensor:
    """Lay packed rows out by group: (rows, ...) to (groups, longest, ...)."""
    padded = rows.new_full((groups.numel(), *rows.shape[1:]), fill)
    padded.index_copy_(0, groups.flatten().nonzero()[:, 0], rows)
    return padded.unflatten(0, groups.shape)


def unpad(padded: Tensor, groups: Tensor) -> Tensor:
    """Undo `pad`. It is `padded[groups]`, with a quicker gradient."""
    return padded.flatten(0, 1).index_select(0, groups.flatten().nonzero()[:, 0])


def new_model(
    cc: Floats, in_use: np.ndarray, recipe: Recipe, rng: np.random.Generator
) -> AttentiveModel:
    """Return an untrained model with these centroids. Its weights depend on `rng` alone."""
    model = AttentiveModel(len(cc), cc.shape[1], recipe)
    with torch.no_grad():
        model.cc.copy_(torch.from_numpy(cc))
        model.in_use.copy_(torch.from_numpy(in_use))
        for layer in model.modules():
            if isinstance(layer, nn.Linear):
                bound = layer.in_features**-0.5
                layer.weight.copy_(torch.from_numpy(rng.uniform(-bound, bound, layer.weight.shape)))
                if layer.bias is not None:
                    layer.bias.zero_()
        if recipe.identity_start:
            for encoder in (model.encoder_word, model.encoder_sent):
                encoder.W_O.weight.zero_()
                encoder.conv_2.weight.zero_()
            for projection in (model.W_w, model.W_s):
                projection.weight.copy_(torch.eye(cc.shape[1]))
    return model


def weights_of(model: AttentiveModel) -> dict[str, np.ndarray]:
    """Return θ as plain arrays."""
    return {name: value.numpy().copy() for name, value in model.state_dict().items()}


def model_from(weights: dict[str, np.ndarray], recipe: Recipe) -> AttentiveModel:
    """Return the model that `weights_of` was given, for reading only."""
    model = AttentiveModel(len(weights["cc"]), weights["cc"].shape[1], recipe)
    model.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    return model.requires_grad_(False)
