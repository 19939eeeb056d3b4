//! Links each program of the tests. `demo.fut` is linked once for each back end.

mod seeded;

use tensor_futhark::{Backend, Build, Error};

fn main() -> Result<(), Error> {
    if cfg!(feature = "seeded") {
        seeded::build()?;
    }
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
        .compile()?;
    let awkward = Build::new("programs/awkward.fut").require_sizes(true);
    awkward
        .rust_type("mood", "crate::Mood")
        .rust_type("span", "crate::Span")
        .rust_type("series", "crate::Series")
        .compile()?;
    Build::new("programs/empty.fut").compile()
}
