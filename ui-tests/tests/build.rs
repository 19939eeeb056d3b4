//! Mistakes that `cargo build` catches. The passing case is what makes trybuild build.

#[test]
#[rustversion::attr(
    not(stable(1.95)),
    ignore = "the expected errors are worded by Rust 1.95"
)]
fn mistakes_fail_cargo_build() {
    let suite = trybuild::TestCases::new();
    suite.compile_fail("shapes/build/*.rs");
    suite.pass("shapes/corrected/reshape_method_count.rs");
}
