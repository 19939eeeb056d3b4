//! Guards against accepting a worse message, or stale docs, along with a regenerated `.stderr`.

use ui_tests::{SHAPE_MISTAKES, files};

#[test]
fn each_mistake_gives_one_short_error_on_the_users_line() {
    let folders = [SHAPE_MISTAKES, &["shapes/algebra"]].concat();
    let errors = files(&folders, "stderr");
    assert!(errors.keys().eq(files(&folders, "rs").keys()));
    for (name, text) in errors {
        assert_eq!(
            text.lines()
                .filter(|line| line.starts_with("error"))
                .count(),
            1,
            "{name}"
        );
        assert!(text.contains(&format!("/{name}.rs:")), "{name}");
        assert!(!text.contains("UInt") && !text.contains("UTerm"), "{name}");
        assert!(text.lines().count() <= 21, "{name}");
    }
}

#[test]
fn the_errors_in_the_docs_are_real() {
    let real: String = files(SHAPE_MISTAKES, "stderr").into_values().collect();
    let pages = files(&["..", "../docs"], "md");
    let quoted = ["README", "shapes"].map(|page| pages[page].lines());
    let quoted: Vec<_> = quoted
        .into_iter()
        .flatten()
        .filter(|line| line.starts_with("error"))
        .collect();
    assert!(quoted.len() > 5);
    for line in quoted {
        assert!(real.contains(line), "no ui test gives: {line}");
    }
}
