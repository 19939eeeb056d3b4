//! Safe code that would cause undefined behaviour if it compiled.
//!
//! A view's lifetime can shrink, and disjoint pieces can be written at once:
//!
//! ```
//! use tensor::prelude::*;
//! fn shrink<'a>(x: ViewMut<'static, u8, Shape![2]>) -> ViewMut<'a, u8, Shape![2]> { x }
//! let mut x = tensor![1u8, 2];
//! let (mut left, mut right) = x.view_mut().split_at::<0>(1);
//! std::mem::swap(&mut left[[0]], &mut right[[0]]);
//! assert_eq!(x, tensor![2, 1]);
//! ```
//!
//! A lifetime cannot grow:
//!
//! ```compile_fail
//! use tensor::prelude::*;
//! fn grow<'a>(x: View<'a, u8, Shape![2]>) -> View<'static, u8, Shape![2]> { x }
//! ```
//!
//! A short view cannot be stored where a long one was:
//!
//! ```compile_fail,E0597
//! use tensor::prelude::*;
//! let mut long = View::<u8, Shape![2]>::from_slice(b"ab").unwrap();
//! {
//!     let short = tensor![1u8, 2];
//!     long = short.view();
//! }
//! long.get([0]);
//! ```
//!
//! An iterator cannot outlive the cells:
//!
//! ```compile_fail,E0505
//! use tensor::prelude::*;
//! let x = tensor![1u8, 2];
//! let mut values = x.view().into_iter();
//! drop(x);
//! values.next();
//! ```
//!
//! A field cannot be read while it is written:
//!
//! ```compile_fail,E0502
//! use tensor::prelude::*;
//! #[derive(Element, Clone, Copy)]
//! struct Point { x: u8 }
//! let mut points = tensor![Point { x: 1 }];
//! points.fields_mut().x.assign(points.fields().x);
//! ```
//!
//! Mutable pieces cannot be given out twice:
//!
//! ```compile_fail,E0599
//! use tensor::prelude::*;
//! let mut x = tensor![[1u8], [2]];
//! let _ = x.view_mut().iter_axis::<0>().clone();
//! ```
//!
//! Bytes cannot become `bool`s:
//!
//! ```compile_fail,E0271
//! use tensor::prelude::*;
//! let _: Tensor<bool, Shape![1]> = tensor::__private::cast(tensor![2u8]);
//! ```
//!
//! An operand of the user's could give `stack` one length to allocate and another to copy. The
//! orphan rule allows this impl, since the element is local, so the seal has to name the element:
//!
//! ```compile_fail,E0277
//! use tensor::prelude::*;
//! #[derive(Element, Clone, Copy)]
//! struct Mine(u64);
//! impl tensor::Operand<Mine> for u8 {
//!     type Shape = Shape![_];
//!     type Layout = tensor::Dense;
//!     fn as_view(&self) -> View<'_, Mine, Shape![_]> {
//!         Box::leak(Box::new(Tensor::zeros_shaped(shape![_ = fastrand::usize(..99)]))).view()
//!     }
//! }
//! ```
