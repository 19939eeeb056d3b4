"""The training steps of `src/gradients.rs`. A model starts from given cells, and lives until others come."""

import importlib
import os
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F

RATE = 0.01
GPT = runpy.run_path(str(Path(__file__).parent / "../tests/peers/gpt.py"))

Params = list[torch.Tensor]
Network = tuple[list[list[int]], list[Callable[[Params], torch.Tensor]]]


class Run:
    """A model in training. As an array, it is how far each parameter has moved."""

    def __init__(
        self, start: Any, params: list[Any], steps: Callable[[list[Any]], list[Any]]
    ) -> None:
        self.start, self.params, self.steps = start, params, steps

    def advance(self) -> "Run":
        self.params = self.steps(self.params)
        return self

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        plain = (p.detach() if torch.is_tensor(p) else p for p in self.params)
        return np.concatenate([np.asarray(p).ravel() for p in plain]) - np.asarray(
            self.start
        )


RUNS: dict[str, Run] = {}


def perceptron_shapes(cells: Any, x: Any) -> list[list[int]]:
    inputs = x.shape[-1]
    hidden = (len(cells) - 10) // (inputs + 11)
    return [[inputs, hidden], [hidden], [hidden, 10], [10]]


def perceptron(cells: torch.Tensor, xs: torch.Tensor, ys: torch.Tensor) -> Network:
    def loss(x: torch.Tensor, y: torch.Tensor) -> Callable[[Params], torch.Tensor]:
        return lambda p: F.cross_entropy(
            torch.addmm(p[3], torch.addmm(p[1], x, p[0]).relu_(), p[2]), y
        )

    return perceptron_shapes(cells, xs), list(map(loss, xs, ys))


def cnn(_: torch.Tensor, images: torch.Tensor, y: torch.Tensor) -> Network:
    def loss(p: Params) -> torch.Tensor:
        x = images
        for filters, bias in p[0:2], p[2:4]:
            filters = filters.to(memory_format=torch.channels_last)
            x = F.max_pool2d(F.conv2d(x, filters, bias, padding=1).relu_(), 2)
        return F.cross_entropy(F.linear(x.flatten(1), p[4], p[5]), y)

    return [[16, 1, 3, 3], [16], [32, 16, 3, 3], [32], [10, 1568], [10]], [loss]


def gpt(_: torch.Tensor, texts: torch.Tensor, __: torch.Tensor) -> Network:
    return GPT["shapes"](256, 128, 128, 4), [lambda p: GPT["loss"](p, texts, 4)]


def torch_steps(network: Callable[..., Network], cells: Any, x: Any, y: Any) -> Run:
    if "torch" not in RUNS or RUNS["torch"].start is not cells:
        shapes, losses = network(cells, x, y)

        def steps(params: Params) -> Params:
            for loss in losses:
                with torch.enable_grad():
                    slopes = torch.autograd.grad(loss(params), params)
                torch._foreach_add_(params, list(slopes), alpha=-RATE)
            return params

        RUNS["torch"] = Run(cells, GPT["split"](cells, shapes), steps)
    return RUNS["torch"].advance()


def jax_steps(cells: Any, x: Any, y: Any) -> Run:
    if "jax" not in RUNS or RUNS["jax"].start is not cells:
        # XLA starts a thread for each core that it may use.
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        jax = importlib.import_module("jax")

        def loss(p: Any, x: Any, y: Any) -> Any:
            scores = jax.nn.log_softmax(jax.nn.relu(x @ p[0] + p[1]) @ p[2] + p[3])
            return -(scores * jax.nn.one_hot(y, 10)).sum(1).mean()

        def step(p: Any, batch: Any) -> Any:
            return [
                one - RATE * slope
                for one, slope in zip(p, jax.grad(loss)(p, *batch), strict=True)
            ], None

        scan = jax.jit(
            lambda p, batches: jax.lax.scan(step, p, batches)[0], donate_argnums=0
        )
        batches = jax.device_put((x, y))
        params = [
            jax.numpy.array(p.detach().numpy())
            for p in GPT["split"](torch.tensor(cells), perceptron_shapes(cells, x))
        ]
        RUNS["jax"] = Run(
            cells, params, lambda p: jax.block_until_ready(scan(p, batches))
        )
    return RUNS["jax"].advance()


def peak(work: Callable[[], object]) -> float:
    """The most kibibytes that `work` adds to the process, the second time."""

    def most() -> float:
        return float(
            Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
        )

    work()
    Path("/proc/self/clear_refs").write_text("5")
    before = most()
    work()
    return most() - before
