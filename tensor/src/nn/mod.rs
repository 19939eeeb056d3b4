//! What neural networks are built from, beyond arithmetic. `docs/pytorch.md` has each beside PyTorch's.
//!
//! The operations are methods of [`Tensor`](crate::Tensor): convolution through [`Convolve`], pooling,
//! attention, the norms and the losses. The types here hold what is worth keeping from one call to the
//! next: the weights of [`PackedLinear`] and [`PackedConv2d`], and a [`KeyValueCache`].
//!
//! ```
//! use tensor::nn::{Activation, PackedLinear};
//! use tensor::prelude::*;
//!
//! let images = Tensor::<f32, Shape![5, 1, 28, 28]>::ones();
//! let features = images.conv2d::<1, 1>(Tensor::<f32, Shape![8, 1, 3, 3]>::ones()).relu().max_pool2d::<4, 4>();
//! let head = PackedLinear::new(Tensor::<f32, Shape![10, 392]>::ones()).activation(Activation::Tanh);
//! let scores: Tensor<f32, Shape![5, 10]> = head.forward(rearrange!(features, "n c h w -> n (c h w)"));
//! assert_eq!(scores.cross_entropy(tensor![0, 1, 2, 3, 4]).mean(), 10f32.ln());
//! ```

mod attention;
mod cache;
mod convolution;
mod filters;
mod linear;
mod norms;
mod pooling;
pub(crate) mod precision;
mod probabilities;
mod rules;
mod wide_products;
mod window;

pub use crate::kernels::nn::layers::Activation;
pub use cache::KeyValueCache;
pub use convolution::{Convolve, PackedConv2d};
pub use linear::{PackedLinear, Weight};
pub use rules::{Attend, Conv1d, Conv2d, Pool2d};
pub use wide_products::WideProduct;
pub use window::Window;
