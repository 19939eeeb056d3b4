"""Checks the result of the heat example against NumPy. Usage: heat.py FILE SIDE STEPS"""

import sys

import numpy as np

side, steps = map(int, sys.argv[2:])
plate = np.zeros((side, side))
hot = slice(side // 3, 2 * side // 3)
plate[hot, hot] = 100
for _ in range(steps):
    old = np.pad(plate, ((1, 1), (0, 0)))
    around = old[:-2, 1:-1] + old[2:, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:]
    plate[:, 1:-1] += 0.2 * (around - 4 * plate[:, 1:-1])
np.testing.assert_allclose(np.load(sys.argv[1]), plate, atol=1e-4)
