#!/usr/bin/env python3
"""Print how a user's build time and binary size grow with the number of shapes."""

import argparse
import json
import os
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

MANIFEST = f"""\
[package]
name = "user"
edition = "2024"

[dependencies]
tensor = {{ path = {json.dumps(str(ROOT / "tensor"), ensure_ascii=False)} }}

[profile.release]
strip = true

[workspace]
"""


def function(index: int) -> str:
    """One function, whose matrix has a shape that no other function has."""
    rows, columns = 2 + index % 20, 30 + index // 20
    return f"""
fn shape_{index}(seed: f32) -> f32 {{
    let flat = Tensor::<f32, Shape![{rows * columns}]>::full(seed);
    let x = reshape!(flat, [{rows}, {columns}]);
    let doubled = &x + &x;
    doubled.matmul(x.t())[[0, 0]]
}}
"""


def source(shapes: int, edit: int) -> str:
    """A program that uses every shape. Each edit adds a line, which moves all code below it."""
    calls = "".join(f"    total += shape_{index}(seed);\n" for index in range(shapes))
    return (
        "// An edit.\n" * edit
        + f"""use tensor::prelude::*;

fn main() {{
    let seed = std::hint::black_box({edit}.0);
    let mut total = 0.0;
{calls}    println!("{{total}}");
}}
"""
        + "".join(map(function, range(shapes)))
    )


def cpu_seconds() -> float:
    """User and system time of all child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cargo(crate: Path, program: str, *arguments: str) -> float:
    """Save `program`, run cargo on it, and give the CPU seconds that took."""
    (crate / "src/main.rs").write_text(program)
    before = cpu_seconds()
    subprocess.run(["cargo", *arguments, "--quiet"], cwd=crate, check=True)
    return cpu_seconds() - before


def measure(crate: Path, target: Path, shapes: int) -> str:
    """One row of the table. The library is already built, and nothing of the user's is."""
    cargo(crate, source(shapes, 0), "check")
    check = min(cargo(crate, source(shapes, edit), "check") for edit in (1, 2, 3))
    subprocess.run(["cargo", "clean", "--quiet", "-p", "user"], cwd=crate, check=True)
    debug = cargo(crate, source(shapes, 0), "build")
    release = cargo(crate, source(shapes, 0), "build", "--release")
    size = (target / "release/user").stat().st_size // 1024
    return (
        f"| {shapes} | {check:.2f} s | {debug:.1f} s | {release:.1f} s | {size} KiB |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", type=int, default=[20, 200])
    parser.add_argument("--target-dir", type=Path, help="keep built dependencies here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        crate = Path(folder)
        target = (options.target_dir or crate / "target").resolve()
        os.environ["CARGO_TARGET_DIR"] = str(target)
        (crate / "src").mkdir()
        (crate / "Cargo.toml").write_text(MANIFEST)
        shutil.copy(ROOT / "Cargo.lock", crate)
        for arguments in (["check"], ["build"], ["build", "--release"]):
            cargo(crate, "fn main() {}", *arguments)
        print(
            "| Shapes | Check after an edit | Debug build | Release build | Stripped binary |"
        )
        print("|---:|---:|---:|---:|---:|")
        for shapes in options.shapes:
            print(measure(crate, target, shapes), flush=True)


if __name__ == "__main__":
    main()
