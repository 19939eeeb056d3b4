//! The most memory that reading and writing hold at once.
#![allow(unsafe_code)]

use crate::file;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use tensor::safetensors::{self, Options};
use tensor::{Value, bf16, prelude::*};

struct Counting;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size() as isize);
        PEAK.set(PEAK.get().max(HELD.get()));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const LEN: usize = 500_001;
/// Room for buffers and descriptions.
const SLACK: usize = 50_000;

type Row<T> = Tensor<T, Shape![LEN]>;

#[track_caller]
fn assert_peak<T>(data: usize, f: impl FnOnce() -> T) -> T {
    HELD.set(0);
    PEAK.set(0);
    let (result, peak) = (f(), PEAK.get() as usize);
    // It may be less than the data, in blocks that were kept from an earlier call.
    assert!(peak < data + SLACK, "{peak} for {data}");
    result
}

#[test]
fn only_the_result_takes_memory() {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let halves = Row::from_fn(|[i]| bf16::from_f32((i % 251) as f32));
    let value = (halves, Row::full(1f32));
    assert_peak(0, || safetensors::save(&path, &value)).unwrap();
    assert_peak(6 * LEN, || safetensors::to_vec(&value)).unwrap();

    assert_peak(6 * LEN, || {
        safetensors::load::<(Row<bf16>, Row<f32>)>(&path)
    })
    .unwrap();
    assert_peak(6 * LEN, || safetensors::load::<Value>(&path)).unwrap();
    assert_peak(2 * LEN, || safetensors::load::<(Row<bf16>,)>(&path)).unwrap();
    assert_peak(0, || safetensors::list(&path)).unwrap();
    // The fault in the second tensor is found before the first is read.
    assert_peak(0, || safetensors::load::<(Row<bf16>, u8)>(&path)).unwrap_err();

    let options = Options::new().convert_floats(true);
    let (wide,): (Row<f32>,) = assert_peak(4 * LEN, || options.load(&path)).unwrap();
    assert!((wide.iter().enumerate()).all(|(i, x)| x == (i % 251) as f32));
}

#[test]
fn a_lying_header_reserves_nothing() {
    let header = r#"{"a":{"dtype":"U8","shape":[1000000000],"data_offsets":[0,1000000000]}}"#;
    for bytes in [file(header, &[1]), 99_000_000u64.to_le_bytes().into()] {
        assert_peak(0, || safetensors::from_slice::<Value>(&bytes)).unwrap_err();
    }
}

#[test]
fn axes_past_the_limit_are_not_kept() {
    let shape = "1,".repeat(LEN);
    let header = format!(r#"{{"a":{{"dtype":"U8","shape":[{shape}1],"data_offsets":[0,1]}}}}"#);
    let bytes = file(&header, &[1]);
    let error = assert_peak(header.len(), || safetensors::from_slice::<Value>(&bytes));
    assert_eq!(error.unwrap_err().expected(), Some("at most 127 axes"));
}
