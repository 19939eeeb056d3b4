"""Copies that `__dlpack__` makes of GPU memory: on the stand-in driver, unless TENSOR_REAL_GPU is set."""

import ctypes
import importlib
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest

probes: Any = importlib.import_module("tensor_example").probes
CELLS = np.arange(6, dtype=np.float32).reshape(2, 3)


@pytest.fixture(autouse=True, scope="module")
def driver(tmp_path_factory: pytest.TempPathFactory) -> None:
    if "TENSOR_REAL_GPU" not in os.environ:
        library = tmp_path_factory.mktemp("driver") / "libcuda.so.1"
        source = Path(__file__).parents[2] / "tests/peers/cuda_driver.rs"
        flags = [
            "--edition=2024",
            "--crate-type=cdylib",
            "-Clink-arg=-Wl,-soname,libcuda.so.1",
        ]
        subprocess.run(["rustc", *flags, source, "-o", library], check=True)
        ctypes.CDLL(str(library))


def address(capsule: Any) -> int:
    """The `data` of a legacy capsule."""
    pointer = ctypes.pythonapi.PyCapsule_GetPointer
    pointer.restype = ctypes.POINTER(ctypes.c_uint64)
    return int(pointer(ctypes.py_object(capsule), b"dltensor")[0])


def test_a_result_is_copied_to_the_cpu() -> None:
    result = probes.on_gpu(CELLS)
    assert result.__dlpack_device__() == (2, 0)
    assert np.array_equal(np.from_dlpack(result, device="cpu"), CELLS)
    assert np.from_dlpack(probes.on_gpu(CELLS[:0]), device="cpu").shape == (0, 3)
    with pytest.raises(BufferError, match="without a copy"):
        np.from_dlpack(result, device="cpu", copy=False)


def test_a_result_is_copied_within_its_gpu() -> None:
    result, _ = probes.through_device(np.ones(1, np.float32))
    on_gpu = result.__dlpack__(dl_device=(2, 0))
    result, _ = probes.through_device(on_gpu)
    assert result.__dlpack_device__() == (2, 0)
    shared, copy = result.__dlpack__(), result.__dlpack__(copy=True)
    assert address(shared) == address(result.__dlpack__()) != address(copy)
    assert np.from_dlpack(probes.through_device(copy)[1]).tolist() == [1]
