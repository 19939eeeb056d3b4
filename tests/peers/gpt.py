"""The twin of `tests/gradients/gpt.rs`. Its parameters are a list, in the order of `Params::params`."""

import math

import torch
import torch.nn.functional as F


def split(cells: torch.Tensor, shapes: list[list[int]]) -> list[torch.Tensor]:
    parts = cells.split([math.prod(shape) for shape in shapes])  # type: ignore[no-untyped-call]
    return [
        part.reshape(shape).clone().requires_grad_()
        for part, shape in zip(parts, shapes, strict=True)
    ]


def shapes(tokens: int, context: int, width: int, blocks: int) -> list[list[int]]:
    layers = [
        (3 * width, width),
        (width, width),
        (4 * width, width),
        (width, 4 * width),
    ]
    block = [[width]] * 4 + [shape for o, i in layers for shape in ([o, i], [o])]
    return [[tokens, width], [context, width], *block * blocks, [width], [width]]


def loss(params: list[torch.Tensor], texts: torch.Tensor, heads: int) -> torch.Tensor:
    x = F.embedding(texts[:, :-1], params[0]) + params[1]
    batch, context, width = x.shape
    for first in range(2, len(params) - 2, 12):
        p = params[first : first + 12]
        qkv = F.linear(F.layer_norm(x, [width], p[0], p[1]), p[4], p[5])
        q, k, v = (
            part.view(batch, context, heads, -1).transpose(1, 2)
            for part in qkv.split(width, 2)  # type: ignore[no-untyped-call]
        )
        mixed = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + F.linear(mixed.transpose(1, 2).reshape(x.shape), p[6], p[7])
        hidden = F.gelu(F.linear(F.layer_norm(x, [width], p[2], p[3]), p[8], p[9]))
        x = x + F.linear(hidden, p[10], p[11])
    scores = F.linear(F.layer_norm(x, [width], params[-2], params[-1]), params[0])
    return F.cross_entropy(scores.flatten(0, 1), texts[:, 1:].flatten())
