//! Any number of fields as a balanced tree of pairs, which keeps types shallow.

use super::model::Fields;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// Joins `items` two by two, in order. No items give `()`.
pub fn fold<T: ToTokens>(
    items: &[T],
    join: &impl Fn(TokenStream, TokenStream) -> TokenStream,
) -> TokenStream {
    match items {
        [] => quote!(()),
        [item] => item.to_token_stream(),
        _ => {
            let (left, right) = halves(items);
            join(fold(left, join), fold(right, join))
        }
    }
}

pub fn halves<T>(items: &[T]) -> (&[T], &[T]) {
    items.split_at(items.len() / 2)
}

/// `((a, b), (c, d))`: a type, a pattern or an expression, as the items are.
pub fn nest<T: ToTokens>(items: impl IntoIterator<Item = T>) -> TokenStream {
    let items: Vec<_> = items.into_iter().collect();
    fold(&items, &|left, right| quote!((#left, #right)))
}

pub fn of_types(fields: &Fields) -> TokenStream {
    nest(fields.list.iter().map(|field| field.ty))
}

pub fn of_bindings(fields: &Fields) -> TokenStream {
    nest(fields.list.iter().map(|field| &field.binding))
}
