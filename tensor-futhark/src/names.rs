//! Rust's names for Futhark's. Whatever a program calls something, the result is one plain identifier.

use heck::{ToSnakeCase, ToUpperCamelCase};
use std::collections::HashSet;

/// Those of every edition.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try \
    type typeof unsafe unsized use virtual where while yield";
/// These cannot be raw identifiers.
const PATH_WORDS: [&str; 4] = ["crate", "self", "Self", "super"];

/// The names that are taken in one scope.
#[derive(Clone)]
pub(crate) struct Names(HashSet<String>);

impl Names {
    pub(crate) fn without(reserved: &[&str]) -> Self {
        Self(
            reserved
                .iter()
                .chain(&PATH_WORDS)
                .map(|&name| name.into())
                .collect(),
        )
    }

    /// Names for fields, methods or parameters. One that Rust can keep as it is has the first claim.
    pub(crate) fn values(&mut self, names: &[&str]) -> Vec<String> {
        let wanted: Vec<_> = names
            .iter()
            .map(|name| {
                if is_snake_case(name) {
                    (*name).into()
                } else {
                    plain(name).to_snake_case()
                }
            })
            .collect();
        let mut order: Vec<_> = (0..names.len()).collect();
        order.sort_by_key(|&at| wanted[at] != names[at]);
        let mut chosen = vec![String::new(); names.len()];
        for at in order {
            let base = startable(&wanted[at], "_", "value");
            let numbered = (2..).map(|number| format!("{base}_{number}"));
            let name = self.first_free(
                [base.clone(), format!("{base}_")]
                    .into_iter()
                    .chain(numbered),
                &[],
            );
            chosen[at] = if KEYWORDS.split(' ').any(|keyword| keyword == name) {
                format!("r#{name}")
            } else {
                name
            };
        }
        chosen
    }

    /// A name for a type. It also takes those that the derives add.
    pub(crate) fn type_name(&mut self, name: &str) -> String {
        self.camel_case(name, &["Fields", "Variant"])
    }

    pub(crate) fn variant(&mut self, name: &str) -> String {
        self.camel_case(name, &[])
    }

    fn camel_case(&mut self, name: &str, suffixes: &[&str]) -> String {
        let base = startable(&plain(name).to_upper_camel_case(), "T", "T");
        let numbered = (2..).map(|number| format!("{base}{number}"));
        self.first_free([base.clone()].into_iter().chain(numbered), suffixes)
    }

    fn first_free(
        &mut self,
        mut candidates: impl Iterator<Item = String>,
        suffixes: &[&str],
    ) -> String {
        let family = |name: &String| {
            [""].iter()
                .chain(suffixes)
                .map(|suffix| format!("{name}{suffix}"))
                .collect::<Vec<_>>()
        };
        let name = candidates.find(|name| family(name).iter().all(|name| !self.0.contains(name)));
        let name = name.expect("the numbers never run out");
        self.0.extend(family(&name));
        name
    }
}

fn is_snake_case(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// ASCII letters and digits, with `_` for all else.
fn plain(name: &str) -> String {
    name.replace('\'', "_prime")
        .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn startable(name: &str, prefix: &str, otherwise: &str) -> String {
    match name.chars().next() {
        None => otherwise.into(),
        Some('0'..='9') => format!("{prefix}{name}"),
        Some(_) => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn every_name_becomes_an_identifier_of_its_own() {
        let names = [
            "x'", "x_prime", "fn", "self", "new", "_", "_", "3", "myName", "é", "a\"; b",
        ];
        let expected = "x_prime_ x_prime r#fn self_ new_ value value_ _3 my_name value_2 a_b";
        assert_eq!(Names::without(&["new"]).values(&names).join(" "), expected);

        let mut types = Names::without(&["Program"]);
        let names = [
            "program",
            "self",
            "m.t",
            "body",
            "body_fields",
            "pair i32",
            "_",
            "_1",
        ];
        assert_eq!(
            names.map(|name| types.type_name(name)).join(" "),
            "Program2 Self2 MT Body BodyFields2 PairI32 T T1"
        );
    }
}
