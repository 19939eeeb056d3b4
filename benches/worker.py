"""Times Python expressions for `src/python.rs`, one command to a line."""

import importlib
import sys
import timeit
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import networks
import numpy as np
import numpy.typing as npt
import steps
import torch


def arrays(path: str) -> Iterator[npt.NDArray[Any]]:
    """The values of a file in Futhark's binary format."""
    with Path(path).open("rb") as file:
        while prefix := file.read(7):
            name = prefix[3:].decode().strip()
            dtype = "?" if name == "bool" else f"<{name[0]}{int(name[1:]) // 8}"
            shape = np.frombuffer(file.read(8 * prefix[2]), "<i8")
            yield np.fromfile(file, dtype, int(shape.prod())).reshape(shape)


def prepare(library: str, expression: str, source: str, target: str) -> timeit.Timer:
    """Evaluates the expression once, and writes its result to `target` as f64."""
    names: dict[str, Any] = vars(networks) | {
        "np": np,
        "steps": steps,
        "torch": torch,
        "F": torch.nn.functional,
    }
    if library in ("Polars", "pyarrow"):
        pl, pq = map(importlib.import_module, ["polars", "pyarrow.parquet"])
        read = pl.read_parquet if library == "Polars" else pq.read_table
        names |= {"pl": pl, "pq": pq, "path": source, "t": read(source)}
        result = eval(expression, names)["id"]
    else:
        for name, array in zip("abcd", arrays(source)):
            names[name] = torch.tensor(array) if library == "PyTorch" else array
        result = eval(expression, names)
    np.asarray(result).astype(np.float64).tofile(target)
    return timeit.Timer(expression, globals=names)


def main() -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    jobs: list[timeit.Timer] = []
    for line in sys.stdin:
        match line.rstrip("\n").split("\t"):
            case ["forget"]:
                jobs.clear()
                print(flush=True)
            case ["prepare", library, expression, source, target]:
                jobs.append(prepare(library, expression, source, target))
                print(len(jobs) - 1, flush=True)
            case ["time", job, times]:
                print(jobs[int(job)].timeit(int(times)), flush=True)
            case _:
                sys.exit(f"unknown command: {line!r}")


main()
