"""Keywords, capsules, errors and lifetimes."""

import gc
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pytest
from peers import PEERS, Peer, assert_same, example, probes, sample, torch

each_form = pytest.mark.parametrize("max_version", [None, (1, 0)])
POINTS = sample("f32", 2, 3)


def live() -> int:
    gc.collect()
    return int(probes.live_allocations())


@pytest.fixture(autouse=True, scope="module")
def warm() -> None:
    """Makes what Rust allocates once, such as the class of exports."""
    example.centre(POINTS).__dlpack__()


@pytest.mark.parametrize(
    ("max_version", "name"),
    [
        (None, "dltensor"),
        ((0, 8), "dltensor"),
        ((1, 0), "dltensor_versioned"),
        ((2, 0), "dltensor_versioned"),
    ],
)
def test_max_version(max_version: tuple[int, int] | None, name: str) -> None:
    export, address = probes.echo(POINTS)
    capsule = export.__dlpack__(max_version=max_version)
    assert f'"{name}"' in repr(capsule)
    assert torch.from_dlpack(capsule).data_ptr() == address


@pytest.mark.parametrize("copy", [None, False, True])
def test_copy(copy: bool | None) -> None:
    export, address = probes.echo(POINTS)
    result = np.from_dlpack(export, copy=copy, device="cpu")
    assert_same(result, POINTS)
    assert result.flags.writeable
    assert (result.ctypes.data != address) == bool(copy)


def test_device_and_stream() -> None:
    export, _ = probes.echo(POINTS)
    assert repr(export) == "<tensor.Tensor [2][3]f32 on device (1, 0)>"
    assert export.__dlpack_device__() == (1, 0)
    with pytest.raises(BufferError, match=r"\(1, 0\).*\(2, 0\)"):
        export.__dlpack__(dl_device=(2, 0), copy=False)
    with pytest.raises(BufferError, match="only the CPU and CUDA"):
        export.__dlpack__(dl_device=(8, 0))
    with pytest.raises(BufferError, match="stream"):
        export.__dlpack__(stream=1)
    with pytest.raises(TypeError):
        export.__dlpack__(None)


def test_a_producer_without_keywords() -> None:
    class Old:
        def __dlpack__(self) -> Any:
            return POINTS.__dlpack__()

    assert_same(np.from_dlpack(probes.echo(Old())[0]), POINTS)


@pytest.mark.parametrize(
    ("argument", "error", "message"),
    [
        (POINTS.T, ValueError, "expected [_][3]f32, found [3][2]f32"),
        (POINTS[0], ValueError, "expected [_][3]f32, found [3]f32"),
        (sample("f64", 2, 3), TypeError, "expected [_][3]f32, found [2][3]f64"),
        (np.broadcast_to(np.float32(0), (2**58, 3)), MemoryError, "memory"),
        (POINTS.astype(np.complex64), TypeError, "found"),
        ([[1.0, 2.0, 3.0]], TypeError, "found list"),
        (torch.ones(2, 3, requires_grad=True), BufferError, "detach"),
    ],
)
def test_wrong_tensors(argument: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=re.escape(message)):
        example.centre(argument)


def test_sharing_checks_too() -> None:
    with pytest.raises(TypeError, match=re.escape("[_][_]f32, found [2][3]i32")):
        example.total(sample("i32", 2, 3))
    with pytest.raises(ValueError, match=re.escape("[_][_]f32, found [3]f32")):
        example.total(POINTS[0])


@pytest.mark.parametrize(
    ("weights", "error", "message"),
    [
        ({"weights": sample("f32", 3)}, ValueError, r"weights: .*2.*\[3\]f32"),
        ({"weights": sample("i8", 2)}, TypeError, r"weights: .*f32, found \[2\]i8"),
        ({"weights": [1, 2]}, TypeError, "weights: .*found list"),
        ({}, ValueError, "weights"),
        ({0: POINTS}, TypeError, "found int"),
    ],
)
def test_wrong_columns(
    weights: dict[Any, Any], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        example.normalise({"positions": POINTS, **weights})


@each_form
@pytest.mark.parametrize("fate", ["unused", "consumed", "refused"])
def test_our_capsule_drops_its_owner_once(max_version: Any, fate: str) -> None:
    before = live()
    export, _ = probes.echo(torch.ones(3, dtype=torch.bfloat16))
    held = export.__dlpack__(max_version=max_version)
    del export

    class Producer:
        def __dlpack__(self, **_: Any) -> Any:
            return held

    if fate == "consumed":
        held = torch.from_dlpack(held)
        assert held.tolist() == [1, 1, 1]
    elif fate == "refused":
        with pytest.raises((RuntimeError, BufferError), match="dtype"):
            np.from_dlpack(Producer())
    assert live() > before
    held = None
    assert live() == before


@each_form
def test_their_capsule_drops_its_owner_once(max_version: Any) -> None:
    source = POINTS.copy()
    before = sys.getrefcount(source)

    capsule = source.__dlpack__(max_version=max_version)
    held = probes.Held(capsule)
    with pytest.raises(ValueError, match="used_dltensor"):
        probes.Held(capsule)
    del capsule
    assert sys.getrefcount(source) == before + 1
    del held
    assert sys.getrefcount(source) == before

    with pytest.raises(TypeError):
        probes.share(source.__dlpack__(max_version=max_version), "u8")
    assert sys.getrefcount(source) == before


@pytest.mark.parametrize("peer", PEERS, ids=lambda peer: peer.name)
def test_a_thread_without_the_gil_may_drop_an_import(peer: Peer) -> None:
    ones = np.ones((2, 3), np.float32)
    assert probes.sum_on_a_thread(peer.from_numpy(ones)) == 6
    before = sys.getrefcount(ones)
    probes.sum_on_a_thread(ones)
    live()
    assert sys.getrefcount(ones) == before


@pytest.mark.parametrize("scalar", ["i16", "f32", "f64"])
def test_a_misaligned_argument_is_copied(scalar: str) -> None:
    cells = sample(scalar, 4, 6)
    odd = np.frombuffer(bytearray(b"\0" + cells.tobytes()), cells.dtype, offset=1)
    odd = odd.reshape(4, 6)
    assert not odd.flags.aligned
    for view in [odd, odd.T, odd[::-1, ::2], odd[1, 2, ...]]:
        assert_same(np.from_dlpack(probes.echo(view)[0]), view)
    with pytest.raises(ValueError, match="misaligned"):
        probes.share(odd, scalar)


@pytest.mark.parametrize("device_type", [3, 11, 13])
def test_memory_that_a_gpu_writes_is_asked_for_on_the_cpu(device_type: int) -> None:
    class Producer:
        """Like CuPy, it finishes its work only when it is asked for the CPU."""

        def __dlpack_device__(self) -> tuple[int, int]:
            return (device_type, 0)

        def __dlpack__(self, dl_device: Any = None, **_: Any) -> Any:
            return (POINTS if dl_device == (1, 0) else 0 * POINTS).__dlpack__()

    assert_same(np.from_dlpack(probes.echo(Producer())[0]), POINTS)


def test_another_thread_may_drop_an_export() -> None:
    before = live()
    held = [torch.from_dlpack(probes.echo(POINTS)[0])]
    with ThreadPoolExecutor() as pool:
        pool.submit(held.clear).result()
    assert live() == before


@pytest.mark.parametrize("peer", PEERS, ids=lambda peer: peer.name)
def test_round_trips_do_not_leak(peer: Peer) -> None:
    """Each trip imports the last one's result, so a lost owner on either side keeps Rust memory."""

    def trips(count: int) -> None:
        value = peer.from_numpy(POINTS)
        for _ in range(count):
            value = peer.from_dlpack(probes.echo(value)[0])
        assert_same(peer.to_numpy(value), POINTS)

    trips(100)
    allocations, blocks = live(), sys.getallocatedblocks()
    trips(100_000)
    assert live() == allocations
    assert sys.getallocatedblocks() - blocks < 1000
