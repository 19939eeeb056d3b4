//! Guards against accepting a second error for one misuse, along with a regenerated `.stderr`.

use ui_tests::files;

#[test]
fn each_misuse_of_a_derive_gives_one_error_on_the_users_line() {
    let errors = files(&["derives"], "stderr");
    assert!(errors.keys().eq(files(&["derives"], "rs").keys()));
    for (name, text) in errors {
        let count = text
            .lines()
            .filter(|line| line.starts_with("error"))
            .count();
        assert_eq!(count, 1, "{name}");
        let place = text.lines().nth(1).unwrap();
        assert!(place.contains(&format!("derives/{name}.rs:")), "{name}");
    }
}
