//! With the feature `linked`, links a Futhark program through our bindings and through futhark-bindgen.

#[cfg(feature = "linked")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::{env, fs, path::Path};

    tensor_futhark::Build::new("programs/linked.fut")
        .require_sizes(true)
        .compile()?;

    let backend = futhark_bindgen::Backend::C;
    futhark_bindgen::build(backend, "programs/plain.fut", "bindgen.rs");
    // It writes for the 2021 edition.
    let path = Path::new(&env::var("OUT_DIR")?).join("bindgen.rs");
    let code = fs::read_to_string(&path)?.replace("extern \"C\"", "unsafe extern \"C\"");
    Ok(fs::write(path, code)?)
}

#[cfg(not(feature = "linked"))]
fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}
