//! Who owns a tensor's memory, and who may write it.

mod block;
mod buffer;
mod kinds;
#[cfg_attr(not(feature = "grad"), path = "no_mark.rs")]
mod mark;
pub(crate) mod memory;
mod owners;
mod spare;

pub(crate) use block::Foreign;
pub(crate) use buffer::Buffer;
pub use kinds::{Mut, Owned, Ref, Shared, Storage, Writable};
pub(crate) use mark::Mark;
pub(crate) use memory::OutOfMemory;
pub(crate) use owners::{Allocator, Owners};
#[cfg(feature = "grad")]
pub(crate) use {block::WeakOwner, mark::Marks};
