//! `TENSOR_HUGE_PAGES`.

use crate::system::{assert_passes, is_child, this_test};
use std::path::Path;
use tensor::prelude::*;

const VARIABLE: &str = "TENSOR_HUGE_PAGES";

/// Whether the kernel lists the mapping around `address` as one that asked for huge pages.
fn is_advised(address: usize) -> bool {
    let maps = std::fs::read_to_string("/proc/self/smaps").unwrap();
    let holds = |line: &str| {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        let [start, end] = [start, end].map(|hex| usize::from_str_radix(hex, 16).ok());
        Some((start?..end?).contains(&address))
    };
    let mut lines = maps.lines().skip_while(|line| holds(line) != Some(true));
    let flags = lines.find(|line| line.starts_with("VmFlags:")).unwrap();
    flags.split(' ').any(|flag| flag == "hg")
}

#[test]
fn zero_turns_huge_pages_off_in_a_child() {
    if !is_child() {
        assert_passes(this_test().env_remove(VARIABLE));
        assert_passes(this_test().env(VARIABLE, "1"));
        return assert_passes(this_test().env(VARIABLE, "0"));
    }
    let supported = Path::new("/sys/kernel/mm/transparent_hugepage").exists();
    let wanted = std::env::var(VARIABLE).as_deref() != Ok("0");
    let large = Tensor::<u8, _>::zeros_shaped(shape![_ = 8 << 20]);
    assert_eq!(
        is_advised(large.as_slice().as_ptr().addr()),
        supported && wanted
    );
}
