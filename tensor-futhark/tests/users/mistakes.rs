//! What rustc says to a wrong call.

use crate::user::{NEW, User};

#[test]
#[ignore = "needs Futhark"]
fn rustc_names_each_mistake() {
    let user = User::new("mistakes");
    user.script(&format!(
        r#"{NEW}.hold("state").rust_type("point", "crate::Point")"#
    ));
    let point = |field| {
        format!(
            "#[derive(Element, Clone, Copy)]\n#[tensor(crate = \"arrays\")]\npub struct Point {{ x: f32, {field}: f32 }}"
        )
    };
    let step = "let s = p.init(&tensor![1.0f32])?; p.step(s)?;";

    user.main(&point("y"), step).run().prints("");
    user.main(&point("y"), "p.scale(&tensor![1.0f32, 2.0])?;")
        .run()
        .fails_with(&["E0308", "expected `3`, found `2`"]);
    user.main(&point("y"), &format!("{step} p.step(s)?;"))
        .run()
        .fails_with(&["E0382", "moved value: `s`"]);
    user.main(&point("why"), step)
        .run()
        .fails_with(&["does not have a field named `y`", "why"]);
}
