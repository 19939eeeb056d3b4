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
//!
//! A mutable view is not `Copy`:
//!
//! ```compile_fail,E0382
//! use tensor::prelude::*;
//! let mut x = tensor![1u8];
//! let mut first = x.view_mut();
//! let second = first;
//! first.assign(second);
//! ```
//!
//! A target cannot be its own operand:
//!
//! ```compile_fail,E0502
//! use tensor::prelude::*;
//! let mut x = tensor![[1u8, 2], [3, 4]];
//! zip((x.t(),)).update(&mut x, |a, b| a + b);
//! ```
//!
//! Shared cells cannot be written:
//!
//! ```compile_fail,E0277
//! use tensor::prelude::*;
//! tensor![1u8].into_shared().as_mut_slice()[0] = 2;
//! ```
//!
//! A function that may run on several threads cannot keep unguarded state:
//!
//! ```compile_fail,E0277
//! use tensor::prelude::*;
//! let calls = std::cell::Cell::new(0u8);
//! zip((tensor![1u8],)).map(|x| calls.replace(x));
//! ```
//!
//! Leaves are never anything but scalars, so zeroed columns cannot become references:
//!
//! ```compile_fail,E0277
//! #[derive(Clone, Copy)]
//! struct Pointer(&'static u8);
//! impl tensor::Element for Pointer {
//!     type Leaves = &'static u8;
//!     fn element_type() -> tensor::Type { u64::element_type() }
//!     fn into_leaves(self) -> &'static u8 { self.0 }
//!     fn from_leaves(leaf: &'static u8) -> Self { Self(leaf) }
//! }
//! ```
//!
//! A dimension of the user's could give another length each time:
//!
//! ```compile_fail,E0277
//! #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
//! struct Random;
//! impl tensor::Dim for Random {
//!     fn size(self) -> usize { fastrand::usize(..99) }
//! }
//! ```
//!
//! A storage of the user's could be both `Copy` and writable:
//!
//! ```compile_fail,E0277
//! #[derive(Clone, Copy)]
//! struct Mine;
//! impl tensor::Storage for Mine {}
//! impl tensor::Writable for Mine {}
//! ```
//!
//! Only the crate can take an operand's memory, which drops its mark:
//!
//! ```compile_fail,E0061
//! use tensor::prelude::*;
//! let _ = Operand::__reuse(tensor![1.0]);
//! ```
