"""Prints the draws of `Rng::new(SEED)` as the reference of `tensor::random` defines them."""

import math
import sys

SEED = int(sys.argv[1])
WORD = 2**32


def words(call: int, count: int) -> list[int]:
    """Philox4x32-10."""
    found: list[int] = []
    for block in range(count):
        (a, b, c, d), (k, j) = (block, 0, call, 0), (SEED % WORD, SEED // WORD)
        for _ in range(10):
            p, q = a * 0xD2511F53, c * 0xCD9E8D57
            a, b, c, d = q // WORD ^ b ^ k, q % WORD, p // WORD ^ d ^ j, p % WORD
            k, j = (k + 0x9E3779B9) % WORD, (j + 0xBB67AE85) % WORD
        found += [a, b, c, d]
    return found


def longs(call: int, count: int) -> list[int]:
    both = words(call, count)
    return [low + high * WORD for low, high in zip(both[::2], both[1::2])]


def pair(u: float, turn: float, quarter: int) -> list[float]:
    radius = math.sqrt(-2 * math.log(u)) * (-1 if quarter & 2 else 1)
    point = [radius * f(turn * math.pi / 4) for f in (math.cos, math.sin)]
    return point[::-1] if quarter & 1 else point


print([(w >> 8) / 2**24 for w in words(0, 1)])
print([(x >> 11) / 2**53 for x in longs(1, 2)])
w = words(2, 1)
turns = [((b & ~3 | 2) - (b >> 31) * WORD) / 2**31 for b in w]
print(
    [
        x
        for i in (0, 2)
        for x in pair(((w[i] >> 1) + 0.5) / 2**31, turns[i + 1], w[i + 1] & 3)
    ]
)
x = longs(3, 2)
print(
    [
        y
        for i in (0, 2)
        for y in pair(
            1 - (x[i] >> 11) / 2**53, (x[i + 1] >> 11) / 2**52 - 1, x[i + 1] & 3
        )
    ]
)
print([-50 + (x * 100 >> 64) for x in longs(4, 2)])
