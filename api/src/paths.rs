//! One name for each item, which stays the same when a private module moves.

use crate::private::PRIVATE;
use std::collections::HashSet;

/// Shortens each path in `line`. `modules` are the crate's public ones.
pub(crate) fn shorten_all(line: &str, modules: &HashSet<String>) -> String {
    let ends_path = |c: char| !c.is_alphanumeric() && c != '_' && c != ':';
    let pieces = line.split_inclusive(ends_path).map(|piece| {
        let path = piece.trim_end_matches(ends_path).trim_end_matches(':');
        shorten(path, modules) + &piece[path.len()..]
    });
    pieces.collect()
}

fn shorten(path: &str, modules: &HashSet<String>) -> String {
    let segments: Vec<_> = path.split("::").collect();
    let is_type = |name: &&str| name.starts_with(char::is_uppercase) || name.ends_with("f16");
    let item = (segments.iter().position(is_type)).unwrap_or(segments.len() - 1);
    let (module, item) = (&segments[..item], segments[item..].join("::"));
    match module {
        [] | [""] => path.into(),
        ["tensor", ..] if !modules.contains(&module.join("::")) => PRIVATE.into(),
        ["tensor"] | ["tensor", "prelude" | "shape"] | ["core" | "alloc" | "std", ..] => item,
        ["tensor", inner @ ..] => format!("{}::{item}", inner.join("::")),
        [name, ..] => format!("{name}::{item}"),
    }
}
