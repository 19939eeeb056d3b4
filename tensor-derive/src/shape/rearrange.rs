//! `rearrange!(x, "b (h p) w -> b h (p w)", p = 16)`.
//!
//! Each name becomes a variable that holds a dimension, so inference carries the lengths' types.

use super::pattern::{Group, Pattern};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Result};
use syn::{Error, Expr, Ident, LitStr, Token};

pub(crate) fn generate(krate: &TokenTree, input: ParseStream) -> Result<TokenStream> {
    let tensor = super::tensor_argument(input)?;
    let text: LitStr = input.parse()?;
    let source = text.value();
    let pattern = Pattern::parse(&source).map_err(|message| Error::new(text.span(), message))?;
    let names = pattern.from.concat();
    let plan = Plan {
        krate,
        stated: stated_lengths(input, &names)?,
        names,
        span: text.span(),
    };

    let (x, rank) = (local("tensor"), pattern.from.len());
    let axes: Vec<_> = (0..rank)
        .map(|axis| local(&format!("axis{axis}")))
        .collect();
    let lengths = pattern
        .from
        .iter()
        .zip(&axes)
        .map(|(group, axis)| plan.lengths(group, axis));
    let lengths = lengths.collect::<Result<TokenStream>>()?;
    let result = plan.steps(&pattern, &x);
    Ok(quote! {
        match #tensor {
            #x => {
                let (#(#axes,)*) = #krate::__private::axes::<#rank, _, _>(#x.shape());
                #lengths
                #result
            }
        }
    })
}

/// A variable that the user's expressions cannot see.
fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The stated length of each name, from `, name = length` pairs.
fn stated_lengths(input: ParseStream, names: &[&str]) -> Result<Vec<Option<Expr>>> {
    let mut stated: Vec<_> = names.iter().map(|_| None).collect();
    while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        let name = Ident::parse_any(input)?.unraw();
        input.parse::<Token![=]>()?;
        let Some(index) = names.iter().position(|known| name == known) else {
            return Err(Error::new(
                name.span(),
                format!("the pattern has no axis `{name}`"),
            ));
        };
        if stated[index].replace(input.parse()?).is_some() {
            return Err(Error::new(
                name.span(),
                format!("the length of `{name}` is stated twice"),
            ));
        }
    }
    Ok(stated)
}

struct Plan<'a> {
    krate: &'a TokenTree,
    /// The names, in their order on the left.
    names: Vec<&'a str>,
    stated: Vec<Option<Expr>>,
    span: Span,
}

impl Plan<'_> {
    fn index(&self, name: &str) -> usize {
        self.names
            .iter()
            .position(|known| *known == name)
            .expect("both sides have the same names")
    }

    fn variable(&self, name: &str) -> Ident {
        local(&format!("dim{}", self.index(name)))
    }

    fn tuple(&self, names: &[&str]) -> TokenStream {
        let variables = names.iter().map(|name| self.variable(name));
        quote!((#(#variables,)*))
    }

    fn length(&self, name: &str) -> Option<&Expr> {
        self.stated[self.index(name)].as_ref()
    }

    /// Binds the variable of each name in one axis of the left side.
    fn lengths(&self, group: &Group, axis: &Ident) -> Result<TokenStream> {
        let krate = self.krate;
        let (stated, unknown): (Group, Group) =
            group.iter().partition(|name| self.length(name).is_some());
        let bindings = stated.iter().map(|name| {
            let variable = self.variable(name);
            match self.length(name) {
                Some(Expr::Paren(dim)) => {
                    let dim = &dim.expr;
                    quote!(let #variable = #dim;)
                }
                length => quote!(let #variable = #krate::Const::<{ #length }>;),
            }
        });
        let parts = self.tuple(&stated);
        let literal = stated
            .iter()
            .all(|name| matches!(self.length(name), Some(Expr::Lit(_))));
        let rest = match unknown[..] {
            [] if stated.is_empty() => quote!(#krate::__private::unit(#axis);),
            [] if literal => quote!(#krate::__check!(#krate::__private::fills(#axis, #parts));),
            [] => quote!(#krate::__private::holds(#krate::__private::fills(#axis, #parts));),
            [name] if stated.is_empty() => {
                let variable = self.variable(name);
                quote!(let #variable = #axis;)
            }
            [name] => {
                let variable = self.variable(name);
                quote!(let #variable = #krate::__private::quotient((#axis, #krate::__private::product(#parts)));)
            }
            [first, second, ..] => {
                let message = format!(
                    "cannot infer both `{first}` and `{second}` from one axis: state one after \
                     the pattern, as in `{second} = 2`"
                );
                return Err(Error::new(self.span, message));
            }
        };
        Ok(quote!(#(#bindings)* #rest))
    }

    /// Splits, then reorders, then merges or adds axes of length 1.
    fn steps(&self, pattern: &Pattern, x: &Ident) -> TokenStream {
        let krate = self.krate;
        let (groups, split) = (pattern.from.iter().map(Vec::len), self.tuple(&self.names));
        let mut result = quote!(#krate::__private::split(#x, &[#(#groups),*], #split));

        let (moved, merges) = (
            pattern.to.concat(),
            pattern.to.iter().any(|group| group.len() > 1),
        );
        if moved != self.names {
            let (order, shape) = (
                moved.iter().map(|name| self.index(name)),
                self.tuple(&moved),
            );
            result = quote!(#krate::__private::reorder(#result, &[#(#order),*], #shape));
            if merges {
                result = quote!(#result.into_dense());
            }
        }
        if merges {
            let merged = pattern.to.iter().map(|group| match self.tuple(group) {
                _ if group.is_empty() => quote!(#krate::One),
                parts => quote!(#krate::__private::product(#parts)),
            });
            return quote!(#krate::__private::merge(#result, (#(#merged,)*)));
        }
        let units = (0isize..)
            .zip(&pattern.to)
            .filter(|(_, group)| group.is_empty());
        units.fold(
            result,
            |result, (axis, _)| quote!(#result.unsqueeze::<#axis>()),
        )
    }
}
