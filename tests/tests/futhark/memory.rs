//! How much reading and writing allocate.
#![allow(unsafe_code)]

use crate::values::{Row, row};
use crate::{header, leaf};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{Read, repeat};
use tensor::{Value, futhark};

struct Counting;

thread_local!(static REQUESTED: Cell<usize> = const { Cell::new(0) });

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        REQUESTED.set(REQUESTED.get().saturating_add(layout.size()));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Room for buffers and descriptions.
const SLACK: usize = 100_000;
const LARGE: usize = 4_000_000;

/// The bytes of all the allocations that `f` makes.
fn requested<T>(f: impl FnOnce() -> T) -> usize {
    REQUESTED.set(0);
    f();
    REQUESTED.get()
}

#[test]
fn a_lying_header_reserves_nothing() {
    let bytes = leaf("u8", &[1 << 40], &[1, 2, 3]);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &bytes).unwrap();
    let total = requested(|| {
        let results: [Result<Row, _>; 3] = [
            futhark::from_slice(&bytes),
            futhark::from_reader(&bytes[..]),
            futhark::load(&file),
        ];
        for result in results {
            assert_eq!(result.unwrap_err().found(), Some("only 3"));
        }
    });
    assert!(total < 2 * SLACK, "{total}");
}

#[test]
fn a_tensor_adopts_what_was_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, leaf("u8", &[LARGE as u64], &vec![1; LARGE])).unwrap();
    let total = requested(|| futhark::load::<Row>(&file).unwrap());
    assert!((LARGE..LARGE + SLACK).contains(&total), "{total}");
}

#[test]
fn dense_tensors_are_written_without_a_copy() {
    let large = row(&vec![1; LARGE]);
    let value = (
        &large,
        [large.view(), large.view()],
        Some(&large),
        None::<Row>,
    );
    let total = requested(|| futhark::write_binary(std::io::sink(), &value).unwrap());
    assert!(total < SLACK, "{total}");
}

#[test]
fn input_past_a_limit_takes_little() {
    fn refused<T: tensor::FromData>(input: impl Read, limit: &str) {
        let total = requested(|| {
            let error = futhark::from_reader::<T>(input).err().unwrap();
            assert!(error.to_string().contains(limit), "{error}");
        });
        assert!(total < 2 * SLACK, "{limit}: {total}");
    }
    refused::<Value>(repeat(b'['), "127 axes");
    refused::<Value>(repeat(b'1'), "4096 characters");
    refused::<Value>(b"b\x02\xff  u8".chain(repeat(0)), "127 axes");
    let axes = format!("empty({}", "[0]".repeat(LARGE));
    refused::<Value>(axes.as_bytes(), "127 axes");
    refused::<Vec<Row>>(&header("u8", &[1 << 40, 0])[..], "65536 items");
}
