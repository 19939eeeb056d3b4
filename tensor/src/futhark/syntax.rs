//! Types as Futhark's source code spells them.

use super::layout::LeafLayout;
use crate::data::{Data, DataError, within};
use crate::element::{Kind, Type};

/// No field may have one of these names, though a constructor may.
const KEYWORDS: [&str; 24] = [
    "assert", "case", "def", "do", "else", "entry", "false", "for", "if", "import", "in",
    "include", "let", "local", "loop", "match", "module", "open", "then", "true", "type", "val",
    "while", "with",
];

/// The Futhark type of `T`, to paste after `type~ name =` or as the type of a parameter.
///
/// An axis whose length is not a constant is `[]`, even if it has a `dyn` name.
///
/// # Errors
///
/// If Futhark has no such type, if only a value can tell the type, or if a name is not one that
/// Futhark allows. Data with such a name still saves and loads, since files hold no names.
///
/// ```
/// use tensor::{futhark, prelude::*};
///
/// #[derive(Element, Clone, Copy)]
/// struct Body {
///     position: [f32; 3],
///     charge: Option<i8>,
/// }
///
/// assert_eq!(
///     futhark::type_of::<Tensor<Body, Shape![_]>>()?,
///     "[]{position: [3]f32, charge: #none | #some i8}",
/// );
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn type_of<T: Data + ?Sized>() -> Result<String, DataError> {
    let () = T::MUST_NOT_BE_RECURSIVE;
    let ty = T::data_type();
    check(&ty)?;
    LeafLayout::of(&ty, false)?;
    Ok(ty.text(|axis| axis.fixed().map_or("[]".into(), |len| format!("[{len}]"))))
}

fn check(ty: &Type) -> Result<(), DataError> {
    let (allows, noun): (fn(&str) -> bool, _) = match &ty.0 {
        Kind::Scalar(_) => return Ok(()),
        Kind::Array(_, item) | Kind::List(_, item) => return check(item),
        Kind::AnyArray | Kind::AnyValue => {
            return Err(
                DataError::unsupported("a static type", "one known only at run time")
                    .note("`type_without_sizes` gives the type of an `AnyTensor` or a `Value`"),
            );
        }
        Kind::Record(_) => (is_field, "field"),
        Kind::Sum(_) => (is_identifier, "constructor"),
    };
    for (name, part) in ty.names().into_iter().zip(ty.parts()) {
        if !allows(name) {
            let expected = format!("a name that Futhark allows for a {noun}");
            let keyword = if KEYWORDS.contains(&name) {
                "the keyword "
            } else {
                ""
            };
            return Err(
                DataError::unsupported(expected, format!("{keyword}`{name}`"))
                    .note("give it another with `#[tensor(rename = \"..\")]`")
                    .within(name),
            );
        }
        within(name, || check(part))?;
    }
    Ok(())
}

/// A number with a leading zero would name the same field as one without.
fn is_field(name: &str) -> bool {
    let is_number = name
        .parse::<u32>()
        .is_ok_and(|number| number.to_string() == name);
    is_number || (is_identifier(name) && !KEYWORDS.contains(&name))
}

fn is_identifier(name: &str) -> bool {
    let starts_well = match name.as_bytes() {
        [b'_', second, ..] => second.is_ascii_alphanumeric(),
        [first, ..] => first.is_ascii_alphabetic(),
        [] => false,
    };
    starts_well
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_'".contains(&byte))
}
