"""Usage: evolution.py FOLDER. Reads the files of states there, and writes checkpoints."""

import sys
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from safetensors.torch import save_model

folder = Path(sys.argv[1])
expected = {"0": [0, 1, 2], "0.moving.speed": [0, 2.5, 0]}

for mode in (None, "r"):
    states = np.load(folder / "states.npy", mmap_mode=mode)
    assert states["0"].tolist() == expected["0"]
    assert states["0.moving"]["speed"].tolist() == expected["0.moving.speed"]
assert {
    name: array.tolist() for name, array in np.load(folder / "states.npz").items()
} == expected

arrays = load_file(folder / "states.safetensors")
assert {name: array.tolist() for name, array in arrays.items()} == expected
with safe_open(folder / "states.safetensors", "numpy") as file:
    metadata = file.metadata()
save_file(arrays, folder / "copied.safetensors", metadata)
renamed = {"1" + name[1:]: array for name, array in arrays.items()}
save_file(renamed, folder / "renamed.safetensors", metadata)

first, second = torch.nn.Linear(2, 3, bias=False), torch.nn.Linear(2, 3)
first.weight = second.weight = torch.nn.Parameter(torch.arange(6.0).reshape(3, 2))
torch.nn.init.ones_(second.bias)
model = torch.nn.ModuleDict({"module": torch.nn.Sequential(first, second)})
save_model(model, str(folder / "tied.safetensors"))
