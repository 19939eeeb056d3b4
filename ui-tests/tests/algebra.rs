//! Mistakes in linear algebra, Fourier transforms and gradients, which `cargo check` catches.
#![cfg(feature = "algebra")]

#[test]
#[rustversion::attr(
    not(stable(1.95)),
    ignore = "the expected errors are worded by Rust 1.95"
)]
fn mistakes_fail_cargo_check() {
    trybuild::TestCases::new().compile_fail("shapes/algebra/*.rs");
}
