//! `Reader`, and input that comes in pieces.

use crate::leaf;
use crate::random::{TYPES, array, assert_same, bits, read_all};
use std::io::{self, Read};
use tensor::futhark::{self, Reader};

/// Gives so many bytes at a time.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

/// A stream of every type, text and binary by turns, and the same arrays all in binary.
fn mixed(rng: &mut fastrand::Rng) -> (Vec<u8>, Vec<u8>) {
    let (mut mixed, mut binary) = (Vec::new(), Vec::new());
    for scalar in TYPES {
        let bytes = array(scalar, rng);
        match rng.u8(0..3) {
            0 => mixed.extend([b"-- note\n", &bytes[..]].concat()),
            _ => futhark::write_text(&mut mixed, &read_all(&bytes)[0]).unwrap(),
        }
        binary.extend(bytes);
    }
    (mixed, binary)
}

#[test]
fn text_and_binary_mix_in_pieces_of_any_size() {
    for seed in 0..20 {
        let (mixed, binary) = mixed(&mut fastrand::Rng::with_seed(seed));
        let arrays: Result<Vec<_>, _> = Reader::new(Trickle(&mixed, 1 + seed as usize)).collect();
        assert_same(
            &arrays.unwrap(),
            &read_all(&binary),
            true,
            &format!("seed {seed}"),
        );
    }
}

/// A byte at a time, every number goes through the lexer. All at once, few do.
#[test]
fn damaged_input_reads_the_same_however_it_arrives() {
    let outcome = |bytes: &[u8], size| -> Vec<_> {
        let arrays = Reader::new(Trickle(bytes, size));
        arrays
            .map(|array| {
                array
                    .map(|array| bits(&array, true))
                    .map_err(|error| error.to_string())
            })
            .collect()
    };
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let bytes = array(rng.choice(TYPES).unwrap(), &mut rng);
        let mut text = futhark::to_text(&read_all(&bytes)[0]).unwrap().into_bytes();
        let at = rng.usize(0..text.len());
        text[at] = *rng.choice(b"[], -+._e0159fiux\"\n\xff").unwrap();
        let whole = outcome(&text, usize::MAX);
        assert_eq!(whole, outcome(&text, 1), "{}", text.escape_ascii());
        refused += usize::from(whole.last().is_some_and(Result::is_err));
    }
    assert!((500..1900).contains(&refused), "{refused}");
}

#[test]
fn an_array_is_given_without_waiting_for_more() {
    /// A pipe on which one more read would block.
    struct Open;
    impl Read for Open {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("the reader waited")
        }
    }
    for bytes in [
        &b"[1, 2]"[..],
        b"1\n",
        b"\"a\"",
        b"empty([0]u8)",
        &leaf("u8", &[2], &[1, 2]),
    ] {
        assert!(Reader::new(bytes.chain(Open)).next().unwrap().is_ok());
    }
}

#[test]
fn nothing_follows_an_error_or_an_empty_stream() {
    let results: Vec<_> = Reader::new(&b"1 ? 2"[..])
        .map(|array| array.is_ok())
        .collect();
    assert_eq!(results, [true, false]);
    assert_eq!(Reader::new(&b" -- nothing"[..]).count(), 0);
}
