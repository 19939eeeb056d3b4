//! Turns the rows of `docs/numpy.md` into code, for `tests/numpy/table.rs`.

use std::{env, fs, path::Path};

const PAGE: &str = "../docs/numpy.md";

fn main() {
    println!("cargo::rerun-if-changed={PAGE}");
    let page = fs::read_to_string(PAGE).unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `"));
    let calls = rows.map(|row| {
        let [_, numpy, _, rust, _] = row.split('`').collect::<Vec<_>>()[..] else {
            panic!("expected one expression in each column, found {row}");
        };
        format!(
            "row({numpy:?}, ({}).outcome());\n",
            rust.replace("\\|", "|")
        )
    });
    let code = format!("{{\n{}}}", calls.collect::<String>());
    let folder = env::var_os("OUT_DIR").unwrap();
    fs::write(Path::new(&folder).join("rows.rs"), code).unwrap();
}
