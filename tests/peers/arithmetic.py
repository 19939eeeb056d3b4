"""Judges the results that `tests/numpy` wrote, by NumPy and PyTorch.

Each line of the folder's `cases` is a type, a tolerance and an expression. Its arrays, in
`arrays`, are `a`, `b` and then the result. Floats are widened to f64 for the reference.
"""

import sys
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import numpy.typing as npt
import scipy  # type: ignore[import-untyped, unused-ignore]
import torch

Array = npt.NDArray[Any]


def read(file: BinaryIO) -> Array:
    prefix = file.read(7)
    name = prefix[3:].decode().strip()
    dtype = "?" if name == "bool" else f"<{name[0]}{int(name[1:]) // 8}"
    shape = np.frombuffer(file.read(8 * prefix[2]), "<i8")
    array = np.fromfile(file, dtype, int(shape.prod())).reshape(shape)
    return array.astype(np.float64) if name[0] == "f" else array


def agrees(found: Array, expected: Array, tolerance: float) -> bool:
    if found.shape != expected.shape:
        return False
    if found.dtype.kind != "f":
        return bool((found == expected.astype(found.dtype)).all())
    # Results near zero come of cancellation, or underflow in f16.
    return bool(np.allclose(found, expected, tolerance, tolerance, equal_nan=True))


def main(folder: Path) -> None:
    names: dict[str, Any] = {
        "np": np,
        "scipy": scipy,
        "torch": torch,
        "t": torch.tensor,
    }
    agreed = 0
    with (folder / "arrays").open("rb") as file, np.errstate(all="ignore"):
        for case in (folder / "cases").read_text().splitlines():
            _, tolerance, expression = case.split("\t")
            a, b, found = read(file), read(file), read(file)
            inputs = {"a": a, "b": b}
            if a.shape == (4, 6):
                inputs |= {"s": a @ a.T + 9 * np.eye(4), "v": b[:, 0], "z": a + 1j * b}
            expected = np.asarray(eval(expression, names | inputs))
            if expected.dtype.kind == "c":
                expected = np.stack([expected.real.ravel(), expected.imag.ravel()], 1)
            if agrees(found, expected, float(tolerance)):
                agreed += 1
            else:
                print(f"{case}:\n{found.ravel()[:9]}\n{expected.ravel()[:9]}")
    print(f"{agreed} agree")


main(Path(sys.argv[1]))
