//! The text in which a file records the names of its enums' variants.
//!
//! It is one line of ASCII, in which each name is percent-encoded:
//!
//! ```text
//! tensor-variants-1 state=idle,moving,lost;seed,layers.*.bias=none,some end-of-variants-0d1f2e3c
//! ```
//!
//! Each group has the names of some arrays of tags, then their variants in the order of the tags.
//! A `*` stands for any number. The last word has the CRC-32 of all before the digits. Text that
//! has either end is ours, so no damage in one place passes it off as someone else's comment.

use super::Leaf;
use super::naming::is_number;
use crate::data::{DataError, Entry, VariantNames};
use crate::scalar::ScalarType;
use crate::storage::memory;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

const START: &str = "tensor-variants-";
const VERSION: &str = "1 ";
const END: &str = " end-of-variants-";
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-');
/// A tag is one byte.
const MAX_VARIANTS: usize = 256;

/// The text for `leaves`, unless they have no enum.
pub(crate) fn write(leaves: &[Leaf]) -> Option<String> {
    fn names<'l>(leaf: &'l Leaf) -> Option<&'l [String]> {
        Some(&leaf.cells.variants()?[..]).filter(|names| !names.is_empty())
    }
    leaves.iter().find_map(names)?;
    let mut patterns = BTreeMap::<_, Vec<_>>::new();
    for leaf in (leaves.iter()).filter(|leaf| leaf.cells.scalar() == ScalarType::U8) {
        patterns.entry(pattern(&leaf.name)).or_default().push(leaf);
    }
    let mut groups = BTreeMap::<_, BTreeSet<_>>::new();
    for (pattern, leaves) in patterns {
        let agree = leaves.len() > 1 && leaves.iter().all(|leaf| names(leaf) == names(leaves[0]));
        for leaf in leaves {
            if let Some(names) = names(leaf) {
                let key = if agree {
                    pattern.clone()
                } else {
                    encode(&leaf.name)
                };
                groups.entry(names).or_default().insert(key);
            }
        }
    }
    let groups = groups.into_iter().map(|(names, keys)| {
        let names = Vec::from_iter(names.iter().map(|name| encode(name)));
        format!("{}={}", Vec::from_iter(keys).join(","), names.join(","))
    });
    let text = format!("{START}{VERSION}{}{END}", Vec::from_iter(groups).join(";"));
    Some(format!("{text}{:08x}", crc32fast::hash(text.as_bytes())))
}

/// Whether `text` is what [`write`] gives, or a damaged or cut form of it.
#[cfg(feature = "npy")]
pub(crate) fn is_ours(text: &str) -> bool {
    text.contains(START) || text.contains(END)
}

/// Whether `text` is what [`write`] gives.
#[cfg(feature = "safetensors")]
pub(crate) fn is_whole(text: &str) -> bool {
    text.starts_with(START) && parse(text).is_ok()
}

/// Gives each array of tags in `entries` the names that `text` records for it.
///
/// If names are recorded for an array that is not there, it may have been renamed. Each array of
/// `u8` without names then gets an empty list of them, so that it is not read by position.
pub(crate) fn attach(text: &str, entries: &mut [Entry]) -> Result<(), DataError> {
    let table = parse(text)?;
    let (mut matched, mut unnamed) = (HashSet::new(), Vec::new());
    for entry in entries {
        if entry.scalar_type() != Some(ScalarType::U8) || entry.variants.is_some() {
            continue;
        }
        let exact = table.get_key_value(&*encode(entry.name()));
        match exact.or_else(|| table.get_key_value(&*pattern(entry.name()))) {
            Some((key, names)) => {
                matched.insert(key);
                entry.variants = Some(names.clone());
            }
            None => unnamed.push(entry),
        }
    }
    if matched.len() < table.len() {
        (unnamed.into_iter()).for_each(|entry| entry.variants = Some(VariantNames::default()));
    }
    Ok(())
}

fn parse(text: &str) -> Result<HashMap<&str, VariantNames>, DataError> {
    let (checked, sum) = (text.split_at_checked(text.len().saturating_sub(8)))
        .ok_or_else(|| damaged("their checksum is missing"))?;
    if sum != format!("{:08x}", crc32fast::hash(checked.as_bytes())) {
        return Err(damaged("their checksum is wrong"));
    }
    let body = (checked
        .strip_prefix(START)
        .and_then(|rest| rest.strip_suffix(END)))
    .ok_or_else(|| damaged("they lack their start or their end"))?;
    let Some(body) = body.strip_prefix(VERSION) else {
        let expected = "version 1 of the variants' names";
        return Err(DataError::unsupported(expected, "another").note("a later release wrote them"));
    };
    let mut table = HashMap::new();
    for group in body.split(';') {
        let (keys, names) = (group.split_once('=')).ok_or_else(|| damaged("a group has no `=`"))?;
        let decode = |name| percent_decode_str(name).decode_utf8().map(String::from);
        let names = names.split(',').take(MAX_VARIANTS + 1).map(decode);
        let names: VariantNames =
            (names.collect::<Result<_, _>>()).map_err(|_| damaged("a name is not UTF-8"))?;
        if names.len() > MAX_VARIANTS {
            return Err(damaged("an enum has more than 256 variants"));
        }
        if HashSet::<_>::from_iter(names.iter()).len() < names.len() {
            return Err(damaged("an enum has two variants of one name"));
        }
        memory::keep_headroom(keys.len())?;
        if keys
            .split(',')
            .any(|key| table.insert(key, names.clone()).is_some())
        {
            return Err(damaged("an array has two lists of them"));
        }
    }
    Ok(table)
}

/// The error for names that cannot be trusted.
pub(crate) fn damaged(why: &str) -> DataError {
    DataError::invalid("the names of the variants", "damaged ones").note(why)
}

fn encode(name: &str) -> String {
    utf8_percent_encode(name, ENCODED).to_string()
}

/// The key that `name` shares with its like in the other items of a list.
fn pattern(name: &str) -> String {
    let part = |part| {
        if is_number(part) {
            "*".into()
        } else {
            encode(part)
        }
    };
    Vec::from_iter(name.split('.').map(part)).join(".")
}
