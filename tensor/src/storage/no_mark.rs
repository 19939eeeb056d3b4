//! Without the feature `grad`, a mark has no size and its gate no code.

#[derive(Clone, Copy)]
pub struct Mark(());

impl Mark {
    pub(crate) const NONE: Self = Self(());

    #[inline(always)]
    pub(crate) fn is_some(self) -> bool {
        false
    }

    #[inline(always)]
    pub(crate) fn refuse_if_live(self) {}
}
