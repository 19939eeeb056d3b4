//! Functions of plain arguments, in the forms that the elementwise kernel takes.

pub(super) fn one<T, U>(f: impl Fn(T) -> U) -> impl Fn((T,)) -> U {
    #[inline(always)]
    move |(x,)| f(x)
}

pub(super) fn two<T, U>(f: impl Fn(T, T) -> U) -> impl Fn((T, T)) -> U {
    #[inline(always)]
    move |(x, y)| f(x, y)
}

pub(super) fn own<T>(f: impl Fn(T) -> T) -> impl Fn(T, ()) -> T {
    #[inline(always)]
    move |x, ()| f(x)
}

pub(super) fn own_and_one<T>(f: impl Fn(T, T) -> T) -> impl Fn(T, (T,)) -> T {
    #[inline(always)]
    move |x, (y,)| f(x, y)
}

pub(super) fn swapped<T>(f: impl Fn(T, T) -> T) -> impl Fn(T, T) -> T {
    #[inline(always)]
    move |x, y| f(y, x)
}

pub(super) fn with_right<T: Copy, U>(f: impl Fn(T, T) -> U, y: T) -> impl Fn(T) -> U {
    #[inline(always)]
    move |x| f(x, y)
}
