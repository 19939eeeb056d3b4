//! Links `nbody.fut` once for each back end, under that back end's name.

use tensor_futhark::{Build, Error};

fn main() -> Result<(), Error> {
    let mut names = vec!["c", "multicore"];
    names.extend(cfg!(feature = "opencl").then_some("opencl"));
    names.extend(cfg!(feature = "cuda").then_some("cuda"));
    for name in names {
        Build::new("nbody.fut")
            .name(name)
            .backend(name.parse()?)
            .hold("[]body")
            .rust_type("body", "crate::Body")
            .require_sizes(true)
            .compile()?;
    }
    Ok(())
}
