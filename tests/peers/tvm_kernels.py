"""Compiles the kernels of the TVM test into the library that the argument names.

Prints the paths of TVM's two run-time libraries, one a line.
"""

import importlib
import sys
from pathlib import Path
from typing import Any

# TVM's annotations do not pass a strict check.
tvm: Any = importlib.import_module("tvm")
tvm_ffi: Any = importlib.import_module("tvm_ffi")
te: Any = importlib.import_module("tvm.te")


def add() -> Any:
    """A plain kernel, vectorised so that it relies on alignment."""
    a = te.placeholder((4, 16), "float32", name="a")
    b = te.placeholder((4, 16), "float32", name="b")
    out = te.compute((4, 16), lambda i, j: a[i, j] + b[i, j], name="out")
    schedule = tvm.s_tir.Schedule(te.create_prim_func([a, b, out]))
    schedule.vectorize(schedule.get_loops(schedule.get_sblock("out"))[1])
    return schedule.mod["main"]


def affine() -> Any:
    """A parallel kernel of any length, with a scalar of each class."""
    n = te.var("n")
    x = te.placeholder((n,), "float64", name="x")
    scale, shift = te.var("scale", "float64"), te.var("shift", "int64")
    negate = te.var("negate", "bool")
    sign = tvm.tirx.Select(negate, -1, 1).astype("float64")
    out = te.compute(
        (n,), lambda i: sign * (x[i] * scale + shift.astype("float64")), name="out"
    )
    schedule = tvm.s_tir.Schedule(te.create_prim_func([x, scale, shift, negate, out]))
    schedule.parallel(schedule.get_loops(schedule.get_sblock("out"))[0])
    return schedule.mod["main"]


def reversed_squares() -> Any:
    """A kernel whose first stage fills a scratch buffer too large for the stack."""
    x = te.placeholder((4096,), "int32", name="x")
    squares = te.compute((4096,), lambda i: x[i] * x[i], name="squares")
    out = te.compute((4096,), lambda i: squares[4095 - i], name="out")
    return te.create_prim_func([x, out])


def positive() -> Any:
    """A kernel that writes bools."""
    x = te.placeholder((3,), "float32", name="x")
    return te.create_prim_func([x, te.compute((3,), lambda i: x[i] > 0, name="out")])


def main() -> None:
    functions = {
        kernel.__name__: kernel().with_attr("global_symbol", kernel.__name__)
        for kernel in (add, affine, reversed_squares, positive)
    }
    module = tvm.tirx.build(tvm.IRModule(functions), target="llvm")
    for hook in ("TVMBackendParallelLaunch", "TVMBackendAllocWorkspace"):
        assert hook in module.inspect_source(), f"no kernel uses {hook}"
    module.export_library(sys.argv[1])
    print(Path(tvm_ffi.__file__).parent / "lib" / "libtvm_ffi.so")
    print(Path(tvm.__file__).parent / "lib" / "libtvm_runtime.so")


if __name__ == "__main__":
    main()
