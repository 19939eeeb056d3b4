"""Prints src/scalar/series.rs, the polynomials behind the elementary functions.

Each interpolates its function at Chebyshev nodes. Needs mpmath.
"""

import struct
from collections.abc import Callable
from typing import Any

import mpmath as mp  # type: ignore[import-untyped, unused-ignore]

mp.mp.dps = 60


def literal(value: Any, kind: str) -> str:
    """The shortest decimal that reads back as `value`, rounded to `kind`."""
    if kind == "f64":
        return repr(float(value))
    bits = struct.pack("f", float(value))
    texts = (f"{struct.unpack('f', bits)[0]:.{digits}e}" for digits in range(9))
    return repr(next(x for x in map(float, texts) if struct.pack("f", x) == bits))


def tail(u: Any) -> Any:
    a = 3 * (1 + u) / (1 - u)
    return (a + 3) * mp.ncdf(-a) * mp.exp(a * a / 2)


def of_root(f: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda z: f(mp.sqrt(z))


def module(name: str, kind: str, tail_end: int, terms: list[int]) -> None:
    angle = [0, (mp.pi / 4 * 1.02) ** 2]
    series = [
        (
            "EXP",
            "(exp(r) - 1 - r) / r², in r",
            lambda r: mp.hyp1f1(1, 3, r) / 2,
            [-0.3467, 0.3467],
        ),
        (
            "LN",
            "(2 atanh(s) - 2s) / s³, in s²",
            of_root(lambda s: 2 * (mp.atanh(s) - s) / s**3),
            [0, 0.02944],
        ),
        (
            "SIN",
            "(sin(r) - r) / r³, in r²",
            of_root(lambda r: (mp.sin(r) - r) / r**3),
            angle,
        ),
        (
            "COS",
            "(cos(r) - 1) / r², in r²",
            of_root(lambda r: (mp.cos(r) - 1) / r**2),
            angle,
        ),
        ("ERF", "erf(x) / x - 1, in x²", of_root(lambda x: mp.erf(x) / x - 1), [0, 1]),
        (
            "ATAN",
            "(atan(t) - t) / t³, in t²",
            of_root(lambda t: (mp.atan(t) - t) / t**3),
            [0, 0.1716],
        ),
        (
            "ASIN",
            "(asin(s) - s) / s³, in s²",
            of_root(lambda s: (mp.asin(s) - s) / s**3),
            [0, 0.25],
        ),
        (
            "TAIL",
            "(a + 3) Φ(-a) exp(a² / 2), in (a - 3) / (a + 3)",
            tail,
            [-1, (tail_end - 3) / (tail_end + 3)],
        ),
    ]
    print(f"\npub(super) mod {name} {{")
    for (constant, meaning, f, interval), count in zip(series, terms, strict=True):
        values = ", ".join(
            literal(c, kind) for c in mp.chebyfit(f, interval, count)[::-1]
        )
        print(f"/// {meaning}.\npub const {constant}: [{kind}; {count}] = [{values}];")
    print(
        f"/// Where `TAIL` ends. Past it, a Φ(-a) rounds to zero.\npub const TAIL_END: {kind} = {tail_end}.0;\n}}"
    )


print("//! Polynomials, lowest power first. `fit.py | rustfmt` writes this file.")
print("#![allow(clippy::approx_constant)]")
module("single", "f32", 15, [5, 3, 3, 4, 7, 5, 5, 10])
module("double", "f64", 39, [11, 7, 7, 7, 13, 11, 13, 26])
