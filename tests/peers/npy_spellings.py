"""For `tests/npy/spellings.rs`: prints each spelling of a type that NumPy reads.

A line has the spelling, the one that NumPy would write for it, and the size in bytes.
"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np


def spellings() -> Iterator[str]:
    names = [name for name in np.sctypeDict if isinstance(name, str)]
    names += [chr(code) for code in range(128)]
    sizes = ("1", "2", "4", "8", "16", "04", "+4", " 4")
    names += [kind + size for kind in "biufcSUVa" for size in sizes]
    names += ["M8[s]", "m8[25ms]", "datetime64[ns]"]
    for order in ("", "<", ">", "=", "|"):
        for name in names:
            yield order + name
            if name[0].isalpha() or name == "?":
                for shape in ("()", "1", "3", "(2,)", "(2, 3)"):
                    yield order + shape + name
                    yield shape + order + name
                yield f"{order}{name},"
                yield f"u1, {order}{name} ,2>i2"


def usual(dtype: np.dtype[Any]) -> object:
    if dtype.subdtype is not None:
        return usual(dtype.base), dtype.shape
    return dtype.descr if dtype.names else dtype.str


def main() -> None:
    warnings.simplefilter("ignore")
    for spelling in spellings():
        try:
            dtype = np.dtype(spelling)
        except (TypeError, ValueError, SyntaxError):
            continue
        # The data of the others is a pickle.
        if not dtype.hasobject:
            print(repr(spelling), repr(usual(dtype)), dtype.itemsize, sep="\t")


if __name__ == "__main__":
    main()
