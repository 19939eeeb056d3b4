//! Calls a Futhark program in a process of its own, which keeps a result between calls.
//!
//! Run it with `cargo run --example server`. It needs `futhark` and a C compiler on the `PATH`.

use tensor::futhark::{Remote, Server, ServerError};
use tensor::prelude::*;

const PROGRAM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/server.fut");

#[derive(Element, Clone, Copy)]
enum Figure {
    Rect(f32, f32),
    Square(f32),
}

fn main() -> Result<(), ServerError> {
    let server = Server::source(PROGRAM).start()?;
    let figures = tensor![Figure::Rect(2.0, 3.0), Figure::Square(4.0)];
    let areas: Remote<Tensor<f32, Shape![2]>> = server.call("areas", (&figures,))?;

    // A failure is an error, and the server goes on.
    let error = server.call::<f32>("pick", (&areas, 2i64)).unwrap_err();
    println!("{error}");

    let areas = areas.get()?;
    assert_eq!(areas, tensor![6.0, 16.0]);
    println!("areas: {areas}");
    Ok(())
}
