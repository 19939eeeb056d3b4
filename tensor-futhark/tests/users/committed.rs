//! A build from the output of `tensor-futhark generate`.

use crate::user::{SCALED, User};
use std::fs;

const GENERATED: &str = r#"Build::generated("generated")"#;

#[test]
#[ignore = "needs Futhark"]
fn generated_output_needs_no_futhark_until_it_is_stale() {
    let mut user = User::new("committed");
    user.generate(&[]).prints("");
    user.compiler = Some("/nonexistent".into());
    user.script(GENERATED).run().prints(SCALED);

    for file in ["my lib/numbers.fut", "generated/demo.c"] {
        let text = user.read(file);
        user.write(file, &format!("{text}\n"));
        user.run()
            .fails_with(&["stale", file, "tensor-futhark generate"]);
        user.write(file, &text);
    }
    for file in [
        "demo.fut",
        "my lib/numbers.fut",
        "generated/demo.c",
        "generated/demo.json",
    ] {
        user.write(file, &user.read(file).replace('\n', "\r\n"));
    }
    user.run().prints(SCALED);

    fs::remove_file(user.folder.join("my lib/numbers.fut")).unwrap();
    user.run().fails_with(&["stale", "numbers.fut"]);
    fs::remove_file(user.folder.join("demo.fut")).unwrap();
    user.run().prints(SCALED);
}

/// The files in `stored` are never edited. A new format gets a new folder.
#[test]
#[ignore = "builds a crate, with a C compiler"]
fn stored_output_still_builds() {
    let mut user = User::new("stored");
    user.compiler = Some("/nonexistent".into());
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/v1");
    let point = "#[derive(Element, Clone, Copy)]\n#[tensor(crate = \"arrays\")]\npub struct Point { x: f32, y: f32 }";
    let body = r#"
        let scaled: Tensor<f32, Shape![3]> = p.scale(&tensor![1.0f32, 2.0, 3.0])?;
        let state = p.step(p.init(&scaled)?)?.get()?;
        println!("{:?} {}", state.xs.to_vec(), p.flip(&Point { x: 1.0, y: 2.0 })?.x);"#;
    user.script(&format!("Build::generated({folder:?})"));
    user.main(point, body).run().prints("[0.0, 4.0, 6.0] 2\n");
}
