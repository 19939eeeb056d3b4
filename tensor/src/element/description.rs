use crate::scalar::ScalarType;

/// How a type describes itself. Fields and variants are in declaration order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Type {
    /// One scalar.
    Scalar(ScalarType),
    /// A fixed number of items.
    Array(usize, Box<Type>),
    /// Named fields. A tuple's are called `0`, `1` and so on.
    Record(Vec<(String, Type)>),
    /// Named variants, each with its payload.
    Sum(Vec<(String, Vec<Type>)>),
}

impl Type {
    pub(crate) fn scalar(scalar: ScalarType) -> Self {
        Self::Scalar(scalar)
    }

    pub(crate) fn array(len: usize, item: Self) -> Self {
        Self::Array(len, Box::new(item))
    }

    pub(crate) fn tuple(items: Vec<Self>) -> Self {
        Self::Record((0..).map(|i: usize| i.to_string()).zip(items).collect())
    }

    pub(crate) fn option(item: Self) -> Self {
        Self::Sum(vec![("none".into(), vec![]), ("some".into(), vec![item])])
    }
}
