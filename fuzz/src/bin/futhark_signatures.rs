//! The signatures of entry points, as the Futhark compiler prints them.
#![no_main]

#[path = "../../../tensor-futhark/src/signatures.rs"]
mod signatures;

use signatures::{Size, extract, find};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let all = extract(&format!("\nentry(\"f\")\n  entry_f ({text} = {{\n"));
    assert!(all.iter().all(|line| !line.contains('\n')));
    if let Some(signature) = find(&all, "f") {
        // Each name is a piece of the text.
        for leaf in signature.parameters.iter().chain(&signature.results) {
            let variables = leaf.axes.iter().filter_map(|size| match size {
                Size::Variable(name) => Some(name),
                _ => None,
            });
            assert!(
                variables
                    .chain([&leaf.name, &leaf.scalar])
                    .all(|name| all.iter().any(|line| line.contains(name)))
            );
        }
    }
});
