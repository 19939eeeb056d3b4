use super::{Name, Shape};
use std::error::Error;
use std::fmt;

/// Run-time lengths that do not fit the shape asked for.
///
/// ```
/// use tensor::prelude::*;
///
/// let error = Tensor::<i32, Shape![2, 2]>::from_vec(vec![1, 2, 3, 4, 5]).unwrap_err();
/// assert_eq!(
///     error.to_string(),
///     "wrong number of values: expected 4 for the shape [2, 2], found the shape [5]",
/// );
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShapeError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    problem: String,
    expected: String,
    found: String,
}

impl ShapeError {
    #[cold]
    pub(crate) fn new(
        problem: impl ToString,
        expected: impl ToString,
        found: impl ToString,
    ) -> Self {
        Self(Box::new(Details {
            problem: problem.to_string(),
            expected: expected.to_string(),
            found: found.to_string(),
        }))
    }
}

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details {
            problem,
            expected,
            found,
        } = &*self.0;
        write!(f, "{problem}: expected {expected}, found {found}")
    }
}

impl Error for ShapeError {}

/// A shape type as its user wrote it: `[dyn Rows, _, 8]`.
pub(crate) struct Pattern(&'static [Option<usize>], &'static [fn() -> Option<Name>]);

impl Pattern {
    pub(crate) fn of<S: Shape>() -> Self {
        Self(S::LENGTHS, S::NAMES)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axes = self
            .0
            .iter()
            .zip(self.1)
            .map(|(length, name)| match (length, name()) {
                (Some(length), _) => length.to_string(),
                (None, Some(name)) => format!("dyn {}", name.text),
                (None, None) => "_".into(),
            });
        write!(f, "[{}]", axes.collect::<Vec<_>>().join(", "))
    }
}
