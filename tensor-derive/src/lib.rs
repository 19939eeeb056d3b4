//! The procedural macros of the `tensor` crate, which re-exports and documents them.

mod derive;
mod shape;

use derive::Derive;
use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Makes a `Copy` struct or enum the cell of a tensor, stored as one column per scalar.
///
/// It also implements `Data` and `FromData`. Beside a struct `X` it defines `XFields`, which
/// holds one tensor per field and is what `fields()` returns. Beside an enum `X` it defines
/// `XVariant`, which names the variants without their payloads and is what `is()` takes.
///
/// | `#[tensor(..)]` | On | Meaning |
/// |---|---|---|
/// | `rename = "name"` | a field or variant | its name in files and other languages |
/// | `rename_all = "camelCase"` | the type | the case of its fields' or variants' names |
/// | `alias = "old"` | a field or variant | another name to read it under; may be repeated |
/// | `default`, `default = "function"` | a field or struct | the value of a field that a file lacks |
/// | `skip` | a field | has its columns in memory only, and is read as its default |
/// | `discriminants` | an enum without fields | stores its own values, as integers of its `repr` |
/// | `crate = "path"` | the type | where to find the `tensor` crate |
/// | `no_python` | the type | leaves out the pyo3 conversions of the feature `python`, for a type that has its own |
///
/// Without `discriminants`, **explicit discriminants are ignored**: the 404 of `Missing = 404` is
/// not stored. Futhark's formats have no names, so `alias` and `default` do nothing there.
///
/// A `PhantomData` field is never stored.
#[proc_macro_derive(Element, attributes(tensor))]
pub fn derive_element(input: TokenStream) -> TokenStream {
    derive::expand(Derive::Element, &parse_macro_input!(input)).into()
}

/// Lets every format write and read a struct or enum, by implementing `Data` and `FromData`.
///
/// | `#[tensor(..)]` | On | Meaning |
/// |---|---|---|
/// | `rename = "name"` | a field or variant | its name in files and other languages |
/// | `rename_all = "camelCase"` | the type | the case of its fields' or variants' names |
/// | `alias = "old"` | a field or variant | another name to read it under; may be repeated |
/// | `default`, `default = "function"` | a field or struct | the value of a field that a file lacks |
/// | `skip` | a field | is not stored, may have any type, and is read as its default |
/// | `optional` | an `Option` field | is present or absent by name, with no tag |
/// | `discriminants` | an enum without fields | stores its own values, as integers of its `repr` |
/// | `crate = "path"` | the type | where to find the `tensor` crate |
/// | `write_only` | the type | leaves out `FromData`, so that fields may be views and references |
/// | `no_python` | the type | leaves out the pyo3 conversions of the feature `python`, for a type that has its own |
///
/// Without `discriminants`, **explicit discriminants are ignored**: the 404 of `Missing = 404` is
/// not stored. Futhark's formats have no names, so `alias` and `default` do nothing there, and a
/// type with an `optional` field is an error.
///
/// A `PhantomData` field is never stored.
#[proc_macro_derive(Data, attributes(tensor))]
pub fn derive_data(input: TokenStream) -> TokenStream {
    derive::expand(Derive::Data, &parse_macro_input!(input)).into()
}

/// Makes a struct or enum a model, whose gradient is a value of the same type.
///
/// Each field is `Params` itself, or has `#[tensor(frozen)]`. A frozen field may be of any type that is
/// `Clone`. It is cloned into the gradient, and optimisers skip it.
#[proc_macro_derive(Params, attributes(tensor))]
pub fn derive_params(input: TokenStream) -> TokenStream {
    derive::params::expand(&parse_macro_input!(input)).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __length_table(input: TokenStream) -> TokenStream {
    shape::lengths::table(&parse_macro_input!(input)).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __literal(input: TokenStream) -> TokenStream {
    shape::expand(input.into(), shape::literal::generate).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __rearrange(input: TokenStream) -> TokenStream {
    shape::expand(input.into(), shape::rearrange::generate).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __reduce(input: TokenStream) -> TokenStream {
    shape::expand(input.into(), shape::rearrange::generate_reduction).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __einsum(input: TokenStream) -> TokenStream {
    shape::expand(input.into(), shape::einsum::generate).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __slice(input: TokenStream) -> TokenStream {
    shape::expand(input.into(), shape::slice::generate).into()
}
