"""The other side of `tests/npy/peer.rs`: `write FOLDER`, or `check FOLDER`.

Both sides make the same arrays by the same rule, and each reads what the other wrote.
"""

import io
import sys
import warnings
from collections.abc import Iterator
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

TYPES = {"bool": "?", "f16": "f2", "f32": "f4", "f64": "f8"} | {
    f"{kind}{8 * size}": f"{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)
}
LENGTHS = (3, 2, 4, 1, 2, 3, 2, 2, 3, 2)
SHAPES = [LENGTHS[:rank] for rank in range(11)] + [(0,), (2, 0, 3), (301, 127)]
NAMES = ['it\'s "quoted"', "back\\slash\n", "質量🚀é", "a/b", "../up", "'), ('x"]


def pattern(code: str, shape: tuple[int, ...]) -> Array:
    values = (np.arange(prod(shape)) * 37 + 11) % 101
    return (values % 2 if code == "?" else values).astype(code).reshape(shape)


def plain() -> Iterator[tuple[str, Array]]:
    for name, code in TYPES.items():
        for number, shape in enumerate(SHAPES):
            yield f"{name}_{number}", pattern(code, shape)


def particles() -> Array:
    """An enum is its tag and a field for each payload. There are enough for several chunks."""
    dtype = [
        ("at", "f4", (2,)),
        ("kind", "u1"),
        ("kind.planet", [("radius", "f8")]),
        ("kind.star", [("0", "f4"), ("1", "u2")]),
    ]
    index = np.arange(9000)
    array = np.zeros(len(index), dtype)
    array["at"] = np.stack([index, -index], axis=1)
    array["kind"] = index % 3
    array["kind.planet"]["radius"][1::3] = index[1::3]
    array["kind.star"]["0"][2::3] = 0.5
    array["kind.star"]["1"][2::3] = index[2::3]
    return array.reshape(90, 100)


def write(folder: Path) -> None:
    warnings.filterwarnings("ignore", "Stored array in format")
    arrays: dict[str, Any] = dict(plain())
    np.savez(folder / "stored", **arrays)
    np.savez_compressed(folder / "deflated", **arrays)
    for name, array in (arrays | {"particles": particles()}).items():
        swapped = array.astype(array.dtype.newbyteorder())
        forms = [array, swapped, array.copy("F"), swapped.copy("F")]
        for number, form in enumerate(forms):
            with (folder / f"{name}_{number}.npy").open("wb") as file:
                np.lib.format.write_array(file, form, (number % 3 + 1, 0))


def same(found: Array, expected: Array) -> None:
    np.testing.assert_array_equal(found, expected, strict=True)


def check(folder: Path) -> None:
    archives = [np.load(folder / f"{name}.npz") for name in ("stored", "deflated")]
    for name, array in plain():
        own = io.BytesIO()
        np.save(own, array)
        assert (folder / f"{name}.npy").read_bytes() == own.getvalue(), name
    # This header differs from NumPy's by a comment with the names of the variants.
    assert b"# tensor-variants-1 " in (folder / "particles.npy").read_bytes()
    same(np.load(folder / "particles.npy"), particles())
    for archive in archives:
        assert archive.zip.testzip() is None
        assert sorted(archive.files) == sorted(name for name, _ in plain())
        for name, array in plain():
            same(archive[name], array)

    grid = np.arange(24, dtype="i4").reshape(4, 6)
    same(np.load(folder / "transposed.npy", mmap_mode="r"), grid.T)
    same(np.load(folder / "sliced.npy"), grid[1:3, 2:5])
    same(np.load(folder / "lone.npz")["arr_0"], grid.T)

    columns = np.load(folder / "particles.npz")
    assert len(columns.files) == 5
    same(columns["kind"], particles()["kind"])
    same(columns["kind.star.1"], particles()["kind.star"]["1"])
    options = np.array(
        [(1, 7), (0, 0)], {"names": ["", "some"], "formats": ["u1", "i2"]}
    )
    same(np.load(folder / "options.npy"), options)

    record, archive = np.load(folder / "names.npy"), np.load(folder / "names.npz")
    assert list(record.dtype.names) == archive.files == NAMES
    for number, name in enumerate(NAMES):
        assert record[name] == archive[name] == number


if __name__ == "__main__":
    {"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))
