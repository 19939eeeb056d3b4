use crate::kernels::linalg::Fault;
use std::fmt;

/// Why a matrix has no result, and which one of the batch it is.
#[derive(Clone, PartialEq)]
pub struct Error(Box<Cause>);

#[derive(Clone, PartialEq)]
enum Cause {
    Matrix { batch: Vec<usize>, fault: Fault },
    Shape(String),
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A pivot is zero, or no more than the error of its own rounding.
    Singular,
    /// A pivot of Cholesky's factorisation is not above zero.
    NotPositiveDefinite,
    /// A cell is NaN or infinite, or a pivot has overflowed.
    NotFinite,
    /// An iteration has reached its limit.
    NoConvergence,
    /// Run-time lengths differ.
    Shape,
}

impl Error {
    /// The fault of matrix `number` of a batch with these lengths.
    #[cold]
    pub(super) fn new(sizes: &[usize], (mut number, fault): (usize, Fault)) -> Self {
        let mut batch = sizes.to_vec();
        for place in batch.iter_mut().rev() {
            (*place, number) = (number % *place, number / *place);
        }
        Self(Box::new(Cause::Matrix { batch, fault }))
    }

    #[cold]
    pub(super) fn shape(message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Cause::Shape(message.to_string())))
    }

    fn fault(&self) -> Option<Fault> {
        match *self.0 {
            Cause::Matrix { fault, .. } => Some(fault),
            Cause::Shape(_) => None,
        }
    }

    /// What is wrong.
    ///
    /// ```
    /// use tensor::{linalg, prelude::*};
    ///
    /// assert_eq!(linalg::inv(tensor![[f32::NAN]]).unwrap_err().kind(), linalg::ErrorKind::NotFinite);
    /// ```
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        match self.fault() {
            Some(Fault::Singular { .. }) => ErrorKind::Singular,
            Some(Fault::Indefinite { .. }) => ErrorKind::NotPositiveDefinite,
            Some(Fault::NotFinite { .. } | Fault::Overflow { .. }) => ErrorKind::NotFinite,
            Some(Fault::NoConvergence) => ErrorKind::NoConvergence,
            None => ErrorKind::Shape,
        }
    }

    /// The index of the first matrix that failed, on the leading axes. It is empty without any.
    ///
    /// ```
    /// use tensor::{linalg, prelude::*};
    ///
    /// assert_eq!(linalg::inv(tensor![[[2.0]], [[0.0]]]).unwrap_err().batch(), [1]);
    /// ```
    #[must_use]
    pub fn batch(&self) -> &[usize] {
        match &*self.0 {
            Cause::Matrix { batch, .. } => batch,
            Cause::Shape(_) => &[],
        }
    }

    /// The step that failed, counted from 0. For a cell that is not finite, it is the first step that
    /// would use it: the lesser of its row and its column.
    ///
    /// ```
    /// use tensor::{linalg, prelude::*};
    ///
    /// assert_eq!(linalg::cholesky(tensor![[1.0, 3.0], [3.0, 1.0]]).unwrap_err().pivot(), Some(1));
    /// ```
    #[must_use]
    pub fn pivot(&self) -> Option<usize> {
        match self.fault()? {
            Fault::Singular { pivot } | Fault::Indefinite { pivot } | Fault::Overflow { pivot } => {
                Some(pivot)
            }
            Fault::NotFinite { row, column } => Some(row.min(column)),
            Fault::NoConvergence => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (batch, fault) = match &*self.0 {
            Cause::Matrix { batch, fault } => (batch, *fault),
            Cause::Shape(message) => return f.write_str(message),
        };
        match batch[..] {
            [] => f.write_str("the matrix ")?,
            _ => write!(f, "matrix {batch:?} of the batch ")?,
        }
        match fault {
            Fault::Singular { pivot } => {
                write!(f, "is singular: pivot {pivot} is zero, or lost in rounding")
            }
            Fault::Indefinite { pivot } => write!(
                f,
                "is not positive definite: pivot {pivot} is not above zero"
            ),
            Fault::NotFinite { row, column } => write!(
                f,
                "is not finite: cell [{row}, {column}] is NaN or infinite"
            ),
            Fault::Overflow { pivot } => write!(f, "is too large: pivot {pivot} is not finite"),
            Fault::NoConvergence => f.write_str("has values whose iteration did not converge"),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({:?})", self.kind(), self.to_string())
    }
}

impl std::error::Error for Error {}
