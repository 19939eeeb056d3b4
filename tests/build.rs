//! Turns what the manual shows into code for the peer tests, where a doctest cannot run it.

use std::{env, fs, path::Path};

fn main() {
    generate("numpy.md", "rows.rs", rows);
    generate("pytorch.md", "pytorch_rows.rs", rows);
    generate("tables.md", "table_rows.rs", rows);
    generate("futhark-server.md", "samples.rs", samples);
}

/// Writes a block of the statements that `statements` finds in a page.
fn generate(page: &str, file: &str, statements: fn(&str) -> Vec<String>) {
    let page = format!("../docs/{page}");
    println!("cargo::rerun-if-changed={page}");
    let statements = statements(&fs::read_to_string(&page).unwrap());
    assert!(!statements.is_empty(), "found no code in {page}");
    let folder = env::var_os("OUT_DIR").unwrap();
    let code = format!("{{\n{}\n}}", statements.join("\n"));
    fs::write(Path::new(&folder).join(file), code).unwrap();
}

fn rows(page: &str) -> Vec<String> {
    let call = |row: &str| {
        let [_, numpy, _, rust, _] = row.split('`').collect::<Vec<_>>()[..] else {
            panic!("expected one expression in each column, found {row}");
        };
        format!("row({numpy:?}, ({}).outcome());", rust.replace("\\|", "|"))
    };
    let is_row = |line: &&str| line.starts_with("| `") && line.ends_with("` |");
    let rows = page.lines().filter(is_row);
    rows.map(call).collect()
}

fn samples(page: &str) -> Vec<String> {
    let call = |rest: &str| {
        let (code, _) = rest.split_once("```").unwrap();
        format!("sample(|| {{{}}});", code.replace("\n# ", "\n"))
    };
    page.split("```rust,no_run").skip(1).map(call).collect()
}
