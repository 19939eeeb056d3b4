//! Who owns a tensor's memory, and who may write it.

mod block;
mod buffer;
mod kinds;
mod owners;

pub(crate) use buffer::Buffer;
pub use kinds::{Mut, Owned, Ref, Shared, Storage, Writable};
pub(crate) use owners::{Allocator, Owners};
