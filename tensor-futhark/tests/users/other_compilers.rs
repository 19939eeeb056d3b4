//! Versions of Futhark that differ from the tested one, played by a script around it.

use crate::user::{NEW, SCALED, User};

#[test]
#[ignore = "needs Futhark"]
fn unreadable_sizes_are_checked_at_run_time() {
    let mut user = User::new("unreadable");
    user.wrap_compiler(r#"[ "$1" = dev ] || exec futhark "$@""#);
    let body = r#"
        let ones = |len: usize| Tensor::<f32, (arrays::Dyn,)>::ones_shaped(shape![_ = len]);
        let scaled: Tensor<f32, (arrays::Dyn,)> = p.scale(&ones(3))?;
        println!("{:?} {}", scaled.to_vec(), p.scale(&ones(2)).is_err());
        println!("{:?}", p.step(p.init(&ones(2))?)?.xs.to_vec());"#;
    let outcome = user
        .main("", body)
        .run()
        .prints("[2.0, 2.0, 2.0] true\n[0.0, 1.0]\n");
    outcome.says(&["warning", "the sizes of entry `scale` cannot be read"]);
    user.script(&format!("{NEW}.require_sizes(true)"));
    user.run()
        .fails_with(&["the sizes of entry `flip` cannot be read"]);
}

#[test]
#[ignore = "needs Futhark"]
fn an_untested_version_copies() {
    let mut user = User::new("untested");
    user.wrap_compiler(
        r#"futhark "$@"
[ "$1" != c ] || sed -i.old -E 's/"version": *"[0-9.]+/"version":"0.25.26/' "$5.json""#,
    );
    user.run()
        .prints(SCALED)
        .says(&["untested, so arrays are always copied"]);
    user.generate(&[]).prints("");
    assert!(
        user.read("generated/demo.rs")
            .contains("shares_memory: false")
    );
}
