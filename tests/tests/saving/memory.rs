//! Running out of memory is an error, wherever in a load or a save it happens.
#![allow(unsafe_code)]

use crate::system::{Limit, in_a_child, with_limit};
use crate::{assert_old_and_alone, formats, io_kind, load, old_file};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fs;
use std::io::ErrorKind::OutOfMemory;
use tensor::{AnyTensor, DataError, FromData, Value, dlpack, futhark, prelude::*};

struct Budgeted;

thread_local!(static LEFT: Cell<usize> = const { Cell::new(usize::MAX) });

// SAFETY: each request is refused, or goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Budgeted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(left) = LEFT.get().checked_sub(layout.size()) else {
            return std::ptr::null_mut();
        };
        LEFT.set(left);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LEFT.set(LEFT.get().saturating_add(layout.size()));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Budgeted = Budgeted;

/// The cells of each value below take more than this.
const LEAST: usize = 600_000;
const LEN: usize = 100_000;

/// Gives `f` more and more memory until it succeeds. Each failure is shown to `check`.
fn sweep_with<T, E>(f: impl Fn() -> Result<T, E>, check: impl Fn(E)) -> T {
    let mut budget = LEAST;
    loop {
        LEFT.set(budget);
        let result = f();
        LEFT.set(usize::MAX);
        match result {
            Ok(value) => return value,
            Err(error) => check(error),
        }
        budget += budget / 8;
    }
}

fn sweep<T>(f: impl Fn() -> Result<T, DataError>) -> T {
    sweep_with(f, |error| {
        assert_eq!(io_kind(&error), OutOfMemory, "{error}")
    })
}

/// Saves and loads `value` in each format that holds it, with every amount of memory.
fn sweep_formats<T: FromData + PartialEq>(value: T) {
    for format in formats::<T>() {
        let Ok(bytes) = (format.to_vec)(&value) else {
            assert_eq!(format.name, "npy");
            continue;
        };
        assert!(sweep(|| (format.to_vec)(&value)) == bytes);
        let (_folder, path) = old_file();
        sweep_with(
            || (format.save)(&path, &value),
            |error| {
                assert_eq!(io_kind(&error), OutOfMemory, "{error}");
                assert_old_and_alone(&path);
            },
        );
        assert!(sweep(|| load::<T>(format.name, &path)) == value);
        sweep(|| load::<Value>(format.name, &path));
    }
    let (text, bytes) = (
        sweep(|| futhark::to_text(&value)),
        futhark::to_binary(&value).unwrap(),
    );
    assert!(sweep(|| futhark::from_str::<T>(&text)) == value);
    assert!(sweep(|| futhark::from_reader::<T>(&bytes[..])) == value);
    assert!(sweep(|| Value::of(&value)?.into_typed::<T>()) == value);
    assert!(sweep(|| dlpack::from_columns::<T>(dlpack::to_columns(&value)?)) == value);
}

#[test]
fn large_arrays_in_a_child() {
    in_a_child(|| {
        sweep_formats(Vec::from_iter(
            (0..LEN as u64).map(|at| (at % 3 > 0).then_some(at % 7)),
        ));
        sweep_formats(AnyTensor::from_vec(&[LEN], vec![1i64; LEN]).unwrap());
        let string = format!("\"{}\"", "a".repeat(8 * LEN));
        assert_eq!(
            sweep(|| futhark::from_str::<String>(&string)).len(),
            8 * LEN
        );
    });
}

#[test]
fn many_small_arrays_in_a_child() {
    in_a_child(|| sweep_formats(vec![vec![1u64; 25]; 3000]));
}

/// The memory to compare a type with arrays depends on the type, and not just on their number.
#[test]
fn items_with_more_parts_than_arrays_in_a_child() {
    #[derive(Data, Debug, PartialEq)]
    struct Newer {
        #[tensor(rename = "0")]
        cells: Vec<u8>,
        #[tensor(default)]
        added: Option<u8>,
        lists: [Vec<Vec<u8>>; 12],
    }

    fn read<T: FromData>(saved: &impl Data) -> Result<T, DataError> {
        let attempt = || {
            let budget = LEFT.replace(usize::MAX);
            let columns = dlpack::to_columns(saved).unwrap();
            LEFT.set(budget);
            match dlpack::from_columns::<T>(columns) {
                Err(error) if error.io_error().is_some() => Err(error),
                other => Ok(other),
            }
        };
        sweep(attempt)
    }

    in_a_child(|| {
        const ITEMS: usize = 1000;
        let saved = vec![(vec![7u8],); ITEMS];
        let newer = read::<Vec<Newer>>(&saved).unwrap();
        assert_eq!(
            (newer.len(), &newer[ITEMS - 1].cells[..]),
            (ITEMS, &[7][..])
        );

        let error = read::<Vec<[Vec<u8>; 9]>>(&saved).unwrap_err();
        assert_eq!(error.faults().len(), 8 * ITEMS);

        let sums = vec![Some(vec![7u8]); ITEMS];
        assert_eq!(read::<Vec<Option<Vec<u8>>>>(&sums).unwrap(), sums);
    });
}

#[cfg(feature = "npy")]
#[test]
fn fortran_order_and_huge_items_in_a_child() {
    in_a_child(|| {
        let mut bytes = tensor::npy::to_vec(&vec![[1u64, 2]; LEN / 2]).unwrap();
        let at = bytes.windows(5).position(|word| word == b"False").unwrap();
        bytes[at..at + 5].copy_from_slice(b"True ");
        let read: Vec<[u64; 2]> = sweep(|| tensor::npy::from_slice(&bytes));
        assert_eq!(read[..2], [[1, 1], [2, 2]]);

        let item = Value::of(&(vec![1u64; LEN], 2u8)).unwrap();
        let bytes = sweep(|| tensor::npy::to_vec(&item));
        assert_eq!(sweep(|| tensor::npy::from_slice::<Value>(&bytes)), item);
    });
}

#[cfg(feature = "serde")]
#[test]
fn serde_in_a_child() {
    in_a_child(|| {
        let check = |error: serde_json::Error| assert!(error.to_string().contains("out of memory"));
        let typed = Tensor::<u64, Shape![_]>::ones_shaped(shape![_ = LEN]);
        let any = AnyTensor::from(typed.clone());
        let json = serde_json::to_string(&typed).unwrap();
        assert_eq!(
            sweep_with(
                || serde_json::from_str::<Tensor<u64, Shape![_]>>(&json),
                check
            ),
            typed
        );
        let json = serde_json::to_string(&any).unwrap();
        assert_eq!(
            sweep_with(|| serde_json::from_str::<AnyTensor>(&json), check),
            any
        );

        let one = tensor![1u8];
        let huge = one.broadcast_to(shape![_ = 1 << 50]);
        check(serde_json::to_writer(&mut [0; 100][..], &huge).unwrap_err());
    });
}

#[test]
fn a_file_larger_than_the_address_space_in_a_child() {
    in_a_child(|| {
        const LARGE: usize = 100_000_000;
        let (_folder, path) = old_file();
        let large = Tensor::<u8, Shape![_]>::zeros_shaped(shape![_ = LARGE]);
        let mut formats = formats();
        // Deflating this much takes long.
        formats.dedup_by_key(|format| format.name);
        for format in formats {
            (format.save)(&path, &large).unwrap();
            let status = fs::read_to_string("/proc/self/status").unwrap();
            let mut words = status
                .split_whitespace()
                .skip_while(|word| *word != "VmSize:");
            let used = words.nth(1).unwrap().parse::<u64>().unwrap() << 10;
            let limit = used + LARGE as u64 / 2;
            let result = with_limit(Limit::AddressSpace, limit, || {
                load::<AnyTensor>(format.name, &path)
            });
            let error = result.unwrap_err();
            assert_eq!((io_kind(&error), error.file()), (OutOfMemory, Some(&*path)));
        }
    });
}

#[test]
fn a_huge_broadcast_view_is_refused() {
    let (_folder, path) = old_file();
    let one = tensor![1.5f64];
    for len in [1 << 40, 1 << 62] {
        let huge = one.broadcast_to(shape![_ = len]);
        for format in formats() {
            assert_eq!(
                io_kind(&(format.save)(&path, &huge).unwrap_err()),
                OutOfMemory
            );
            assert_eq!(io_kind(&(format.to_vec)(&huge).unwrap_err()), OutOfMemory);
            assert_old_and_alone(&path);
        }
        let nested = (1u8, vec![Some(huge)]);
        for error in [
            futhark::write_text(Vec::new(), &nested).unwrap_err(),
            Value::of(&nested).unwrap_err(),
            dlpack::to_columns(&nested).unwrap_err(),
        ] {
            assert_eq!((io_kind(&error), error.path()), (OutOfMemory, "1.0.some"));
        }
        assert_eq!(
            io_kind(&huge.into_dlpack_columns().unwrap_err()),
            OutOfMemory
        );
    }
}
