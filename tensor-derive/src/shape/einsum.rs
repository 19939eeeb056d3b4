//! `einsum!("ij,jk->ik", a, b)`.
//!
//! Each axis becomes a variable that holds a dimension. Each comparison of two has a trait of its
//! own, so that its error can name the axis and the operands.

use super::local;
use super::subscripts::Subscripts;
use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::{ParseStream, Result};
use syn::spanned::Spanned;
use syn::{Error, Expr, LitStr, Token};

pub(crate) fn generate(krate: &TokenTree, input: ParseStream) -> Result<TokenStream> {
    let text: LitStr = input.parse()?;
    let source = text.value();
    let Subscripts { operands, result } =
        Subscripts::parse(&source).map_err(|message| Error::new(text.span(), message))?;
    let mut tensors = Vec::<Expr>::new();
    while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        tensors.push(input.parse()?);
    }
    if tensors.len() != operands.len() {
        let message = format!(
            "the pattern has {} operands, but {} follow it",
            operands.len(),
            tensors.len()
        );
        return Err(Error::new(text.span(), message));
    }

    let view = |operand: usize| local(&format!("operand{operand}"));
    let dim = |(operand, axis): (usize, usize)| local(&format!("dim{operand}_{axis}"));
    let first = |name: &str| {
        let place = |(operand, names): (usize, &Vec<&str>)| {
            Some((operand, names.iter().position(|own| *own == name)?))
        };
        operands
            .iter()
            .enumerate()
            .find_map(place)
            .expect("an operand has the name")
    };
    let mut checks = TokenStream::new();
    for (operand, (names, tensor)) in operands.iter().zip(&tensors).enumerate() {
        let (x, rank) = (view(operand), names.len());
        let dims = (0..rank).map(|axis| dim((operand, axis)));
        checks.extend(quote_spanned! {tensor.span()=>
            // The shape of a scalar is `()`.
            #[allow(clippy::unit_arg)]
            let (#(#dims,)*) = (#krate::__private::subscripted::<#rank, _, _>)(#x.shape());
        });
        for (axis, name) in names
            .iter()
            .enumerate()
            .filter(|&(axis, name)| first(name) != (operand, axis))
        {
            let message = format!(
                "the axis `{name}` is `{{Self}}` in operand {} of `einsum!`, but `{{Other}}` in operand {}",
                first(name).0 + 1,
                operand + 1
            );
            let (expected, found) = (dim(first(name)), dim((operand, axis)));
            let compare = quote_spanned!(tensor.span()=> same_axis((#expected, #found)));
            checks.extend(quote!({
                #[diagnostic::on_unimplemented(message = #message, label = "axes of one name must be equal")]
                trait SameAxis<Other> {}
                #[diagnostic::do_not_recommend]
                impl<D> SameAxis<D> for D {}
                // With one impl, rustc would infer `Other` and report a mismatch in its own words.
                #[diagnostic::do_not_recommend]
                impl<D> SameAxis<[D; 0]> for D {}
                fn same_axis<D: SameAxis<Other>, Other>(_: (D, Other)) {}
                #compare;
            }));
        }
    }
    let views = Vec::from_iter((0..operands.len()).map(view));
    let terms = (views.iter().zip(&operands))
        .map(|(x, names)| quote!(#krate::__private::term(#x, &[#(#names),*])));
    let shape = result.iter().map(|name| dim(first(name)));
    Ok(quote! {
        match (#(#krate::__private::operand(&(#tensors)),)*) {
            (#(#views,)*) => {
                #checks
                #krate::__private::einsum(&[#(#terms),*], &[#(#result),*], (#(#shape,)*))
            }
        }
    })
}
