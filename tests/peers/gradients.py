"""Answers the questions of `tests/gradients/peer.rs`, one to a line."""

import itertools
import sys
from collections.abc import Iterable
from typing import Any

import gpt
import torch

SHAPES = [[4, 6], [4, 6], [2, 2, 5, 6], [4, 2, 2, 3], [2, 3, 3]]


def numbers(text: str) -> torch.Tensor:
    return torch.tensor([float(word) for word in text.split()], dtype=torch.float64)


def determinant(m: torch.Tensor) -> torch.Tensor:
    """By the definition, whose gradient is exact at a singular matrix too."""
    terms = (
        m[:, 0, i] * m[:, 1, j] * m[:, 2, k] * ((j - i) * (k - i) * (k - j) / 2)
        for i, j, k in itertools.permutations(range(3))
    )
    return torch.stack(list(terms)).sum(0)


def rule(expression: str, cells: str) -> Iterable[float]:
    operands = gpt.split(numbers(cells), SHAPES)
    gaps = (torch.arange(4)[:, None] + torch.arange(6)) % 3 == 0
    names: dict[str, Any] = dict(zip("abxwm", operands, strict=True)) | {
        "g": operands[1][2],
        "torch": torch,
        "F": torch.nn.functional,
        "L": torch.linalg,
        "attend": torch.nn.functional.scaled_dot_product_attention,
        "determinant": determinant,
        "holes": lambda a: a.masked_fill(gaps, torch.nan),
        "steady": lambda m: m + 6 * torch.eye(3),
    }
    result = eval(expression, names).flatten()
    weights = (torch.arange(len(result), dtype=torch.float64) * 0.7 + 0.3).sin() + 0.2
    slopes = torch.autograd.grad(result, operands, weights, materialize_grads=True)
    return torch.cat([slope.flatten() for slope in slopes]).tolist()


def train(sizes: str, cells: str, texts: str) -> Iterable[float]:
    tokens, context, width, heads, blocks, batch = map(int, sizes.split())
    params = gpt.split(
        numbers(cells).float(), gpt.shapes(tokens, context, width, blocks)
    )
    adam = torch.optim.AdamW(params, 0.01)
    for text in numbers(texts).long().reshape(-1, batch, context + 1):
        adam.zero_grad()
        loss = gpt.loss(params, text, heads)
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(params, 1.0)
        adam.step()
        yield loss.item()


def optimise(call: str, start: str, slopes: str) -> Iterable[float]:
    param = numbers(start)
    optimiser = eval(call, vars(torch.optim) | {"p": [param]})
    for slope in numbers(slopes).reshape(-1, len(param)):
        param.grad = slope
        optimiser.step()
    return param.tolist()


def main() -> None:
    answers: dict[str, Any] = {"rule": rule, "gpt": train, "optimise": optimise}
    for line in sys.stdin:
        name, *arguments = line.rstrip("\n").split("\t")
        print(*answers[name](*arguments))


main()
