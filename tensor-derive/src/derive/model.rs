//! The user's type, reduced to what the derives need.

use super::{
    Errors,
    attributes::{self, Case, MemberOptions, Options},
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
    /// The integer type in its `repr`.
    pub repr: Option<Ident>,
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
    pub aliases: Vec<LitStr>,
    pub fields: Fields<'a>,
}

pub struct Fields<'a> {
    /// The style of the fields that are stored.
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
    pub options: MemberOptions,
    pub role: Role,
}

/// What files hold of a field.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Stored,
    /// The payload of an `Option`, or nothing.
    Optional,
    /// Nothing, though an element has columns for it.
    Skipped,
    /// Nothing, and it has no columns: a `PhantomData`.
    Marker,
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
            repr: attributes::integer_repr(&item.attrs),
            options,
            body,
        }
    }

    /// The path of the `tensor` crate.
    pub fn root(&self) -> TokenStream {
        let path = self.options.crate_path.as_ref();
        path.map_or_else(|| quote!(::tensor), ToTokens::to_token_stream)
    }

    /// The fields of the struct, or those of each variant.
    pub fn records(&self) -> Vec<&Fields<'a>> {
        match &self.body {
            Body::Struct(fields) => vec![fields],
            Body::Enum(variants) => variants.iter().map(|variant| &variant.fields).collect(),
        }
    }

    /// The fields that files hold, in the struct or in any variant.
    pub fn stored_fields(&self) -> Vec<&Field<'a>> {
        self.records()
            .into_iter()
            .flat_map(Fields::stored)
            .collect()
    }

    /// The fields that an element has columns for, in the struct or in any variant.
    pub fn column_fields(&self) -> Vec<&Field<'a>> {
        self.records()
            .into_iter()
            .flat_map(Fields::columns)
            .collect()
    }

    /// The integer type that the enum is stored as, if it has `#[tensor(discriminants)]`.
    pub fn code_type(&self) -> Option<&Ident> {
        self.options.discriminants.as_ref().and(self.repr.as_ref())
    }
}

impl<'a> Variant<'a> {
    fn parse(variant: &'a syn::Variant, case: Option<Case>, errors: &mut Errors) -> Self {
        let case = case.unwrap_or(str::to_snake_case);
        let MemberOptions {
            rename, aliases, ..
        } = MemberOptions::of_variant(&variant.attrs, errors);
        Self {
            ident: &variant.ident,
            name: rename.unwrap_or_else(|| outside_name(&variant.ident, case)),
            aliases,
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
        let case = case.unwrap_or(str::to_owned);
        let (mut list, mut stored) = (Vec::new(), 0);
        for (index, field) in fields.iter().enumerate() {
            let field = Field::parse(index, stored, field, case, errors);
            stored += usize::from(field.is_stored());
            list.push(field);
        }
        let style = match (fields, stored) {
            (syn::Fields::Named(_), 1..) => Style::Named,
            (_, 1) => Style::Newtype,
            _ => Style::Tuple,
        };
        Self { style, list }
    }

    /// The fields that files hold.
    pub fn stored(&self) -> Vec<&Field<'a>> {
        self.list.iter().filter(|field| field.is_stored()).collect()
    }

    /// The fields that an element has columns for.
    pub fn columns(&self) -> Vec<&Field<'a>> {
        let has_columns = |field: &&Field| field.role != Role::Marker;
        self.list.iter().filter(has_columns).collect()
    }

    /// Whether Rust knows the fields by their names.
    pub fn are_named(&self) -> bool {
        (self.list.iter()).any(|field| matches!(field.member, Member::Named(_)))
    }

    /// `path { a: binding, .. }`. Braces suit every style: `Pair { 0: a, 1: b }`, `Unit {}`.
    pub fn with_bindings(&self, path: impl ToTokens) -> TokenStream {
        let members = self.list.iter().map(|field| &field.member);
        let bindings = self.list.iter().map(|field| match field.role {
            Role::Marker => quote!(::core::marker::PhantomData),
            _ => field.binding.to_token_stream(),
        });
        quote!(#path { #(#members: #bindings),* })
    }
}

impl<'a> Field<'a> {
    /// `index` counts all the fields before it, and `number` those that are stored.
    fn parse(
        index: usize,
        number: usize,
        field: &'a syn::Field,
        case: Case,
        errors: &mut Errors,
    ) -> Self {
        let options = MemberOptions::of_field(&field.attrs, errors);
        let (member, name) = match &field.ident {
            Some(ident) => {
                let name = (options.rename.clone()).unwrap_or_else(|| outside_name(ident, case));
                (Member::from(ident.clone()), name)
            }
            None => {
                for name in options.rename.iter().chain(&options.aliases) {
                    errors.at(
                        name,
                        "a tuple's fields are numbered; use named fields instead",
                    );
                }
                let name = LitStr::new(&number.to_string(), Span::call_site());
                (Member::from(index), name)
            }
        };
        let role = match (&options.optional, &options.skip) {
            (Some(_), _) => Role::Optional,
            _ if is_marker(&field.ty) => Role::Marker,
            (_, Some(_)) => Role::Skipped,
            _ => Role::Stored,
        };
        Self {
            member,
            name,
            binding: format_ident!("__field{index}"),
            visibility: &field.vis,
            ty: &field.ty,
            options,
            role,
        }
    }

    fn is_stored(&self) -> bool {
        matches!(self.role, Role::Stored | Role::Optional)
    }
}

/// A macro sees only how a type is spelled, so this misses an alias of `PhantomData`.
fn is_marker(ty: &Type) -> bool {
    match ty {
        Type::Group(group) => is_marker(&group.elem),
        Type::Paren(paren) => is_marker(&paren.elem),
        Type::Path(ty) => (ty.path.segments.last())
            .is_some_and(|last| last.ident == "PhantomData" && !last.arguments.is_none()),
        _ => false,
    }
}

fn outside_name(ident: &Ident, case: Case) -> LitStr {
    LitStr::new(&case(&ident.unraw().to_string()), ident.span())
}
