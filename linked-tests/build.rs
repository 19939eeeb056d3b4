//! Links each program of the tests. `demo.fut` is linked once for each back end.

use tensor_futhark::{Backend, Build, Error};

fn main() -> Result<(), Error> {
    let mut backends = vec![("c", Backend::C), ("multicore", Backend::Multicore)];
    backends.extend(cfg!(feature = "opencl").then_some(("opencl", Backend::OpenCl)));
    for (name, backend) in backends {
        let build = Build::new("programs/demo.fut").name(name).backend(backend);
        let build = build
            .hold("state")
            .hold("[][]i64")
            .rust_type("body", "crate::Body");
        build.require_sizes(true).compile()?;
    }
    Build::new("programs/names.fut")
        .require_sizes(true)
        .compile()?;
    Build::new("programs/misdescribed.fut")
        .rust_type("body", "crate::Body")
        .compile()
}
