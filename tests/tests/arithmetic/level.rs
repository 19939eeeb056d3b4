use std::{env, process::Command};
use tensor::SimdLevel;

/// The level is chosen once in a process, so the test below runs this one in a child.
#[test]
fn the_level_has_a_known_name() {
    let name = SimdLevel::current().to_string();
    println!("level=<{name}>");
    assert!(["scalar", "neon", "avx2", "avx512"].contains(&name.as_str()));
}

/// The level under a setting, and what went to standard error.
fn under(setting: &str) -> (String, String) {
    let output = Command::new(env::current_exe().unwrap())
        .args(["the_level_has_a_known_name", "--nocapture"])
        .env("TENSOR_SIMD", setting)
        .output()
        .unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let level = stdout.split(['<', '>']).nth(1).unwrap();
    (level.into(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn the_environment_caps_the_level() {
    let widest = under("");
    assert_eq!(under(" Scalar"), ("scalar".into(), String::new()));
    assert_eq!(under("avx512"), widest);
    let (level, warning) = under("sse9");
    assert_eq!(level, widest.0);
    assert!(warning.contains(r#"expected scalar, neon, avx2 or avx512, found "sse9""#));
}
