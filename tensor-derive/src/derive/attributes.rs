//! What `#[tensor(..)]` may say.

use super::Errors;
use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use quote::ToTokens;
use syn::{Attribute, LitStr, Path, Result, meta::ParseNestedMeta};

/// Turns a Rust name into an outside one.
pub type Case = fn(&str) -> String;

const CASES: [(&str, Case); 7] = [
    ("snake_case", str::to_snake_case),
    ("camelCase", str::to_lower_camel_case),
    ("PascalCase", str::to_upper_camel_case),
    ("kebab-case", str::to_kebab_case),
    ("SCREAMING_SNAKE_CASE", str::to_shouty_snake_case),
    ("lowercase", str::to_lowercase),
    ("UPPERCASE", str::to_uppercase),
];

/// The attributes of a struct or enum.
#[derive(Default)]
pub struct Options {
    pub rename_all: Option<Case>,
    pub crate_path: Option<Path>,
    /// The word itself, for errors to point at.
    pub write_only: Option<Path>,
    pub no_python: Option<()>,
}

impl Options {
    pub fn parse(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        for_each_key(attributes, errors, |meta| {
            if meta.path.is_ident("rename_all") {
                set_once(&mut options.rename_all, case(&string(&meta)?)?, &meta)
            } else if meta.path.is_ident("crate") {
                set_once(&mut options.crate_path, string(&meta)?.parse()?, &meta)
            } else if meta.path.is_ident("write_only") {
                set_once(&mut options.write_only, meta.path.clone(), &meta)
            } else if meta.path.is_ident("no_python") {
                set_once(&mut options.no_python, (), &meta)
            } else {
                Err(unknown(
                    &meta,
                    "a type takes `rename_all`, `crate`, `write_only` and `no_python`",
                ))
            }
        });
        options
    }
}

/// The one attribute of a field or variant.
pub fn rename(attributes: &[Attribute], errors: &mut Errors) -> Option<LitStr> {
    let mut name = None;
    for_each_key(attributes, errors, |meta| {
        if meta.path.is_ident("rename") {
            set_once(&mut name, string(&meta)?, &meta)
        } else {
            Err(unknown(&meta, "a field or variant takes only `rename`"))
        }
    });
    name
}

fn for_each_key(
    attributes: &[Attribute],
    errors: &mut Errors,
    mut parse: impl FnMut(ParseNestedMeta) -> Result<()>,
) {
    for attribute in attributes {
        if attribute.path().is_ident("tensor")
            && let Err(error) = attribute.parse_nested_meta(&mut parse)
        {
            errors.push(error);
        }
    }
}

fn string(meta: &ParseNestedMeta) -> Result<LitStr> {
    meta.value().and_then(|value| value.parse()).map_err(|_| {
        let key = meta.path.to_token_stream();
        meta.error(format!("`{key}` takes a string: `{key} = \"..\"`"))
    })
}

fn case(name: &LitStr) -> Result<Case> {
    let known = CASES.iter().find(|(known, _)| name.value() == *known);
    known.map(|&(_, case)| case).ok_or_else(|| {
        let all = CASES.map(|(known, _)| format!("{known:?}")).join(", ");
        syn::Error::new_spanned(name, format!("unknown case; use one of {all}"))
    })
}

fn set_once<T>(option: &mut Option<T>, value: T, meta: &ParseNestedMeta) -> Result<()> {
    if option.is_some() {
        let key = meta.path.to_token_stream();
        return Err(meta.error(format!("`{key}` is given twice; remove one")));
    }
    *option = Some(value);
    Ok(())
}

fn unknown(meta: &ParseNestedMeta, known: &str) -> syn::Error {
    let key = meta.path.to_token_stream();
    meta.error(format!("unknown attribute `{key}`; {known}"))
}
