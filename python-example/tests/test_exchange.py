"""Values and addresses, in both directions."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from peers import (
    DTYPES,
    JAX,
    NUMPY,
    PEERS,
    TORCH,
    Array,
    Peer,
    assert_same,
    example,
    probes,
    sample,
    torch,
    tvm_ffi,
)

each_peer = pytest.mark.parametrize("peer", PEERS, ids=lambda peer: peer.name)
each_type = pytest.mark.parametrize(
    ("peer", "scalar"),
    [
        pytest.param(peer, scalar, id=f"{peer.name}-{scalar}")
        for peer in PEERS
        for scalar in DTYPES
        if peer.has(scalar)
    ],
)


@each_type
@pytest.mark.parametrize("shape", [(), (5,), (2, 3), (2, 1, 3, 2), (0, 3), (2, 0, 3)])
def test_copied_in_and_shared_out(
    peer: Peer, scalar: str, shape: tuple[int, ...]
) -> None:
    expected = sample(scalar, *shape)
    source = peer.from_numpy(expected)
    export, address = probes.echo(source)
    assert (export.dtype, export.shape) == (scalar, shape)
    result = peer.from_dlpack(export)
    assert_same(peer.to_numpy(result), expected)
    if expected.size:
        assert peer.address(result) == address != peer.address(source)


@each_type
@pytest.mark.parametrize("rows", [0, 4])
def test_shared_in(peer: Peer, scalar: str, rows: int) -> None:
    expected = sample(scalar, rows, 3)
    source = peer.from_numpy(expected)
    seen, address = probes.share(source, scalar)
    assert_same(peer.to_numpy(peer.from_dlpack(seen)), expected)
    if rows:
        assert (address == peer.address(source)) == (scalar != "bool")


VIEWS: dict[str, Callable[[Any], Any]] = {
    "transposed": lambda x: x.T,
    "gaps": lambda x: x[1::2, 1::3],
    "one row": lambda x: x[2:3],
    "new axis": lambda x: x[:, 1][:, None],
    "empty": lambda x: x[:, 2:2],
}


@each_peer
@pytest.mark.parametrize("view", VIEWS.values(), ids=list(VIEWS))
def test_strided_in(peer: Peer, view: Callable[[Any], Any]) -> None:
    whole = sample("f32", 4, 6)
    if peer.name == "tvm":
        # TVM cannot slice, but its lower layer carries another library's views.
        source = tvm_ffi.from_dlpack(view(torch.tensor(whole)))
    else:
        source = view(peer.from_numpy(whole))
    seen, address = probes.share(source, "f32")
    assert_same(np.from_dlpack(seen), view(whole))
    assert_same(np.from_dlpack(probes.echo(source)[0]), view(whole))
    if view(whole).size:
        assert address == peer.address(source)


def test_negative_and_zero_strides_in() -> None:
    whole = sample("f32", 4, 6)
    for source in whole[::-1, ::-2], np.broadcast_to(whole[0], (3, 6)):
        seen, address = probes.share(source, "f32")
        assert_same(np.from_dlpack(seen), source)
        assert_same(np.from_dlpack(probes.echo(source)[0]), source)
        assert address == source.ctypes.data


@pytest.mark.parametrize(
    ("peer", "how"),
    [(peer, "transposed") for peer in (NUMPY, TORCH, JAX)]
    + [(peer, "stepped") for peer in (NUMPY, TORCH)]
    + [(peer, "unshared") for peer in PEERS],
)
def test_strided_out(peer: Peer, how: str) -> None:
    whole = sample("f32", 4, 6)
    export, address = probes.rearranged(whole, how)
    result = peer.from_dlpack(export)
    expected: dict[str, Array] = {
        "transposed": whole.T,
        "stepped": whole[:, ::2],
        "unshared": whole,
    }
    assert_same(peer.to_numpy(result), expected[how])
    assert peer.address(result) == address


@each_peer
@pytest.mark.parametrize("shape", [(4, 6), (1, 6), (0, 6), (4, 0)])
def test_negative_strides_never_leave(peer: Peer, shape: tuple[int, int]) -> None:
    whole = sample("f32", *shape)
    export, _ = probes.rearranged(whole, "flipped")
    assert_same(peer.to_numpy(peer.from_dlpack(export)), whole[::-1])


def test_memory_that_rust_can_still_read_is_copied() -> None:
    source = np.ones((2, 3), np.float32)
    for held in probes.Held.copy_of(source), probes.Held(source):
        torch.from_dlpack(held.shared()).zero_()
        torch.from_dlpack(held.view()).zero_()
        assert np.from_dlpack(held.view()).sum() == source.sum() == 6


def test_transposing_in_place_does_not_reach_an_import() -> None:
    expected = sample("f32", 2, 3)
    source = torch.tensor(expected)
    held = probes.Held(source)
    source.t_()
    assert_same(np.from_dlpack(held.view()), expected)


def test_a_lazy_negation_is_kept() -> None:
    source = torch.tensor([[1 + 2j]]).conj().imag
    assert source.is_neg()
    assert example.total(source) == -2
    assert np.from_dlpack(probes.echo(source)[0]).tolist() == [[-2]]


def test_any_nonzero_byte_is_true() -> None:
    source = np.array([[0, 1, 2, 255]], np.uint8).view(np.bool_)
    for export, _ in probes.echo(source), probes.share(source, "bool"):
        assert np.from_dlpack(export).view(np.uint8).tolist() == [[0, 1, 1, 1]]


@each_peer
def test_columns_keep_their_addresses(peer: Peer) -> None:
    export, addresses = probes.particles()
    assert list(export) == ["kind", "mass"]
    columns = [peer.from_dlpack(column) for column in export.values()]
    assert [peer.address(column) for column in columns] == addresses
    assert_same(peer.to_numpy(columns[0]), np.array([0, 1, 2], np.uint8))
    assert_same(peer.to_numpy(columns[1]), np.array([0.5, 1.5, 2.5], np.float32))


@each_peer
def test_the_example(peer: Peer) -> None:
    points = np.array([[0, 0, 0], [2, 4, 6]], np.float32)
    positions = peer.from_numpy(points)
    weights = peer.from_numpy(np.array([1, 3], np.float32))
    kinds = peer.from_numpy(np.array([7, 8], np.uint8))

    assert_same(np.from_dlpack(example.centre(positions)), points - points.mean(0))
    assert example.total(positions) == 12
    grown = example.grow({"mass": weights, "kind": kinds}, 8)
    assert np.from_dlpack(grown["mass"]).tolist() == [1, 6]
    cloud = example.normalise({"positions": positions, "weights": weights})
    assert np.from_dlpack(cloud["weights"]).tolist() == [0.25, 0.75]
    assert peer.to_numpy(weights).tolist() == [1, 3]


def test_the_manual_quotes_the_example() -> None:
    folder = Path(__file__).parents[1]
    page = (folder.parent / "docs/python.md").read_text()
    quoted = page.split("```rust,ignore\n")[1].split("```")[0]
    assert quoted in (folder / "src/lib.rs").read_text()


def test_nested_data() -> None:
    columns: dict[str, Array] = {
        "layers.0": np.array([1, 2], np.int32),
        "layers.1": np.array([3, 4], np.int32),
        "kinds": np.array([0, 1], np.uint8),
        "kinds.planet.radius": np.array([0, 2.5], np.float32),
    }
    result = probes.model(columns)
    assert list(result) == list(columns)
    for name, expected in columns.items():
        assert_same(np.from_dlpack(result[name]), expected)
    assert np.from_dlpack(probes.borrowing(b"ab")["cells"]).tolist() == [97, 98]
