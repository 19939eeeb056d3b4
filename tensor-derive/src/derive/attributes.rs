//! What `#[tensor(..)]` may say.

use super::Errors;
use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use quote::ToTokens;
use syn::{Attribute, ExprPath, Ident, LitStr, Meta, Path, Result, Token};
use syn::{meta::ParseNestedMeta, punctuated::Punctuated};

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

/// The attributes of a struct or enum. A word is kept as its path, for errors to point at.
#[derive(Default)]
pub struct Options {
    pub rename_all: Option<Case>,
    pub crate_path: Option<Path>,
    pub default: Option<Fallback>,
    pub discriminants: Option<Path>,
    pub write_only: Option<Path>,
    pub no_python: Option<()>,
}

/// The attributes of a field or variant.
#[derive(Default)]
pub struct MemberOptions {
    pub rename: Option<LitStr>,
    pub aliases: Vec<LitStr>,
    pub default: Option<Fallback>,
    pub optional: Option<Path>,
    pub skip: Option<Path>,
    pub frozen: Option<()>,
}

/// `default`, or `default = "function"`.
pub struct Fallback {
    pub word: Path,
    pub function: Option<ExprPath>,
}

impl Options {
    pub fn parse(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        for_each_key(attributes, errors, |meta| match &*key(&meta) {
            "rename_all" => set_once(&mut options.rename_all, case(&string(&meta)?)?, &meta),
            "crate" => set_once(&mut options.crate_path, string(&meta)?.parse()?, &meta),
            "default" => set_once(&mut options.default, fallback(&meta)?, &meta),
            "discriminants" => set_once(&mut options.discriminants, meta.path.clone(), &meta),
            "write_only" => set_once(&mut options.write_only, meta.path.clone(), &meta),
            "no_python" => set_once(&mut options.no_python, (), &meta),
            _ => Err(unknown(
                &meta,
                "a type takes `rename_all`, `default`, `discriminants`, `crate`, `write_only` and \
                 `no_python`",
            )),
        });
        options
    }
}

impl MemberOptions {
    pub fn of_field(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        for_each_key(attributes, errors, |meta| match &*key(&meta) {
            "rename" => set_once(&mut options.rename, string(&meta)?, &meta),
            "alias" => alias(&meta).map(|alias| options.aliases.push(alias)),
            "default" => set_once(&mut options.default, fallback(&meta)?, &meta),
            "optional" => set_once(&mut options.optional, meta.path.clone(), &meta),
            "frozen" => set_once(&mut options.frozen, (), &meta),
            "skip" => set_once(&mut options.skip, meta.path.clone(), &meta),
            _ => Err(unknown(
                &meta,
                "a field takes `rename`, `alias`, `default`, `optional`, `skip` and `frozen`",
            )),
        });
        options
    }

    pub fn of_variant(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        let no_skip =
            "a variant cannot be skipped, since any value may be saved; skip its fields instead";
        for_each_key(attributes, errors, |meta| match &*key(&meta) {
            "rename" => set_once(&mut options.rename, string(&meta)?, &meta),
            "alias" => alias(&meta).map(|alias| options.aliases.push(alias)),
            "skip" => Err(meta.error(no_skip)),
            _ => Err(unknown(&meta, "a variant takes `rename` and `alias`")),
        });
        options
    }
}

/// The integer type in `#[repr(..)]`, of any width.
pub fn integer_repr(attributes: &[Attribute]) -> Option<Ident> {
    let reprs = attributes.iter().filter(|a| a.path().is_ident("repr"));
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    (reprs.filter_map(|repr| repr.parse_args_with(parser).ok()))
        .flatten()
        .filter_map(|hint| hint.path().get_ident().cloned())
        .find(|hint| hint.to_string().starts_with(['i', 'u']))
}

fn key(meta: &ParseNestedMeta) -> String {
    meta.path.to_token_stream().to_string()
}

fn alias(meta: &ParseNestedMeta) -> Result<LitStr> {
    let alias = string(meta)?;
    if alias.value().is_empty() {
        let message = "an alias cannot be empty; give the name that files have";
        return Err(syn::Error::new_spanned(alias, message));
    }
    Ok(alias)
}

fn fallback(meta: &ParseNestedMeta) -> Result<Fallback> {
    let function = (meta.input.peek(Token![=])).then(|| string(meta)?.parse());
    Ok(Fallback {
        word: meta.path.clone(),
        function: function.transpose()?,
    })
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
        let key = key(meta);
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
        let key = key(meta);
        return Err(meta.error(format!("`{key}` is given twice; remove one")));
    }
    *option = Some(value);
    Ok(())
}

fn unknown(meta: &ParseNestedMeta, known: &str) -> syn::Error {
    let key = key(meta);
    meta.error(format!("unknown attribute `{key}`; {known}"))
}
