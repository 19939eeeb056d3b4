#!/usr/bin/env python3
"""Print how a user's build time and binary size grow with the number of shapes.

With --beside, compare build times with those of another checkout instead. With
--features, print what each feature adds to a build.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

MANIFEST = """\
[package]
name = "{name}"
edition = "2024"

[dependencies]
{dependencies}

[profile.release]
strip = true

[workspace]
"""

WIDE = """\
use tensor::prelude::*;

fn main() {{
    let x = Tensor::<f32, Shape![4, 5120]>::full({edit}.0);
    println!("{{}}", {expression}.len());
}}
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


@dataclass(frozen=True)
class Crate:
    """A user's crate, outside the checkout that it depends on."""

    name: str
    folder: Path
    target: Path

    def cargo(self, *arguments: str) -> float:
        """Run cargo, and give the CPU seconds that took."""
        environment = os.environ | {"CARGO_TARGET_DIR": str(self.target)}
        command = ["cargo", *arguments, "--quiet"]
        before = cpu_seconds()
        subprocess.run(command, cwd=self.folder, env=environment, check=True)
        return cpu_seconds() - before

    def compile(self, program: str, *arguments: str) -> float:
        """Save `program`, and run cargo on it."""
        (self.folder / "src/main.rs").write_text(program)
        return self.cargo(*arguments)


def new_crate(
    name: str,
    checkout: Path,
    scratch: Path,
    target: Path,
    dependencies: str = "tensor = { workspace = true }",
) -> Crate:
    """An empty program, in which `workspace = true` means the library of `checkout`."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    library = json.dumps(str(checkout / "tensor"), ensure_ascii=False)
    dependencies = dependencies.replace("workspace = true", f"path = {library}")
    manifest = MANIFEST.format(name=name, dependencies=dependencies)
    (folder / "Cargo.toml").write_text(manifest)
    (folder / "src").mkdir()
    (folder / "src/main.rs").write_text("fn main() {}")
    shutil.copy(checkout / "Cargo.lock", folder)
    return Crate(name, folder, target)


def row(crate: Crate, shapes: int) -> str:
    """One row of the table. The library is already built, and nothing of the user's is."""
    crate.compile(source(shapes, 0), "check")
    check = min(crate.compile(source(shapes, edit), "check") for edit in (1, 2, 3))
    crate.cargo("clean", "-p", crate.name)
    debug = crate.compile(source(shapes, 0), "build")
    release = crate.compile(source(shapes, 0), "build", "--release")
    size = (crate.target / "release" / crate.name).stat().st_size // 1024
    return (
        f"| {shapes} | {check:.2f} s | {debug:.1f} s | {release:.1f} s | {size} KiB |"
    )


def print_growth(crate: Crate, counts: list[int]) -> None:
    """The table of build times for each number of shapes."""
    for arguments in (["check"], ["build"], ["build", "--release"]):
        crate.cargo(*arguments)
    print(
        "| Shapes | Check after an edit | Debug build | Release build | Stripped binary |"
    )
    print("|---:|---:|---:|---:|---:|")
    for shapes in counts:
        print(row(crate, shapes), flush=True)


@dataclass(frozen=True)
class Side:
    """One checkout in a comparison. Each measure builds its dependencies first, untimed."""

    checkout: Path
    scratch: Path
    target: Path

    def user(self, *arguments: str) -> Crate:
        """An empty program, on which cargo has run with `arguments`."""
        crate = new_crate("user", self.checkout, self.scratch, self.target)
        crate.cargo(*arguments)
        return crate

    def wide_rearrange(self) -> float:
        """What a `rearrange!` that infers a wide axis adds to `cargo check`."""
        crate = self.user("check")
        split = 'rearrange!(x, "s (h d) -> h s d", h = 40)'
        plain = crate.compile(WIDE.format(edit=1, expression="x"), "check")
        return crate.compile(WIDE.format(edit=2, expression=split), "check") - plain

    def further_shape(self, few: int, many: int) -> float:
        """What one more shape adds to a release build."""
        crate = self.user("build", "--release")
        short = crate.compile(source(few, 0), "build", "--release")
        long = crate.compile(source(many, 0), "build", "--release")
        return (long - short) / (many - few)

    def encoder(self, example: Path) -> float:
        """A release build of a copy of `example`, after an edit to its model."""
        manifest = (example / "Cargo.toml").read_text()
        dependencies = manifest.split("[dependencies]\n")[1].split("\n[")[0]
        crate = new_crate(
            "encoder", self.checkout, self.scratch, self.target, dependencies
        )
        shutil.copytree(
            example / "src",
            crate.folder / "src",
            copy_function=shutil.copy,
            dirs_exist_ok=True,
        )
        crate.cargo("build", "--release")
        model = crate.folder / "src/model.rs"
        model.write_text("// An edit.\n" + model.read_text())
        return crate.cargo("build", "--release")

    def cold_release(self) -> float:
        """A release build of the library and all its dependencies."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as target:
            crate = new_crate("user", self.checkout, self.scratch, Path(target))
            crate.cargo("fetch")
            return crate.cargo("build", "--release")


def print_comparison(other: Side, this: Side, options: argparse.Namespace) -> None:
    """The least time of each side. They take turns, so that a busy spell hits both."""
    few, many = min(options.shapes), max(options.shapes)
    measures: dict[str, tuple[str, Callable[[Side], float]]] = {
        "rearrange": ("a wide `rearrange!`, in `cargo check`", Side.wide_rearrange),
        "shape": ("a further shape", lambda side: side.further_shape(few, many)),
        "encoder": (
            "each side's `encoder`, after an edit",
            lambda side: side.encoder(
                next(side.checkout.glob("**/encoder/Cargo.toml")).parent
            ),
        ),
        "cold": ("a cold release build", Side.cold_release),
    }
    print("| CPU time of | The other checkout | This one | Ratio |")
    print("|---|---:|---:|---:|")
    for name in options.only or measures:
        title, measure = measures[name]
        times = [(measure(other), measure(this)) for _ in range(options.rounds)]
        before, after = map(min, zip(*times))
        cells = f"{before:.3f} s | {after:.3f} s | {after / before:.2f}"
        print(f"| {title} | {cells} |", flush=True)


def print_features(scratch: Path) -> None:
    """What each feature adds to a cold debug build. The default's dependencies are built once."""
    features = tomllib.loads((ROOT / "tensor/Cargo.toml").read_text())["features"]
    base = new_crate("user", ROOT, scratch, scratch / "base")
    print(f"The default build takes {base.cargo('build'):.0f} s.\n")
    base.cargo("clean", "-p", "tensor")
    print("| Feature | Crates | Time |\n|---|--:|--:|")
    default: tuple[int, float] | None = None
    for feature in ["", *features]:
        line = f"tensor = {{ workspace = true, features = {feature.split()} }}"
        target = shutil.copytree(base.target, scratch / "target")
        crate = new_crate("user", ROOT, scratch, target, line)
        seconds = crate.cargo("build")
        tree = ["cargo", "tree", "--prefix=none", "--no-dedupe", "--edges=normal,build"]
        crates = len(set(subprocess.check_output(tree, cwd=crate.folder).splitlines()))
        shutil.rmtree(target)
        if default:
            cells = f"{crates - default[0]} | {seconds - default[1]:.0f} s"
            print(f"| `{feature}` | {cells} |", flush=True)
        else:
            default = crates, seconds


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", type=int, default=[20, 200])
    parser.add_argument("--target-dir", type=Path, help="keep built dependencies here")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT")
    parser.add_argument("--features", action="store_true")
    parser.add_argument("--rounds", type=int, default=3, help="of a comparison")
    parser.add_argument(
        "--only",
        action="append",
        choices=["rearrange", "shape", "encoder", "cold"],
        help="compare this alone; may be repeated",
    )
    options = parser.parse_args()
    if options.beside and not (options.beside / "tensor/Cargo.toml").is_file():
        parser.error(f"{options.beside} is not a checkout of this project")
    if options.beside and (len(set(options.shapes)) < 2 or options.rounds < 1):
        parser.error("a comparison needs two numbers of shapes, and at least one round")
    return options


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        target = (options.target_dir or scratch / "target").resolve()
        if options.features:
            print_features(scratch)
        elif options.beside:
            other = Side(options.beside.resolve(), scratch, target)
            print_comparison(other, Side(ROOT, scratch, target), options)
        else:
            print_growth(new_crate("user", ROOT, scratch, target), options.shapes)


if __name__ == "__main__":
    main()
