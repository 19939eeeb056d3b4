//! A build from source.

use crate::user::{NEW, SCALED, User};

#[test]
#[ignore = "needs Futhark"]
fn only_an_edit_rebuilds() {
    let user = User::new("edits");
    user.run().prints(SCALED);
    let said = user.run().prints(SCALED).said;
    assert!(!said.contains("Compiling edits"), "{said}");
    user.write("my lib/numbers.fut", "def factor = 3f32\n");
    user.run().prints("[3.0, 6.0, 9.0]\n");
}

#[test]
#[ignore = "needs Futhark"]
fn a_program_that_the_script_writes_is_built_once() {
    let user = User::new("written");
    user.script(
        r#"let path = std::env::var("OUT_DIR").unwrap() + "/demo.fut";
        std::fs::write(&path, "entry scale (xs: [3]f32) = map (* 2) xs").unwrap();
        Build::new(path)"#,
    );
    user.run().prints(SCALED);
    let said = user.run().prints(SCALED).said;
    assert!(!said.contains("Compiling written"), "{said}");
}

#[test]
#[ignore = "needs Futhark"]
fn a_failure_shows_its_cause() {
    let mut user = User::new("causes");
    user.write("my lib/numbers.fut", "\ndef factor: f32 = misspelt\n");
    user.run().fails_with(&[
        "Futhark cannot compile demo.fut",
        "numbers.fut:2:",
        "misspelt",
    ]);
    user.compiler = Some("/nonexistent".into());
    user.run().fails_with(&[
        "cannot run the Futhark compiler \"/nonexistent\"",
        "No such file",
    ]);
}

#[test]
#[ignore = "needs Futhark"]
fn an_unknown_type_is_refused() {
    let user = User::new("unknown");
    user.script(&format!(r#"{NEW}.hold("stat")"#));
    user.run()
        .fails_with(&["`hold`", "\"state\"", "found \"stat\""]);
    let outcome = user.generate(&["--rust-type", "pint=crate::Point"]);
    outcome.fails_with(&["`rust_type`", "\"point\"", "found \"pint\""]);
}

#[test]
#[ignore = "needs Futhark"]
fn an_entry_without_a_method_has_a_reason() {
    let user = User::new("reason");
    user.write("demo.fut", "entry deep (x: [][][][][][][][][]u8) = x");
    user.generate(&[])
        .prints("")
        .says(&["entry `deep` has no method", "has 9 axes"]);
}
