//! Tensors that are split over a team of processes.
//!
//! Every rank of a [`Team`] runs the same program, and holds one block of each [`Sharded`] tensor. The
//! axis that is split is part of the type. With the feature `mpi` the ranks are the processes that
//! `mpirun` starts. Without it, the same program runs as a team of one.
//!
//! ```
//! use tensor::{prelude::*, sharded::{Sharded, Team}};
//!
//! Team::threads(3, |team| {
//!     let rows = Sharded::<f32, Shape![4, 6], 0>::from_fn(team, |[i, j]| (6 * i + j) as f32);
//!     let columns = (rows * 2.0).resplit::<1>();
//!     assert_eq!(columns.local().sizes(), [4, 2]);
//!     assert_eq!(columns.sum(), 552.0);
//! });
//! ```
//!
//! A method that is called *collective* must be called by every rank, in the same order. Ranks that
//! differ in the call, the element type or a shape all panic, with both calls in the message.

// From the top: the methods of `Sharded` describe who holds what as `regions`, `exchange` moves the
// bytes between those, and a `transport` carries them.
mod all_sum;
mod device;
mod exchange;
mod files;
mod halo;
mod moves;
#[cfg(feature = "mpi")]
mod mpi;
mod operators;
mod product;
mod random;
mod reduce;
mod regions;
mod reshape;
mod sort;
mod split;
mod team;
mod tensor;
#[cfg(test)]
mod tests;
mod threads;
mod transport;
mod values;

pub use device::DeviceSharded;
pub use halo::Edge;
pub use operators::ShardedOperand;
pub use product::Product;
pub use split::{Permute, Permuted, Reduce, Reduced};
pub use team::Team;
pub use tensor::{KeepsSplit, Local, Part, Sharded};
