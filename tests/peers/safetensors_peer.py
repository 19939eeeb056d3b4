"""The Python side of the safetensors tests.

`fixtures FOLDER` writes the files that are committed beside the tests. `write FILE`
writes every type in every shape, and `check FILE` compares a file with the same.
"""

import math
import sys
from pathlib import Path

import numpy as np
import safetensors.numpy
import safetensors.torch
import torch
from safetensors import safe_open

TYPES = {
    "bool": torch.bool,
    "i8": torch.int8,
    "i16": torch.int16,
    "i32": torch.int32,
    "i64": torch.int64,
    "u8": torch.uint8,
    "u16": torch.uint16,
    "u32": torch.uint32,
    "u64": torch.uint64,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
}
SHAPES = [(), (0,), (2, 0, 3), *((2, 3, 1, 2, 1, 2, 1, 2)[:n] for n in range(1, 9))]


def sample(dtype: torch.dtype, shape: tuple[int, ...]) -> torch.Tensor:
    """Cell `i` is `37 i mod 101 - 50`, which wraps if unsigned and is quartered if float."""
    cells = torch.arange(math.prod(shape)).reshape(shape) * 37 % 101 - 50
    if dtype == torch.bool:
        return cells > 0
    return (cells / 4 if dtype.is_floating_point else cells).to(dtype)


def matrix() -> dict[str, torch.Tensor]:
    return {
        f"{name}.{index}": sample(dtype, shape)
        for name, dtype in TYPES.items()
        for index, shape in enumerate(SHAPES)
    }


def views() -> dict[str, torch.Tensor]:
    x = torch.arange(12, dtype=torch.float32).reshape(3, 4)
    return {
        "views.0": x.T,
        "views.1": x.flip(1),
        "views.2": x[:, 1],
        "views.3": x[0].expand(2, 4),
    }


def check(path: Path) -> None:
    expected, found = matrix() | views(), safetensors.torch.load_file(path)
    assert found.keys() == expected.keys()
    with safe_open(path, "numpy") as file:
        assert file.metadata() == {"format": "pt", "note": 'a "naïve"\n\\'}
        for name, tensor in expected.items():
            torch.testing.assert_close(found[name], tensor, rtol=0, atol=0)
            if tensor.dtype != torch.bfloat16:
                array = file.get_tensor(name)
                np.testing.assert_array_equal(array, tensor.numpy(), strict=True)


class Layer(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        query = torch.nn.ModuleDict({"query": torch.nn.Linear(3, 2)})
        self.attention = torch.nn.ModuleDict({"self": query})
        self.LayerNorm = torch.nn.LayerNorm(2)


def fixtures(folder: Path) -> None:
    types = {name: sample(dtype, (2, 3)) for name, dtype in TYPES.items()}
    safetensors.torch.save_file(types, folder / "types.safetensors", {"format": "pt"})

    layers = torch.nn.ModuleDict({"layer": torch.nn.ModuleList([Layer(), Layer()])})
    weights = torch.nn.ModuleDict({"encoder": layers}).state_dict()
    model = {
        name: sample(torch.bfloat16, weight.shape) + int(name.split(".")[2])
        for name, weight in weights.items()
    }
    model["scale"] = torch.ones(4).to(torch.float8_e4m3fn)
    model["phase"] = torch.ones(1, dtype=torch.complex64)
    safetensors.torch.save_file(model, folder / "model.safetensors")

    bare = {"": np.array([1.5, -2], np.float32)}
    safetensors.numpy.save_file(bare, folder / "bare.safetensors")


def write(path: Path) -> None:
    safetensors.torch.save_file(matrix(), path)


if __name__ == "__main__":
    command, place = sys.argv[1:]
    {"check": check, "fixtures": fixtures, "write": write}[command](Path(place))
