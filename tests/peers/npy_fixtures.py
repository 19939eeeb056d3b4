"""Writes the files in `tests/npy/fixtures`, into the folder that is its argument."""

import sys
import warnings
import zipfile
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


def bodies(dtype: npt.DTypeLike) -> Array:
    """Body `i` of six has the position (i, i + 0.5, -i), the mass 10 i and the id 1000 + i."""
    array = np.zeros(6, dtype)
    index = np.arange(6)
    array["position"] = np.stack([index, index + 0.5, -index], axis=1)
    array["mass"] = 10 * index
    array["id"] = 1000 + index
    return array.reshape(2, 3)


def records() -> dict[str, Array]:
    packed = np.dtype([("position", "<f4", (3,)), ("mass", "<f8"), ("id", "<u2")])
    scattered = np.dtype(
        {
            "names": ["id", "label", "mass", "born", "position"],
            "formats": [">u2", "<U3", ">f8", "<M8[ns]", (">f4", (3,))],
            "offsets": [1, 4, 24, 32, 41],
            "titles": ["The body's number", None, 7, None, None],
            "itemsize": 64,
        }
    )
    corner = np.dtype([("x", "<i2"), ("uv", "u1", (2,))])
    nested = np.zeros(2, [("mesh", [("corners", corner, (3,))]), ("open", "?")])
    nested["mesh"]["corners"]["x"] = [[1, 2, 3], [4, 5, 6]]
    nested["mesh"]["corners"]["uv"] = np.arange(10, 22).reshape(2, 3, 2)
    nested["open"] = [True, False]
    return {
        "bodies": bodies(packed),
        "bodies_scattered": np.asfortranarray(bodies(scattered)),
        "nested": nested,
        "names_latin1": np.array([(1, 2)], [("é'\"\\\n", "u1"), ("a/../b", "u1")]),
        "names_utf8": np.array([(1, 2)], [("質量", "u1"), ("🚀\u200b", "u1")]),
    }


def main(folder: Path) -> None:
    warnings.filterwarnings("ignore", "Stored array in format")
    grid = np.arange(24, dtype="<i4").reshape(2, 3, 4)
    objects = np.array([{}, None])
    arrays = {
        "grid": grid,
        "grid_big_endian": grid.astype(">i4"),
        "grid_fortran": np.asfortranarray(grid),
        "scalar": np.array(2.5),
        "empty": np.zeros((3, 0, 2), "<f2"),
        "objects": objects,
        "strings": np.array(["one", "three"]),
        "complex": np.zeros(2, "<c8"),
        "dates": np.zeros(2, "<M8[D]"),
        "bfloat16": np.zeros(2, ml_dtypes.bfloat16),
        "record_with_object": np.zeros(2, [("id", "u1"), ("more", "O")]),
    }
    for name, array in (arrays | records()).items():
        np.save(folder / name, array)
    for version in (2, 3):
        with (folder / f"grid_version_{version}.npy").open("wb") as file:
            np.lib.format.write_array(file, grid, (version, 0))

    model: dict[str, Any] = {
        "layers.1.weight": np.asfortranarray([[5, 6], [7, 8]], ">f4"),
        "layers.0.weight": np.array([[1, 2], [3, 4]], "<f4"),
        "step": np.int64(7),
        "notes": objects,
        "bodies": records()["bodies"],
    }
    np.savez(folder / "model", **model)
    np.savez_compressed(folder / "model_compressed", **model)
    with zipfile.ZipFile(folder / "model_compressed.npz", "a") as archive:
        archive.writestr(zipfile.ZipInfo("docs/"), "")
        archive.writestr(zipfile.ZipInfo("docs/README"), "Not an array.")
    np.savez(folder / "unnamed", grid, np.array(2.5))
    # With this limit, even a small archive gets the records of one that is past 4 GiB.
    setattr(zipfile, "ZIP64_LIMIT", 0)  # noqa: B010
    np.savez(folder / "model_zip64", **model)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
