//! Mistakes that `cargo check` catches. With no passing case, trybuild only type-checks.

#[test]
#[rustversion::attr(
    not(stable(1.95)),
    ignore = "the expected errors are worded by Rust 1.95"
)]
fn mistakes_fail_cargo_check() {
    let suite = trybuild::TestCases::new();
    suite.compile_fail("shapes/check/*.rs");
    suite.compile_fail("derives/*.rs");
}
