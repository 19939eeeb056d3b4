//! What the integration tests share.

mod libraries;
mod panics;
mod peers;
#[cfg(doctest)]
mod refused;

pub use libraries::{build_library, run_in_child};
pub use panics::assert_panics;
pub use peers::run_python;

/// Makes the Rust samples in each Markdown page doctests.
macro_rules! pages {
    ($($(#[$only:meta])? $name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        $(#[$only])?
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    algebra: "docs/algebra.md",
    architecture: "docs/architecture.md",
    arithmetic: "docs/arithmetic.md",
    build_time: "docs/build-time.md",
    #[cfg(feature = "safetensors")]
    checkpoints: "docs/checkpoints.md",
    changing_a_type: "docs/changing-a-type.md",
    contributing: "docs/contributing.md",
    derives: "docs/derives.md",
    devices: "docs/devices.md",
    exchange: "docs/exchange.md",
    files: "docs/files.md",
    futhark_data: "docs/futhark-data.md",
    futhark_linking: "docs/futhark-linking.md",
    futhark_server: "docs/futhark-server.md",
    limits: "docs/limits.md",
    numpy: "docs/numpy.md",
    performance: "docs/performance.md",
    python: "docs/python.md",
    pytorch: "docs/pytorch.md",
    #[cfg(all(feature = "serde", feature = "ndarray"))]
    serde_ndarray: "docs/serde-ndarray.md",
    shapes: "docs/shapes.md",
    #[cfg(feature = "npy")]
    sharding: "docs/sharding.md",
    tables: "docs/tables.md",
    #[cfg(feature = "gradients")]
    training: "docs/training.md",
}
