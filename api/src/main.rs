//! Prints each public item in a file of rustdoc's JSON, one to a line. `.ci/api` runs it.

mod paths;
mod private;

use public_api::PublicItem;
use public_api::tokens::Token;
use std::collections::HashSet;
use std::error::Error;
use std::io::{self, Write};

/// Marker traits that stable Rust cannot name.
const UNSTABLE: [&str; 3] = [
    "Freeze for ",
    "StructuralPartialEq for ",
    "UnsafeUnpin for ",
];

/// The item's text. public-api leaves the colon out of `Add<Output: Dim>`.
fn text(item: &PublicItem) -> String {
    let (mut text, mut after_name) = (String::new(), false);
    for token in item.tokens() {
        let is_name = matches!(token, Token::Identifier(_) | Token::Type(_));
        if is_name && after_name {
            text += ": ";
        }
        text += token.text();
        after_name = is_name || token.text() == ">";
    }
    text
}

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args_os().nth(1).ok_or("usage: api JSON")?;
    let builder = public_api::Builder::from_rustdoc_json(json);
    let api = builder.omit_blanket_impls(true).build()?;
    let modules: HashSet<String> = api
        .items()
        .filter_map(|item| Some(text(item).strip_prefix("pub mod ")?.into()))
        .collect();
    let (mut trait_impls, mut seen) = (HashSet::new(), HashSet::new());
    let mut out = io::stdout().lock();
    for item in api.items() {
        let line = text(item);
        if line.starts_with("impl") && line.contains(" for ") {
            trait_impls.insert(item.id());
        }
        // A trait fixes all the members of its impls, but for the types.
        let in_trait_impl = item.parent_id().is_some_and(|id| trait_impls.contains(&id));
        let is_implied = in_trait_impl && !line.starts_with("pub type");
        let line = private::leave_out(&paths::shorten_all(&line, &modules));
        if !is_implied
            && !UNSTABLE.iter().any(|name| line.contains(name))
            && seen.insert(line.clone())
        {
            writeln!(out, "{line}")?;
        }
    }
    Ok(())
}
