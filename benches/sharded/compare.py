#!/usr/bin/env python3
"""Times sharded tensors beside Heat, on two ranks with 4096 x 4096 floats.

Usage: benches/sharded/compare.py MPIRUN [OPTION ...]
It needs PyTorch, SciPy and `pip install --no-deps heat mpi4py`.
"""

import importlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

SIDE = 4096


def time_heat() -> None:
    """Prints the rows as the Rust program does."""
    # Heat imports it for data sets that no row uses.
    for name in ("torchvision", "torchvision.datasets", "torchvision.transforms"):
        sys.modules[name] = MagicMock()
    heat = importlib.import_module("heat")
    world = importlib.import_module("mpi4py.MPI").COMM_WORLD
    square = heat.random.rand(SIDE, SIDE, split=0, dtype=heat.float32)
    wide = (SIDE // 2, SIDE * 2)
    rows: dict[str, tuple[int, Callable[[Any], Any]]] = {
        "resplit": (9, lambda x: x.resplit_(1)),
        "reshape that moves cells": (9, lambda x: x.reshape(wide, new_split=1)),
        "reshape whose blocks coincide": (9, lambda x: x.reshape(wide, new_split=0)),
        "sum": (9, lambda x: x.sum()),
        "matmul": (3, lambda x: x @ x),
    }
    for name, (runs, work) in rows.items():
        times, kept = [], []
        for _ in range(runs):
            x = square.copy()
            world.Barrier()
            start = time.perf_counter()
            kept.append(work(x))
            world.Barrier()
            times.append(time.perf_counter() - start)
        if world.rank == 0:
            print(f"{name}\t{min(times) * 1e3}")


def launch(program: list[str]) -> dict[str, float]:
    """Each row's figure, from two ranks of one thread each."""
    command = [*sys.argv[1:], "-n", "2", *program]
    output = subprocess.check_output(
        command, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"}
    )
    rows = (line.split("\t") for line in output.splitlines() if "\t" in line)
    return {name: float(figure) for name, figure in rows}


def main() -> None:
    """Prints the table."""
    root = Path(__file__).resolve().parents[2]
    subprocess.run(
        ["cargo", "build", "--release", "-p", "sharded-benches"], cwd=root, check=True
    )
    target = root / os.environ.get("CARGO_TARGET_DIR", "target")
    ours = launch([str(target / "release/sharded-benches")])
    theirs = launch([sys.executable, __file__, "--heat"])
    print("| Operation | tensor, ms | Heat, ms | Ratio |\n|---|--:|--:|--:|")
    for name, figure in theirs.items():
        print(
            f"| {name} | {ours[name]:.3g} | {figure:.3g} | {figure / ours[name]:.3g} |"
        )
    old, new = ours["all-to-all"], ours["all-to-all into new memory"]
    print(f"\nA bare all-to-all takes {old:.3g} ms, or {new:.3g} ms into new memory.")
    print(f"A rank's peak in a resplit is {ours['peak']:.2f} times its shard.")


if __name__ == "__main__":
    if sys.argv[1:] == ["--heat"]:
        time_heat()
    elif sys.argv[1:]:
        main()
    else:
        sys.exit(__doc__)
