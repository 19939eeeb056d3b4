//! Calls on each back end.

mod awkward;
mod names;

macro_rules! backends {
    ($($(#[$attribute:meta])* $name:ident: $is_gpu:literal;)*) => {$(
        $(#[$attribute])*
        mod $name {
            use linked_tests::{$name::*, Body, Figure};
            use tensor::futhark::linked::{Config, ErrorKind, Held};
            use tensor::{Dyn, prelude::*};

            const IS_GPU: bool = $is_gpu;

            include!("values.rs");
            include!("failures.rs");
            include!("memory.rs");
        }
    )*};
}

backends! {
    c: false;
    multicore: false;
    #[cfg(feature = "opencl")]
    opencl: true;
}
