//! `rearrange!(x, "b (h p) w -> b h (p w)", p = 16)`, and `reduce!`, which also drops axes.
//!
//! Each name becomes a variable that holds a dimension, so inference carries the lengths' types.

use super::local;
use super::pattern::{Group, Pattern};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Result};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, LitStr, Token, parenthesized, token};

pub(crate) fn generate(krate: &TokenTree, input: ParseStream) -> Result<TokenStream> {
    expand(krate, input, false)
}

pub(crate) fn generate_reduction(krate: &TokenTree, input: ParseStream) -> Result<TokenStream> {
    expand(krate, input, true)
}

/// Reads `, mean` or `, quantile(0.9)`, and gives the call of that method along axis 1.
fn reduction(input: ParseStream) -> Result<TokenStream> {
    if !(input.peek(Token![,]) && input.peek2(Ident)) || input.peek3(Token![=]) {
        return Err(input.error("expected a reduction after the pattern, such as `sum` or `max`"));
    }
    input.parse::<Token![,]>()?;
    let method = format_ident!("{}_axis", input.parse::<Ident>()?);
    Ok(match input.peek(token::Paren) {
        true => input
            .parse()
            .map(|arguments: TokenTree| quote!(#method::<1> #arguments))?,
        false => quote!(#method::<1>()),
    })
}

fn expand(krate: &TokenTree, input: ParseStream, reduces: bool) -> Result<TokenStream> {
    let mut tensor = super::tensor_argument(input)?;
    let text: LitStr = input.parse()?;
    let source = text.value();
    let pattern =
        Pattern::parse(&source, reduces).map_err(|message| Error::new(text.span(), message))?;
    let reduction = reduces.then(|| reduction(input)).transpose()?;
    let names = pattern.from.concat();
    let mut plan = Plan {
        krate,
        stated: names.iter().map(|_| None).collect(),
        merged: pattern.to.iter().map(|_| None).collect(),
        names,
        span: text.span(),
    };
    while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        match input.peek(token::Paren) {
            true => plan.state_group(input, &pattern.to)?,
            false => plan.state_name(input)?,
        }
    }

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
    let mut result = plan.steps(&pattern, &x, reduction);
    if reduces {
        tensor = quote!(#krate::__private::operand(&(#tensor)));
        result = quote!(#krate::__private::owned(#result));
    }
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

struct Plan<'a> {
    krate: &'a TokenTree,
    /// The names, in their order on the left.
    names: Vec<&'a str>,
    /// The stated length of each name.
    stated: Vec<Option<Expr>>,
    /// The stated length of each axis on the right.
    merged: Vec<Option<Expr>>,
    span: Span,
}

impl Plan<'_> {
    /// Reads `name = length`.
    fn state_name(&mut self, input: ParseStream) -> Result<()> {
        let name = Ident::parse_any(input)?.unraw();
        input.parse::<Token![=]>()?;
        let message = match self.names.iter().position(|known| name == known) {
            None => format!("the pattern has no axis `{name}`"),
            Some(index) => match self.stated[index].replace(input.parse()?) {
                Some(_) => format!("the length of `{name}` is stated twice"),
                None => return Ok(()),
            },
        };
        Err(Error::new(name.span(), message))
    }

    /// Reads `(first second) = length`.
    fn state_group(&mut self, input: ParseStream, right: &[Group]) -> Result<()> {
        let inside;
        let span = parenthesized!(inside in input).span.join();
        let mut names = Vec::new();
        while !inside.is_empty() {
            names.push(Ident::parse_any(&inside)?.unraw().to_string());
        }
        input.parse::<Token![=]>()?;
        let text = names.join(" ");
        let merges = |group: &Group| group.len() > 1 && *group == names;
        let message = match right.iter().position(merges) {
            None => format!("the right side of the pattern merges no group `({text})`"),
            Some(axis) => match self.merged[axis].replace(input.parse()?) {
                Some(_) => format!("the length of `({text})` is stated twice"),
                None => return Ok(()),
            },
        };
        Err(Error::new(span, message))
    }

    /// A stated length as a value: `(dim)` is one already.
    fn dimension(&self, length: &Expr) -> TokenStream {
        let krate = self.krate;
        match length {
            Expr::Paren(dim) => dim.expr.to_token_stream(),
            _ => quote!(#krate::Const::<{ #length }>),
        }
    }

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
            let dimension = self.length(name).map(|length| self.dimension(length));
            quote!(let #variable = #dimension;)
        });
        let parts = self.tuple(&stated);
        let literal = stated
            .iter()
            .all(|name| matches!(self.length(name), Some(Expr::Lit(_))));
        let rest = match unknown[..] {
            [] if stated.is_empty() => quote!(#krate::__private::unit(#axis);),
            [] if literal => {
                quote!(#krate::__check!(#krate::__private::fills(#axis, #parts).rule());)
            }
            [] => quote!(#krate::__private::holds(#krate::__private::fills(#axis, #parts));),
            [name] if stated.is_empty() => {
                let variable = self.variable(name);
                quote!(let #variable = #axis;)
            }
            [name] => {
                let variable = self.variable(name);
                quote!(let #variable = #krate::__private::quotient(#axis, #krate::__private::product(#parts));)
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

    /// The dimension of one axis of the right side.
    fn merged_axis(&self, group: &Group, length: Option<&Expr>) -> TokenStream {
        let (krate, parts) = (self.krate, self.tuple(group));
        match length {
            None if group.is_empty() => quote!(#krate::One),
            None => quote!(#krate::__private::product(#parts)),
            Some(Expr::Infer(_)) => quote!(#krate::__private::run_time_product(#parts)),
            Some(length) => {
                let whole = self.dimension(length);
                // The brackets give the call the length's span, so that an error underlines that.
                quote_spanned!(length.span()=> (#krate::__private::stated_product)(#parts, #whole))
            }
        }
    }

    /// Splits, reduces, reorders, and then merges or adds axes of length 1.
    fn steps(&self, pattern: &Pattern, x: &Ident, reduction: Option<TokenStream>) -> TokenStream {
        let krate = self.krate;
        let (groups, split) = (pattern.from.iter().map(Vec::len), self.tuple(&self.names));
        let mut result = quote!(#krate::__private::split(#x, &[#(#groups),*], #split));

        let (moved, merges) = (
            pattern.to.concat(),
            pattern.to.iter().any(|group| group.len() > 1),
        );
        let (kept, dropped): (Group, Group) =
            self.names.iter().partition(|name| moved.contains(name));
        if let Some(reduction) = reduction {
            let (dropped, shape) = (
                dropped.iter().map(|name| self.index(name)),
                self.tuple(&kept),
            );
            result = quote!(#krate::__private::reduce_axes(#result, &[#(#dropped),*], #shape, |#x| #x.#reduction));
        }
        if moved != kept {
            let (order, shape) = (
                moved
                    .iter()
                    .filter_map(|name| kept.iter().position(|own| own == name)),
                self.tuple(&moved),
            );
            result = quote!(#krate::__private::reorder(#result, &[#(#order),*], #shape));
            if merges {
                result = quote!(#result.into_dense());
            }
        }
        if merges {
            let merged = pattern.to.iter().zip(&self.merged);
            let merged = merged.map(|(group, length)| self.merged_axis(group, length.as_ref()));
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
