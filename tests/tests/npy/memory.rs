//! The most memory that reading and writing hold at once.
#![allow(unsafe_code)]

use crate::types::OnlyX;
use crate::{archive, array, file};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{Cursor, Write};
use std::sync::Mutex;
use tensor::{AnyTensor, Value, npy, npy::npz};
use zip::{ZipWriter, write::SimpleFileOptions};

struct Counting;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

fn count(change: isize) {
    HELD.set(HELD.get().saturating_add(change));
    PEAK.set(PEAK.get().max(HELD.get()));
}

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Room for buffers and descriptions.
const SLACK: usize = 400_000;
const LARGE: usize = 4_500_000;

fn peak<T: Send + 'static>(f: impl FnOnce() -> T) -> usize {
    // Once freed, a result's blocks would be kept, and hide those of the next call.
    static RESULTS: Mutex<Vec<Box<dyn Send>>> = Mutex::new(Vec::new());
    HELD.set(0);
    PEAK.set(0);
    let (result, peak) = (f(), PEAK.get());
    RESULTS.lock().unwrap().push(Box::new(result));
    peak as usize
}

#[test]
fn loading_holds_the_data_once_and_saving_not_at_all() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let large = AnyTensor::from_vec(&[LARGE], vec![1u8; LARGE]).unwrap();
    let once = 0..LARGE + SLACK;

    assert!(peak(|| npy::save(&file, &large).unwrap()) < SLACK);
    assert!(peak(|| npy::list(&file).unwrap()) < SLACK);
    assert!(once.contains(&peak(|| npy::load::<AnyTensor>(&file).unwrap())));
    for save in [npz::save, npz::save_compressed] {
        assert!(peak(|| save(&file, &large).unwrap()) < 2 * SLACK);
        assert!(peak(|| npz::list(&file).unwrap()) < SLACK);
        assert!(once.contains(&peak(|| npz::load::<AnyTensor>(&file).unwrap())));
    }

    let records = array("[('a', '<f8'), ('b', '<u2')]", "(450000,)", &vec![0; LARGE]);
    assert!(once.contains(&peak(|| npy::from_slice::<Value>(&records).unwrap())));
}

#[test]
fn a_lying_header_reserves_nothing() {
    const CLAIMED: usize = 2_000_000_000;
    let many = format!("({CLAIMED},)");
    for bytes in [
        array("'|u1'", &many, &[1, 2, 3]),
        array(&format!("[('a', '|u1', {many})]"), "()", &[1, 2, 3]),
    ] {
        let refused = || npy::from_slice::<Value>(&bytes).unwrap_err();
        assert!(peak(refused) < SLACK);
        assert_eq!(refused().found(), Some("only 3"));

        // The archive tells the same lie as the header.
        for deflated in [false, true] {
            let bytes = archive(&bytes, deflated, bytes.len() - 3 + CLAIMED);
            assert!(peak(|| npz::from_slice::<Value>(&bytes).unwrap_err()) < SLACK);
            assert!(peak(|| npz::from_slice::<OnlyX>(&bytes).unwrap_err()) < SLACK);
        }
    }
}

#[test]
fn a_header_past_a_limit_takes_little() {
    const MOST: usize = (1 << 20) - 100;
    let (ones, name) = ("1,".repeat(MOST / 2), "n".repeat(MOST));
    for (bytes, limit) in [
        (file(&" ".repeat(LARGE), &[]), "1048576 bytes"),
        (file(&"[".repeat(MOST), &[]), "64 nested brackets"),
        (array("'|u1'", &format!("({ones})"), &[0]), "64 axes"),
        (
            array(&format!("[('{name}', '|u1')]"), "()", &[0]),
            "1024 bytes",
        ),
    ] {
        let held = peak(|| {
            let error = npy::from_slice::<Value>(&bytes).unwrap_err();
            assert!(error.to_string().contains(limit), "{error}");
        });
        assert!(held < 50_000_000, "{limit}: {held}");
    }
}

/// Fields that each repeat a long name and many axes.
fn repetitive(fields: usize) -> Vec<u8> {
    let fields: String = (0..fields).map(|at| format!("('{at}','u1'),")).collect();
    let (name, axes) = ("n".repeat(1000), "1,".repeat(60));
    array(&format!("[('{name}', [{fields}], ({axes}))]"), "(0,)", &[])
}

#[test]
fn fields_cannot_multiply_their_header() {
    const LIMIT: &str = "fields that take at most 16777216 bytes to describe";
    assert!(npy::from_slice::<Value>(&repetitive(3000)).is_ok());
    let bytes = repetitive(60_000);
    let held = peak(|| {
        let error = npy::from_slice::<Value>(&bytes).unwrap_err();
        assert_eq!(error.expected(), Some(LIMIT));
    });
    assert!(held < 50_000_000, "{held}");

    let copies = |count, member: &[u8]| {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..count {
            zip.start_file(format!("{index}.npy"), SimpleFileOptions::default())
                .unwrap();
            zip.write_all(member).unwrap();
        }
        zip.finish().unwrap().into_inner()
    };
    let bytes = copies(100, &repetitive(1000));
    let held = peak(|| {
        let error = npz::from_slice::<()>(&bytes).unwrap_err();
        assert_eq!(error.expected(), Some(LIMIT));
    });
    assert!(held < 50_000_000, "{held}");

    // Ordinary members pay for their fields with their own bytes: these weigh 20 MB.
    let fields: String = (0..20).map(|at| format!("('x{at}','u1',(3,)),")).collect();
    let member = array(&format!("[{fields}]"), "(0,)", &[]);
    npz::from_slice::<()>(&copies(5200, &member)).unwrap();
}
