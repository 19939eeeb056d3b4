//! The elements that need no derive.

use super::{Element, Tree, Type};
use crate::scalar::Scalar;

#[diagnostic::do_not_recommend]
impl<T: Scalar> Element for T {
    type Leaves = T;

    const __MAY_BE_CONVERTED: bool = false;

    fn element_type() -> Type {
        Type::scalar(T::TYPE)
    }

    #[inline(always)]
    fn into_leaves(self) -> T {
        self
    }

    #[inline(always)]
    fn from_leaves(leaf: T) -> T {
        leaf
    }
}

impl<T: Element, const N: usize> Element for [T; N] {
    type Leaves = [T::Leaves; N];

    const __MAY_BE_CONVERTED: bool = T::__MAY_BE_CONVERTED;

    fn element_type() -> Type {
        Type::array(N, T::element_type())
    }

    #[inline(always)]
    fn into_leaves(self) -> Self::Leaves {
        self.map(T::into_leaves)
    }

    #[inline(always)]
    fn from_leaves(leaves: Self::Leaves) -> Self {
        leaves.map(T::from_leaves)
    }
}

impl<T: Element> Element for Option<T> {
    type Leaves = (u8, T::Leaves);

    const __MAY_BE_CONVERTED: bool = T::__MAY_BE_CONVERTED;

    fn element_type() -> Type {
        Type::option(T::element_type())
    }

    #[inline(always)]
    fn into_leaves(self) -> Self::Leaves {
        match self {
            None => (0, T::Leaves::ZEROED),
            Some(value) => (1, value.into_leaves()),
        }
    }

    #[inline(always)]
    fn from_leaves((tag, leaves): Self::Leaves) -> Self {
        (tag != 0).then(|| T::from_leaves(leaves))
    }
}

/// `a, b, c` as `(a, (b, c))`, be they types, values or patterns.
macro_rules! pairs {
    () => { () };
    ([$($only:tt)*]) => { $($only)* };
    ([$($first:tt)*] $($rest:tt)+) => { ($($first)*, pairs!($($rest)+)) };
}

macro_rules! tuples {
    (@one $($T:ident $item:ident)*) => {
        impl<$($T: Element),*> Element for ($($T,)*) {
            type Leaves = pairs!($([$T::Leaves])*);

            const __MAY_BE_CONVERTED: bool = false $(|| $T::__MAY_BE_CONVERTED)*;

            fn element_type() -> Type {
                Type::tuple(vec![$($T::element_type()),*])
            }

            #[inline(always)]
            fn into_leaves(self) -> Self::Leaves {
                let ($($item,)*) = self;
                pairs!($([$item.into_leaves()])*)
            }

            #[inline(always)]
            #[allow(clippy::unused_unit)]
            fn from_leaves(pairs!($([$item])*): Self::Leaves) -> Self {
                ($($T::from_leaves($item),)*)
            }
        }
    };
    () => { tuples!(@one); };
    ($T:ident $item:ident $($rest:ident)*) => {
        tuples!(@one $T $item $($rest)*);
        tuples!($($rest)*);
    };
}
tuples!(A a B b C c D d E e F f G g H h I i J j K k L l);
