//! trybuild builds the library anew in the workspace's `dev` profile, which is optimised. The
//! errors are the same without that, and come far sooner.

fn main() {
    // Cargo passes this on to the tests, and they to the cargo that trybuild starts.
    println!("cargo::rustc-env=CARGO_PROFILE_DEV_OPT_LEVEL=0");
    println!("cargo::rerun-if-changed=build.rs");
}
