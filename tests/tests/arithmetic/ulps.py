"""Reads lines of `function bound argument result...`, and fails if a result is out of bounds."""

import math
import sys

import mpmath as mp  # type: ignore[import-untyped, unused-ignore]

mp.mp.prec = 90
composed = {
    "sigmoid": lambda x: 1 / (1 + mp.exp(-x)),
    "log2": lambda x: mp.log(x, 2),
    "gelu": lambda x: x * mp.ncdf(x),
}
worst: dict[tuple[str, float], float] = {}
for line in sys.stdin:
    name, *numbers = line.split()
    bound, x, *results = map(float, numbers)
    exact = (composed.get(name) or getattr(mp, name))(mp.mpf(x))
    error = max(float(abs(y - exact) / math.ulp(float(exact))) for y in results)
    worst[name, bound] = max(error, worst.get((name, bound), 0))
for (name, _), error in worst.items():
    print(f"{name} f64: {error:.2f} ulp")
sys.exit(not worst or any(error > bound for (_, bound), error in worst.items()))
