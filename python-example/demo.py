"""Calls the example module with NumPy arrays. Any other DLPack tensor would do."""

import numpy as np
import tensor_example


def main() -> None:
    points = np.array([[0, 0, 0], [2, 4, 6]], dtype=np.float32)
    print("centred:", np.from_dlpack(tensor_example.centre(points)).tolist())
    print("total:", tensor_example.total(points.T))

    kinds = np.array([0, 1, 0], dtype=np.uint8)
    masses = np.ones(3, dtype=np.float32)
    grown = tensor_example.grow({"kind": kinds, "mass": masses}, kind=0)
    print("masses:", np.from_dlpack(grown["mass"]).tolist())

    try:
        tensor_example.centre(points.T)
    except ValueError as error:
        print("refused:", error)


if __name__ == "__main__":
    main()
