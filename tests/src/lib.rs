//! What the integration tests share.

mod panics;
#[cfg(doctest)]
mod refused;

pub use panics::assert_panics;

/// Makes the Rust samples in each Markdown page doctests.
macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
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
    shapes: "docs/shapes.md",
}
