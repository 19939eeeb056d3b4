//! The names of variants, as the comment of an npy file.
#![no_main]

use tensor::{Value, npy, prelude::*};

#[derive(Element, Clone, Copy, Debug, PartialEq)]
enum Side {
    Left,
    Right,
}

const START: &str = "tensor-variants-";
const END: &str = " end-of-variants-";

fn file(comment: &[u8]) -> Vec<u8> {
    let dictionary = b"{'descr': '|u1', 'fortran_order': False, 'shape': (2,)} # ";
    let len = (dictionary.len() + comment.len() + 1) as u32;
    [
        b"\x93NUMPY\x02\0",
        &len.to_le_bytes()[..],
        dictionary,
        comment,
        b"\n\0\x01",
    ]
    .concat()
}

libfuzzer_sys::fuzz_target!(|groups: &[u8]| {
    let mut text = [START.as_bytes(), b"1 ", groups, END.as_bytes()].concat();
    let sum = crc32fast::hash(&text);
    text.extend(format!("{sum:08x}").bytes());
    let bytes = file(&text);
    fuzz::check(&bytes, npy::from_slice::<Value>, npy::to_vec);

    // Tags are read only under names that say what they are, and never by position.
    if let Some(sides) = fuzz::check(&bytes, npy::from_slice::<Vec<Side>>, npy::to_vec) {
        let groups = String::from_utf8_lossy(groups);
        let own = groups.split(';').filter_map(|group| group.split_once('='));
        let mut own = own.filter(|(keys, _)| keys.split(',').any(str::is_empty));
        let names = own.next().expect("the array has names").1.split(',');
        for (side, name) in sides
            .iter()
            .zip(names)
            .filter(|(_, name)| !name.contains('%'))
        {
            assert_eq!(format!("{side:?}").to_lowercase(), name);
        }
    }
    let at = sum as usize % text.len();
    text[at] ^= 1 << (sum >> 29);
    assert!(npy::from_slice::<Vec<Side>>(&file(&text)).is_err());
});
