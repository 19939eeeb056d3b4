"""NumPy, PyTorch, JAX and TVM behind one interface. Expected values are NumPy arrays."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

example: Any = importlib.import_module("tensor_example")
jax: Any = importlib.import_module("jax")
ml_dtypes: Any = importlib.import_module("ml_dtypes")
torch: Any = importlib.import_module("torch")
tvm: Any = importlib.import_module("tvm")
tvm_ffi: Any = importlib.import_module("tvm_ffi")
probes = example.probes

# Otherwise JAX narrows 64-bit types.
jax.config.update("jax_enable_x64", True)

DTYPES: dict[str, Any] = {
    "bool": np.bool_,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "u8": np.uint8,
    "u16": np.uint16,
    "u32": np.uint32,
    "u64": np.uint64,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
    "f64": np.float64,
}


@dataclass
class Peer:
    name: str
    from_numpy: Callable[[Array], Any]
    to_numpy: Callable[[Any], Array]
    from_dlpack: Callable[[Any], Any]
    address: Callable[[Any], int]

    def has(self, scalar: str) -> bool:
        return (self.name, scalar) != ("numpy", "bf16")


def torch_from_numpy(array: Array) -> Any:
    if array.dtype == ml_dtypes.bfloat16:
        return torch.tensor(array.view(np.int16)).view(torch.bfloat16)
    return torch.tensor(array)


def torch_to_numpy(tensor: Any) -> Any:
    if tensor.dtype == torch.bfloat16:
        return tensor.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return tensor.numpy()


NUMPY = Peer("numpy", np.array, np.asarray, np.from_dlpack, lambda x: x.ctypes.data)
TORCH = Peer(
    "torch", torch_from_numpy, torch_to_numpy, torch.from_dlpack, lambda x: x.data_ptr()
)
JAX = Peer(
    "jax",
    jax.numpy.array,
    np.array,
    jax.numpy.from_dlpack,
    lambda x: x.unsafe_buffer_pointer(),
)
TVM = Peer(
    "tvm",
    tvm.runtime.tensor,
    lambda x: x.numpy(),
    tvm.runtime.from_dlpack,
    lambda x: torch.from_dlpack(x).data_ptr(),
)
PEERS = [NUMPY, TORCH, JAX, TVM]


def sample(scalar: str, *shape: int) -> Array:
    """Seeded cells that use every byte of the type."""
    random = np.random.default_rng(6)
    dtype = np.dtype(DTYPES[scalar])
    if scalar == "bool":
        return np.asarray(random.integers(0, 2, shape), dtype)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return np.asarray(random.integers(limits.min, limits.max, shape, dtype))
    return np.asarray(random.normal(size=shape)).astype(dtype)


def assert_same(found: Array, expected: Array) -> None:
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    assert found.tobytes() == expected.tobytes()
