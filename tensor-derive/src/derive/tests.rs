//! The refusals. What the derives generate is tested by compiling it, in the `tests` package.

use super::{Derive, expand};
use Derive::{Data, Element};

/// The messages of the `compile_error!` calls in the output.
fn errors(derive: Derive, source: &str) -> Vec<String> {
    let output = expand(derive, &syn::parse_str(source).unwrap()).to_string();
    let calls = output.split("compile_error ! { ").skip(1);
    let literals = calls.map(|rest| &rest[..=rest.find("\" }").unwrap()]);
    let message = |literal| syn::parse_str::<syn::LitStr>(literal).unwrap().value();
    literals.map(message).collect()
}

#[test]
fn each_misuse_is_one_error() {
    #[rustfmt::skip]
    let cases = [
        (Element, "union U { a: u8 }", "use an enum"),
        (Data, "enum Never {}", "add a variant"),
        (Data, "enum Tree { Leaf, Fork(Vec<Tree>) }", "recursive"),
        (Data, "struct Chain(Option<Box<Self>>);", "recursive"),
        (Element, "struct S<'a>(&'a u8);", "cannot borrow"),
        (Data, "struct S<'a>(&'a u8);", "add `#[tensor(write_only)]`"),
        (Element, "#[tensor(write_only)] struct S;", "remove `write_only`"),
        (Data, "enum E { HttpGet, HTTPGet }", "earlier variant has the name `http_get`"),
        (Data, r#"struct S { a: u8, #[tensor(rename = "a")] b: u8 }"#, "the name `a`"),
        (Data, r#"struct S { #[tensor(rename = "")] a: u8 }"#, "empty name"),
        (Data, r#"struct S(#[tensor(rename = "a")] u8);"#, "use named fields"),
        (Data, "struct S { #[tensor(flatten)] a: u8 }", "unknown attribute `flatten`"),
        (Data, "enum E { #[tensor(default)] A }", "a variant takes"),
        (Data, r#"struct S(#[tensor(alias = "a")] u8, u8);"#, "use named fields"),
        (Data, r#"enum E { #[tensor(alias = "c")] A, #[tensor(alias = "c")] B }"#, "variant `A`"),
        (Data, "#[tensor(default)] struct S(u8);", "only field"),
        (Data, "struct S(#[tensor(optional)] Option<u8>, #[tensor(skip)] u8);", "only field"),
        (Data, "#[tensor(discriminants)] #[repr(C)] enum E { A }", "type of the integers"),
        (Data, "#[tensor(discriminants)] #[repr(i128)] enum E { A }", "no `i128`"),
        (Data, "struct Chain<T>(T, Vec::<Self>);", "recursive"),
        (Data, "struct S { #[tensor(rename = a)] a: u8 }", "takes a string"),
        (Data, r#"#[tensor(rename = "T")] struct S;"#, "a type takes `rename_all`"),
        (Data, r#"#[tensor(rename_all = "Title")] struct S;"#, "\"camelCase\""),
        (Data, "#[tensor(write_only, write_only)] struct S;", "given twice"),
    ];
    for (derive, source, expected) in cases {
        let errors = errors(derive, source);
        assert!(
            matches!(&errors[..], [one] if one.contains(expected)),
            "{source}: {errors:?}"
        );
    }
}

#[test]
fn mistakes_are_reported_together() {
    let source = "#[tensor(a)] enum E { #[tensor(b)] X, Y { #[tensor(c)] z: u8 } }";
    assert_eq!(errors(Data, source).len(), 3);
}

#[test]
fn a_tag_fits_one_byte() {
    let source = |count| {
        let variants: Vec<_> = (0..count).map(|index| format!("V{index}")).collect();
        format!("enum E {{ {} }}", variants.join(","))
    };
    assert!(errors(Element, &source(256)).is_empty());
    assert!(errors(Element, &source(257))[0].contains("at most 256 variants"));
    let coded = |count| format!("#[tensor(discriminants)] #[repr(u16)] {}", source(count));
    assert!(errors(Data, &coded(256)).is_empty());
    assert!(errors(Data, &coded(257))[0].contains("at most 256 variants"));
}

#[test]
fn a_namesake_is_not_recursion() {
    let source = "struct Rows(other::Rows, [u8; Rows::LEN], Tensor<u8, Shape![dyn Rows]>);";
    assert!(errors(Data, source).is_empty());
}
