//! The user's type, reduced to what the derives need.

use super::{
    Errors,
    attributes::{self, Case, Options},
};
use heck::ToSnakeCase;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{DeriveInput, Generics, Ident, LitStr, Member, Type, Visibility, ext::IdentExt};

pub struct Input<'a> {
    pub ident: &'a Ident,
    pub visibility: &'a Visibility,
    pub generics: &'a Generics,
    pub non_exhaustive: bool,
    pub options: Options,
    pub body: Body<'a>,
}

pub enum Body<'a> {
    Struct(Fields<'a>),
    Enum(Vec<Variant<'a>>),
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    /// The name outside Rust, placed at the token that it comes from.
    pub name: LitStr,
    pub fields: Fields<'a>,
}

pub struct Fields<'a> {
    pub style: Style,
    pub list: Vec<Field<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Named,
    /// No fields, or several without names.
    Tuple,
    /// One field without a name, which stands for the whole.
    Newtype,
}

pub struct Field<'a> {
    pub member: Member,
    /// The name outside Rust, placed at the token that it comes from.
    pub name: LitStr,
    /// The variable that holds the field in generated code.
    pub binding: Ident,
    pub visibility: &'a Visibility,
    pub ty: &'a Type,
}

impl<'a> Input<'a> {
    pub fn parse(item: &'a DeriveInput, errors: &mut Errors) -> Self {
        let options = Options::parse(&item.attrs, errors);
        let case = options.rename_all;
        let body = match &item.data {
            syn::Data::Struct(data) => Body::Struct(Fields::parse(&data.fields, case, errors)),
            syn::Data::Enum(data) => {
                let parse = |variant| Variant::parse(variant, case, errors);
                Body::Enum(data.variants.iter().map(parse).collect())
            }
            // Validation refuses it.
            syn::Data::Union(_) => Body::Enum(Vec::new()),
        };
        Self {
            ident: &item.ident,
            visibility: &item.vis,
            generics: &item.generics,
            non_exhaustive: (item.attrs.iter()).any(|a| a.path().is_ident("non_exhaustive")),
            options,
            body,
        }
    }

    /// The path of the `tensor` crate.
    pub fn root(&self) -> TokenStream {
        let path = self.options.crate_path.as_ref();
        path.map_or_else(|| quote!(::tensor), ToTokens::to_token_stream)
    }

    /// The fields of the struct, or of every variant.
    pub fn all_fields(&self) -> Vec<&Field<'a>> {
        match &self.body {
            Body::Struct(fields) => fields.list.iter().collect(),
            Body::Enum(variants) => variants.iter().flat_map(|v| &v.fields.list).collect(),
        }
    }
}

impl<'a> Variant<'a> {
    fn parse(variant: &'a syn::Variant, case: Option<Case>, errors: &mut Errors) -> Self {
        let case = case.unwrap_or(str::to_snake_case);
        let rename = attributes::rename(&variant.attrs, errors);
        Self {
            ident: &variant.ident,
            name: rename.unwrap_or_else(|| outside_name(&variant.ident, case)),
            fields: Fields::parse(&variant.fields, None, errors),
        }
    }

    /// `Self::Variant { a: binding, .. }`, which serves as a pattern and as an expression.
    pub fn with_bindings(&self) -> TokenStream {
        let ident = self.ident;
        self.fields.with_bindings(quote!(Self::#ident))
    }
}

impl<'a> Fields<'a> {
    fn parse(fields: &'a syn::Fields, case: Option<Case>, errors: &mut Errors) -> Self {
        let style = match fields {
            syn::Fields::Named(_) if !fields.is_empty() => Style::Named,
            _ if fields.len() == 1 => Style::Newtype,
            _ => Style::Tuple,
        };
        let case = case.unwrap_or(str::to_owned);
        let parse = |(index, field)| Field::parse(index, field, case, errors);
        let list = fields.iter().enumerate().map(parse).collect();
        Self { style, list }
    }

    /// `path { a: binding, .. }`. Braces suit every style: `Pair { 0: a, 1: b }`, `Unit {}`.
    pub fn with_bindings(&self, path: impl ToTokens) -> TokenStream {
        let members = self.list.iter().map(|field| &field.member);
        let bindings = self.list.iter().map(|field| &field.binding);
        quote!(#path { #(#members: #bindings),* })
    }
}

impl<'a> Field<'a> {
    fn parse(index: usize, field: &'a syn::Field, case: Case, errors: &mut Errors) -> Self {
        let rename = attributes::rename(&field.attrs, errors);
        let (member, name) = match &field.ident {
            Some(ident) => {
                let name = rename.unwrap_or_else(|| outside_name(ident, case));
                (Member::from(ident.clone()), name)
            }
            None => {
                if let Some(rename) = rename {
                    errors.at(
                        rename,
                        "a tuple's fields are numbered; use named fields instead",
                    );
                }
                let name = LitStr::new(&index.to_string(), Span::call_site());
                (Member::from(index), name)
            }
        };
        Self {
            member,
            name,
            binding: format_ident!("__field{index}"),
            visibility: &field.vis,
            ty: &field.ty,
        }
    }
}

fn outside_name(ident: &Ident, case: Case) -> LitStr {
    LitStr::new(&case(&ident.unraw().to_string()), ident.span())
}
