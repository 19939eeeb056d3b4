//! Each public operation has a rule, refuses, or has no gradient, and a test of that.

use crate::refusals::{CONSTANT, REFUSED};
use crate::rules::ROWS;
use std::collections::BTreeSet;

/// These take no tensor of floats.
const UNCONCERNED: &str = "
    arange arange_shaped eye eye_shaped from_fn from_fn_shaped from_mut_slice from_mut_slice_shaped from_slice
    from_slice_shaped from_vec from_vec_shaped full full_shaped linspace linspace_shaped ones ones_shaped zeros zeros_shaped
    all all_axis all_keep any any_axis any_keep count_true bincount
    argsort_by_key sort_by_key fields fields_mut into_fields unnest is variants count_variants
    is_none is_some drop_none unwrap_or mean_some mean_some_axis sum_some
    arg conj imag real hfft hfft_to irfft irfft_to irfftn irfftn_to";

/// These are tested in `cases.rs`, since differences in `f64` cannot check them.
const ELSEWHERE: &str = "matmul_wide";

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// The name of a line of `api/items.txt` that is an operation on tensors.
fn operation(line: &str) -> Option<&str> {
    const OWNERS: [&str; 11] = [
        "Tensor<",
        "View<",
        "ViewMut<",
        "Zip<",
        "Concat::",
        "Narrow::",
        "Scatter::",
        "Stack::",
        "Take::",
        "nn::Convolve::",
        "linalg::",
    ];
    let path = line
        .strip_prefix("pub fn ")
        .filter(|path| OWNERS.iter().any(|owner| path.starts_with(owner)))?;
    let mut depth = 0;
    let last = path.char_indices().filter(|&(at, c)| {
        depth += i32::from(c == '<') - i32::from(c == '>' && !path[..at].ends_with('-'));
        depth == 0
    });
    let start = last
        .take_while(|&(_, c)| c != '(')
        .filter(|&(_, c)| c == ':')
        .last()?
        .0
        + 1;
    words(&path[start..])
        .next()
        .filter(|_| !path.starts_with("linalg::Error"))
}

#[test]
fn no_operation_is_forgotten() {
    let items = std::fs::read_to_string("../api/items.txt").unwrap();
    let operations = BTreeSet::from_iter(items.lines().filter_map(operation));
    assert!(
        operations.len() > 250
            && ["matmul", "conv2d", "solve"]
                .iter()
                .all(|name| operations.contains(name))
    );

    let others = REFUSED.iter().chain(CONSTANT).map(|row| row.0);
    let tested = BTreeSet::from_iter(
        ROWS.iter()
            .map(|row| row.rust)
            .chain(others)
            .chain([UNCONCERNED, ELSEWHERE])
            .flat_map(words),
    );
    let forgotten = Vec::from_iter(operations.difference(&tested));
    assert!(
        forgotten.is_empty(),
        "give these a row in `rules.rs` or `refusals.rs`: {forgotten:?}"
    );
}
