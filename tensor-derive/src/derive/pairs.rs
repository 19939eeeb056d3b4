//! Any number of fields as a balanced tree of pairs, which keeps types shallow.

use super::model::{Fields, Variant};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// `((a, b), (c, d))`: a type, a pattern or an expression, as the items are. No items give `()`.
pub fn nest<T: ToTokens>(items: impl IntoIterator<Item = T>) -> TokenStream {
    nest_slice(&items.into_iter().collect::<Vec<_>>())
}

fn nest_slice<T: ToTokens>(items: &[T]) -> TokenStream {
    match items {
        [] => quote!(()),
        [item] => item.to_token_stream(),
        _ => {
            let (left, right) = halves(items);
            let (left, right) = (nest_slice(left), nest_slice(right));
            quote!((#left, #right))
        }
    }
}

pub fn halves<T>(items: &[T]) -> (&[T], &[T]) {
    items.split_at(items.len() / 2)
}

pub fn of_types(fields: &Fields) -> TokenStream {
    nest(fields.columns().iter().map(|field| field.ty))
}

/// The types in each variant that has any.
pub fn of_payloads(variants: &[Variant]) -> TokenStream {
    let payloads = variants.iter().map(|variant| &variant.fields);
    nest(
        payloads
            .filter(|fields| !fields.columns().is_empty())
            .map(of_types),
    )
}

pub fn of_bindings(fields: &Fields) -> TokenStream {
    nest(fields.columns().iter().map(|field| &field.binding))
}
