//! The layers of networks beside plain loops. `tests/numpy` compares the rows of `docs/pytorch.md`.

mod attention;
mod convolution;
mod products;
mod rows;

/// The level is chosen once in a process, so the narrower ones need a child each.
#[test]
fn narrower_levels_pass_too() {
    use tensor::SimdLevel::{self, Avx2, Scalar};
    for level in [Scalar, Avx2]
        .into_iter()
        .filter(|&level| level < SimdLevel::current())
    {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        let output = child
            .args(["--skip", "narrower_levels"])
            .env("TENSOR_SIMD", level.to_string())
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stdout)
        );
    }
}
