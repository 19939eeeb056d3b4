"""`DeviceTensor` beside PyTorch and JAX: on the CPU, or on a GPU if TENSOR_REAL_GPU is set."""

import importlib
import os
from typing import Any

import numpy as np
import pytest

# Not from `peers`, so that a machine with a GPU needs no TVM.
jax: Any = importlib.import_module("jax")
torch: Any = importlib.import_module("torch")
probes = importlib.import_module("tensor_example").probes

REAL_GPU = "TENSOR_REAL_GPU" in os.environ
DEVICE = "cuda" if REAL_GPU else "cpu"


@pytest.mark.parametrize("length", [0, 1, 1 << 24])
def test_pytorch_both_ways(length: int) -> None:
    x = torch.arange(length, dtype=torch.float32, device=DEVICE)
    on_device, on_host = probes.through_device(x)
    back = torch.from_dlpack(on_device)
    assert back.device == x.device
    assert torch.equal(back, x)
    assert torch.equal(torch.from_dlpack(on_host), x.cpu())


def test_jax_both_ways() -> None:
    x = jax.device_put(jax.numpy.arange(1000, dtype="float32"), jax.devices(DEVICE)[0])
    on_device, on_host = probes.through_device(x)
    back = jax.numpy.from_dlpack(on_device)
    assert back.devices() == x.devices()
    assert np.array_equal(back, x)
    assert np.array_equal(np.from_dlpack(on_host), x)


def test_an_import_waits_for_the_producers_stream() -> None:
    x = torch.zeros(1 << (28 if REAL_GPU else 8), device=DEVICE)
    torch.get_device_module(DEVICE).synchronize()
    with torch.cuda.stream(torch.cuda.Stream() if REAL_GPU else None):
        for _ in range(200):
            x += 1
        _, on_host = probes.through_device(x[-4:])
    assert np.from_dlpack(on_host).tolist() == [200.0] * 4


def test_a_wrong_type_is_named() -> None:
    with pytest.raises(ValueError, match=r"expected \[_\]f32, found \[3\]i32"):
        probes.through_device(torch.zeros(3, dtype=torch.int32, device=DEVICE))
