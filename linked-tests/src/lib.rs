//! The programs that `build.rs` links, each in a module.

use tensor::{Data, Dim, Element, Tensor};

/// A user's own type for `body`. Its fields are not in Futhark's order.
#[derive(Element, Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Body {
    pub pos: [f32; 3],
    pub figure: Figure,
}

/// The user's own type inside [`Body`].
#[derive(Element, Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Figure {
    Rect(f32, u32),
    Circle(f32),
}

/// A user's own sum. Its variants are not in Futhark's order.
#[derive(Element, Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Mood {
    VeryCross(u8),
    Calm,
}

/// A user's own type for a tuple that has a name.
#[derive(Element, Clone, Copy, Debug, PartialEq)]
pub struct Span(pub i32, pub f32);

/// A user's own record with a size.
#[derive(Data, Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Series<N: Dim> {
    pub points: Tensor<f32, (N,)>,
    pub name: u8,
}

/// `demo.fut` on one thread.
pub mod c {
    tensor::futhark::include_program!("c");
}

/// `demo.fut` on every core.
pub mod multicore {
    tensor::futhark::include_program!("multicore");
}

/// `demo.fut` on an OpenCL device.
#[cfg(feature = "opencl")]
pub mod opencl {
    tensor::futhark::include_program!("opencl");
}

/// `names.fut`.
pub mod names {
    tensor::futhark::include_program!("names");
}

/// `misdescribed.fut`.
pub mod misdescribed {
    tensor::futhark::include_program!("misdescribed");
}

/// `awkward.fut`.
pub mod awkward {
    tensor::futhark::include_program!("awkward");
}

/// `empty.fut`.
pub mod empty {
    tensor::futhark::include_program!("empty");
}
