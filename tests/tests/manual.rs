//! No page of the manual escapes the tests, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new("..").join(path)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let entries = fs::read_dir("../docs").unwrap();
    let pages = entries.map(|entry| Path::new("docs").join(entry.unwrap().file_name()));
    pages.collect()
}

/// Each piece of `text` that lies between `start` and the next `end`.
fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    let rests = text.split(start).skip(1);
    rests.map(move |rest| rest.split_once(end).unwrap().0)
}

#[test]
fn each_page_is_listed_and_is_a_doctest() {
    let (readme, doctests) = (read("README.md"), read("tests/src/lib.rs"));
    for page in pages() {
        let page = format!("docs/{}", page.file_name().unwrap().display());
        assert!(readme.contains(&format!("]({page})")), "{page}");
        assert!(doctests.contains(&format!("{page:?}")), "{page}");
    }
}

#[test]
fn a_sample_that_rustdoc_skips_is_run_elsewhere() {
    let unindented = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let files = [
        "python-example/src/lib.rs",
        "nbody/build.rs",
        "nbody/src/main.rs",
    ];
    let examples = unindented(&files.map(read).concat());
    for page in pages() {
        let text = read(&page);
        for sample in between(&text, "```rust,ignore", "```") {
            assert!(examples.contains(&unindented(sample)), "{page:?}: {sample}");
        }
        // `server/manual.rs` runs those of this page.
        assert_eq!(
            text.contains("no_run"),
            page.ends_with("futhark-server.md"),
            "{page:?}"
        );
    }
}

#[test]
fn the_linked_program_is_shown_as_it_is() {
    let (page, program) = (read("docs/futhark-linking.md"), read("nbody/nbody.fut"));
    for line in between(&page, "```futhark", "```").next().unwrap().lines() {
        assert!(program.contains(line), "{line}");
    }
}

#[test]
fn the_readme_shows_a_real_error() {
    let (readme, real) = (
        read("README.md"),
        read("ui-tests/shapes/check/matmul_inner_lengths.stderr"),
    );
    let shown = between(&readme, "```text", "```").next().unwrap();
    for line in shown.lines() {
        assert!(real.contains(line), "{line}");
    }
}

#[test]
fn links_lead_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase();
        let kept = |c: char| c.is_alphanumeric() || " -_".contains(c);
        words.replace(|c| !kept(c), "").replace(' ', "-")
    };
    for page in pages().into_iter().chain(["README.md".into()]) {
        // Code and prose alternate between backticks.
        let prose: String = read(&page).split('`').step_by(2).collect();
        for link in between(&prose, "](", ")").filter(|link| !link.starts_with("https:")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                _ => page.with_file_name(file),
            };
            assert!(Path::new("..").join(&target).exists(), "{page:?}: {link}");
            if !section.is_empty() {
                let text = read(target);
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                let found = headings.any(|heading| anchor(heading) == section);
                assert!(found, "{page:?}: {link}");
            }
        }
    }
}
