//! Running out of memory as an error, for sizes that outside data decides.

use std::alloc::{Layout, handle_alloc_error};
use std::cell::Cell;
use std::{fmt, fs, hint};

/// Memory that could not be had.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutOfMemory {
    pub(crate) bytes: usize,
}

impl OutOfMemory {
    /// Ends the process as a `Vec` would, for callers that cannot return an error.
    #[cold]
    pub(crate) fn abort<T>(self) -> T {
        let bytes = self.bytes.min(isize::MAX as usize);
        handle_alloc_error(Layout::array::<u8>(bytes).expect("it fits an `isize`"))
    }
}

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "out of memory: no room for {} bytes", self.bytes)
    }
}

/// Makes room for `more` items, as `Vec::reserve` does.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), OutOfMemory> {
    if more <= items.capacity() - items.len() {
        return Ok(());
    }
    let bytes = (items.len().saturating_add(more)).saturating_mul(size_of::<T>());
    if items.try_reserve(more).is_err() {
        super::block::free_spare();
        items.try_reserve(more).map_err(|_| OutOfMemory { bytes })?;
    }
    keep_headroom(bytes)
}

/// Appends `item`, which may hold small allocations of its own.
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<(), OutOfMemory> {
    reserve(items, 1)?;
    items.push(item);
    keep_headroom(0)
}

/// Collects `items`, each of which may hold small allocations of its own, up to the first error.
pub(crate) fn collect<T, E: From<OutOfMemory>>(
    items: impl Iterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    let mut all = Vec::new();
    reserve(&mut all, items.size_hint().0)?;
    for item in items {
        push(&mut all, item?)?;
    }
    Ok(all)
}

/// Notes that a part of a value has taken `bytes`, and fails if little memory is left after it.
///
/// A `Box`, a name or an error's message can only abort when there is no room. Stopping a little
/// early keeps them from being the allocation that fails.
pub(crate) fn keep_headroom(bytes: usize) -> Result<(), OutOfMemory> {
    const HEADROOM: usize = 16 << 10;
    /// A bound on the small allocations that come with one part.
    const PART: usize = 1 << 10;
    thread_local!(static SINCE_CHECK: Cell<usize> = const { Cell::new(0) });
    let taken = SINCE_CHECK.get().saturating_add(bytes).saturating_add(PART);
    if taken < HEADROOM / 2 {
        SINCE_CHECK.set(taken);
        return Ok(());
    }
    SINCE_CHECK.set(0);
    check_room(HEADROOM)
}

/// Fails unless there is room to describe `count` parts of about `each` bytes, in maps and strings
/// that have no way to fail.
pub(crate) fn check_room_for_parts(count: usize, each: usize) -> Result<(), OutOfMemory> {
    const FEW: usize = 64;
    match count {
        0..=FEW => Ok(()),
        _ => check_room(count.saturating_mul(each)),
    }
}

/// Fails unless there is room for `bytes`, which code that cannot fail is about to allocate.
pub(crate) fn check_room(bytes: usize) -> Result<(), OutOfMemory> {
    let mut room = Vec::<u8>::new();
    if room.try_reserve_exact(bytes).is_err() {
        super::block::free_spare();
        (room.try_reserve_exact(bytes)).map_err(|_| OutOfMemory { bytes })?;
    }
    // The optimiser would take an allocation that is never used to have succeeded.
    hint::black_box(&mut room);
    Ok(())
}

/// Fails if `bytes` is more than the machine's memory and swap together.
///
/// Linux may grant that much, and then kill the process that fills it.
pub(crate) fn check_machine_holds(bytes: usize) -> Result<(), OutOfMemory> {
    const SURELY: usize = 1 << 30;
    if bytes > SURELY && machine_bytes().is_some_and(|most| bytes as u64 > most) {
        return Err(OutOfMemory { bytes });
    }
    Ok(())
}

fn machine_bytes() -> Option<u64> {
    let table = fs::read_to_string("/proc/meminfo").ok()?;
    let kibibytes = |key| {
        let rest = table.lines().find_map(|line| line.strip_prefix(key))?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    Some((kibibytes("MemTotal:")? + kibibytes("SwapTotal:")?) << 10)
}
