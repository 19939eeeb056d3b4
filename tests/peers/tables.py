"""The other side of `tests/tables/peers.rs`: `tables.py read|write|judge FOLDER`."""

import re
import sys
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd  # type: ignore[import-untyped, unused-ignore]
import polars as pl
import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]
import pyarrow.parquet as pq  # type: ignore[import-untyped, unused-ignore]

ROWS = 20_000


def trade(i: int) -> dict[str, Any]:
    return {
        "time": 1_700_000_000_000_000 + i * 7919 % 1000,
        "side": ["buy", "sell", "sell"][i % 3],
        "price": i * 37 % 101 / 4,
        "size": None if i % 5 == 1 else i,
        "quotes": [float(i), -0.5],
        "venue": {"id": i % 7, "open": i % 2 == 0},
        "order": {
            "variant": ["limit", "stop", "market", "market"][i % 4],
            "limit": {"price": float(i)} if i % 4 == 0 else None,
            "stop": {"0": 0.25, "1": i % 256} if i % 4 == 1 else None,
        },
    }


def read(folder: Path) -> None:
    """Checks our file in each library, and has three of them write it again."""
    ours, expected = folder / "ours.parquet", [trade(i) for i in range(ROWS)]
    assert pq.read_table(ours).to_pylist() == expected
    assert pl.read_parquet(ours).to_dicts() == expected
    relation = duckdb.read_parquet(str(ours))
    assert [dict(zip(relation.columns, row)) for row in relation.fetchall()] == expected

    frame = pd.read_parquet(ours)
    assert frame["side"].dtype == "category"
    assert frame["size"].isna().sum() == ROWS // 5
    for name in ["time", "side", "price", "venue", "order"]:
        assert list(frame[name]) == [row[name] for row in expected], name

    pq.write_table(pq.read_table(ours), folder / "pyarrow")
    pl.read_parquet(ours).write_parquet(folder / "polars")
    relation.write_parquet(str(folder / "duckdb"))
    print("pyarrow\npolars\nduckdb")


def write(folder: Path) -> None:
    """Writes the trades as each library does, with columns that Rust does not name."""
    fields: dict[str, Any] = {
        "note": pa.string(),
        "time": pa.timestamp("us"),
        "side": pa.string(),
        "price": pa.float64(),
        "size": pa.uint32(),
        "quotes": pa.list_(pa.float32()),
        "ragged": pa.list_(pa.int64()),
        "venue": pa.struct({"open": pa.bool_(), "id": pa.uint16()}),
    }
    rows = [
        trade(i) | {"note": f"né {i}", "ragged": [i] * (1 + i % 3)} for i in range(ROWS)
    ]
    table = pa.Table.from_pylist(rows, pa.schema(fields))

    pq.write_table(table, folder / "pyarrow")
    for codec in ["none", "gzip", "zstd", "lz4"]:
        pq.write_table(table, folder / codec, compression=codec, row_group_size=3001)
    pq.write_table(
        table,
        folder / "pages-v2",
        data_page_version="2.0",
        use_dictionary=False,
        write_page_checksum=True,
    )
    large = {"quotes": pa.large_list(pa.float32()), "side": pa.large_string()}
    pq.write_table(table.cast(pa.schema(fields | large)), folder / "large")
    fixed = table.cast(pa.schema(fields | {"quotes": pa.list_(pa.float32(), 2)}))
    fixed = fixed.set_column(2, "side", table["side"].dictionary_encode())
    pq.write_table(fixed, folder / "dictionary", row_group_size=3001)

    frame = table.to_pandas(types_mapper={pa.uint32(): pd.UInt32Dtype()}.get)
    frame["venue"] = pd.Series(table["venue"], dtype=pd.ArrowDtype(fields["venue"]))
    frame.to_parquet(folder / "pandas")
    frame.astype({"side": "category"}).set_index("note").to_parquet(
        folder / "pandas-indexed"
    )
    polars = pl.DataFrame(table)
    polars.write_parquet(folder / "polars")
    typed = polars.cast(
        {"side": pl.Enum(["sell", "buy"]), "quotes": pl.Array(pl.Float32, 2)}
    )
    typed.write_parquet(folder / "polars-typed")
    duckdb.from_arrow(table).write_parquet(str(folder / "duckdb"))
    print("\n".join(path.name for path in folder.iterdir()))


def cells(table: Any) -> Any:
    """A frame, a series or an array as a matrix of floats, with `buy` as 0 and `sell` as 1."""
    frame = pd.DataFrame(table).astype(object).replace({"buy": 0, "sell": 1})
    return frame.to_numpy(dtype=float, na_value=np.nan)


def judge(folder: Path) -> None:
    """Evaluates each line of `rows`, whose result in Rust is in the file with the line's number."""
    names = {"df": pd.read_parquet(folder / "t"), "pd": pd, "np": np}
    agreed = 0
    for number, line in enumerate((folder / "rows").read_text().splitlines()):
        expected, path = eval(line, names), folder / str(number)
        if path.exists():
            found, expected = cells(pd.read_parquet(path)), cells(expected)
        else:
            found = float(
                re.sub(r"[fiu]\d+$", "", path.with_suffix(".txt").read_text().strip())
            )
        if np.shape(found) == np.shape(expected) and np.allclose(
            found, expected, 1e-12, equal_nan=True
        ):
            agreed += 1
        else:
            print(f"{line}:\n{found}\n{expected}")
    print(f"{agreed} agree")


{"read": read, "write": write, "judge": judge}[sys.argv[1]](Path(sys.argv[2]))
