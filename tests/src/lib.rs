//! What the integration tests share.

mod panics;
#[cfg(doctest)]
mod refused;

pub use panics::assert_panics;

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
    derives: "docs/derives.md",
    devices: "docs/devices.md",
    arithmetic: "docs/arithmetic.md",
    exchange: "docs/exchange.md",
    files: "docs/files.md",
    futhark_data: "docs/futhark-data.md",
    futhark_server: "docs/futhark-server.md",
    python: "docs/python.md",
    #[cfg(all(feature = "serde", feature = "ndarray"))]
    serde_ndarray: "docs/serde-ndarray.md",
    shapes: "docs/shapes.md",
}
