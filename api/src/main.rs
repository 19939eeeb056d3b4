//! Prints each public item in a file of rustdoc's JSON, one to a line. `.ci/api` runs it.

use std::collections::HashSet;
use std::error::Error;
use std::io::{self, Write};

/// Marker traits that stable Rust cannot name.
const UNSTABLE: [&str; 3] = [
    "Freeze for ",
    "StructuralPartialEq for ",
    "UnsafeUnpin for ",
];

/// One name for an item that has several paths, and none of `core::marker::` and the like.
fn shorten(mut path: &str) -> &str {
    if ["core::", "alloc::", "std::"]
        .iter()
        .any(|root| path.starts_with(root))
    {
        while let Some((module, rest)) = path.split_once("::")
            && module.starts_with(char::is_lowercase)
        {
            path = rest;
        }
    }
    for module in ["tensor::", "prelude::", "tensor::", "shape::"] {
        path = path.strip_prefix(module).unwrap_or(path);
    }
    path
}

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args_os().nth(1).ok_or("usage: api JSON")?;
    let builder = public_api::Builder::from_rustdoc_json(json);
    let api = builder.omit_blanket_impls(true).build()?;
    let (mut trait_impls, mut seen) = (HashSet::new(), HashSet::new());
    let mut out = io::stdout().lock();
    for item in api.items() {
        let line = item.to_string();
        if line.starts_with("impl") && line.contains(" for ") {
            trait_impls.insert(item.id());
        }
        // A trait fixes all the members of its impls, but for the types.
        let in_trait_impl = item.parent_id().is_some_and(|id| trait_impls.contains(&id));
        let is_implied = in_trait_impl && !line.starts_with("pub type");
        let words = line.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
        let line: String = words.map(shorten).collect();
        if !is_implied
            && !UNSTABLE.iter().any(|name| line.contains(name))
            && seen.insert(line.clone())
        {
            writeln!(out, "{line}")?;
        }
    }
    Ok(())
}
