//! The entry points that the build script makes from a seed, against a `Server` of the same program.

mod checks;

#[allow(missing_docs, unused_imports, clippy::all)]
mod seeded {
    use crate::checks::{Outcome, check_sizes, compare, parse};
    use tensor::futhark::Server;

    type Call = fn(&Program, &Server) -> Outcome;

    tensor::futhark::include_program!("seeded");
    include!(concat!(env!("OUT_DIR"), "/driver.rs"));
}

use checks::Verdict;
// Cargo links the C into the library alone.
use linked_tests as _;
use tensor::futhark::Server;

#[test]
fn only_the_entry_with_too_many_axes_is_refused() {
    assert_eq!(seeded::REFUSED, ["too_many_axes"]);
}

#[test]
fn each_binding_has_its_sizes_and_agrees_with_a_server() {
    let server = Server::source(concat!(env!("OUT_DIR"), "/seeded.fut"));
    let server = server.env("CFLAGS", "-O0 -std=c99 -w").start().unwrap();
    let program = seeded::Program::new().unwrap();
    let (mut agreed, mut failures) = (0, Vec::new());
    for (signature, call) in seeded::CALLS {
        match call(&program, &server) {
            Ok(Verdict::Agreed) => agreed += 1,
            Ok(Verdict::ServerLacksSizes) => println!("only linked: {signature}"),
            Err(error) => failures.push(format!("{signature}\n    {error}")),
        }
    }
    println!("{agreed} of {} agree", seeded::CALLS.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(agreed >= 200);
}
