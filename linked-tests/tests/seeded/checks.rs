//! What the generated driver checks of each call.

use std::error::Error;
use std::fmt::Debug;
use tensor::futhark::{Options, ServerError, type_of};
use tensor::{Data, DataError, FromData};

pub enum Verdict {
    Agreed,
    /// A server cannot know the length of an absent variant's array, or of an empty list's items.
    ServerLacksSizes,
}

pub type Outcome = Result<Verdict, Box<dyn Error>>;

pub fn parse<T: FromData>(leaves: &str) -> Result<T, DataError> {
    Options::new()
        .single_constructor_tags(true)
        .from_str(leaves)
}

/// Each axis of `T` must show one of the sizes that are expected of it.
pub fn check_sizes<T: Data>(expected: &[&str]) -> Result<(), Box<dyn Error>> {
    check_axes(&type_of::<T>()?, expected)
}

fn check_axes(ty: &str, expected: &[&str]) -> Result<(), Box<dyn Error>> {
    let found: Vec<_> = ty.split(['[', ']']).skip(1).step_by(2).collect();
    let fits = |(found, expected): (&&str, &&str)| expected.split('|').any(|size| size == *found);
    match found.len() == expected.len() && found.iter().zip(expected).all(fits) {
        true => Ok(()),
        false => Err(format!("expected the sizes {expected:?}, found {ty}").into()),
    }
}

pub fn compare<T: Debug + PartialEq>(linked: T, served: Result<T, ServerError>) -> Outcome {
    match served {
        Ok(served) if served == linked => Ok(Verdict::Agreed),
        Ok(served) => Err(format!("expected {served:?}, found {linked:?}").into()),
        Err(error) if error.to_string().contains("invalid sizes") => Ok(Verdict::ServerLacksSizes),
        Err(error) => Err(format!("the server failed: {error}").into()),
    }
}
