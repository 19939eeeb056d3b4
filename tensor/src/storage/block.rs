//! One allocation: a counted header, then a column that starts on a cache line.
#![allow(unsafe_code)]

use super::OutOfMemory;
use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering, fence};

/// A cache line, and what JAX and TVM demand of memory that they share.
const ALIGN: usize = 64;

/// The most that can precede the column. Aligning by hand lets the allocator use its per-thread
/// cache and lazily zeroed pages, both of which glibc skips for an aligned request.
const OVERHEAD: usize = size_of::<Header>() + ALIGN;

/// The most bytes in one column.
pub(super) const MAX_BYTES: usize = isize::MAX as usize - 2 * OVERHEAD;

struct Header {
    count: AtomicUsize,
    /// The block allocated for the next column of the same tensor. It carries no count.
    next: Option<Block>,
    /// The size of this allocation, header included.
    size: usize,
    foreign: Option<Foreign>,
}

/// What keeps a column alive that lies outside the block.
pub(super) struct Foreign {
    pub(super) _owner: Box<dyn Send + Sync>,
    /// Whether nobody outside this crate can reach the memory.
    pub(super) exclusive: bool,
}

/// A pointer to a header. It carries no count: each method needs its caller to hold one.
#[derive(Clone, Copy)]
pub(super) struct Block(NonNull<Header>);

// SAFETY: the count is atomic, the rest of a header changes only while it has one holder, and a
// foreign owner is `Send + Sync`.
unsafe impl Send for Block {}
// SAFETY: as for `Send`.
unsafe impl Sync for Block {}

// A foreign owner is only ever dropped, so a panic cannot show it half changed.
impl std::panic::UnwindSafe for Block {}
impl std::panic::RefUnwindSafe for Block {}

#[inline]
fn layout(size: usize) -> Layout {
    Layout::from_size_align(size, align_of::<Header>()).expect("sizes are capped by `MAX_BYTES`")
}

#[inline]
fn size_for(bytes: usize) -> Result<usize, OutOfMemory> {
    (bytes <= MAX_BYTES)
        .then(|| bytes + OVERHEAD)
        .ok_or(OutOfMemory { bytes })
}

impl Block {
    /// A block with room for `bytes`, and a count of one.
    #[inline]
    pub(super) fn new(bytes: usize, zeroed: bool, foreign: Option<Foreign>) -> Self {
        Self::try_new(bytes, zeroed, foreign).unwrap_or_else(OutOfMemory::abort)
    }

    /// [`new`](Self::new), unless there is no such room.
    #[inline]
    pub(super) fn try_new(
        bytes: usize,
        zeroed: bool,
        foreign: Option<Foreign>,
    ) -> Result<Self, OutOfMemory> {
        let size = size_for(bytes)?;
        let allocate = if zeroed {
            alloc::alloc_zeroed
        } else {
            alloc::alloc
        };
        // SAFETY: the size is not zero.
        let start = unsafe { allocate(layout(size)) };
        let block = Self::from_allocation(start, size).ok_or(OutOfMemory { bytes })?;
        let count = AtomicUsize::new(1);
        // SAFETY: the allocation is aligned for a header and larger than one.
        unsafe {
            block.0.write(Header {
                count,
                next: None,
                size,
                foreign,
            })
        };
        Ok(block)
    }

    #[inline]
    fn from_allocation(start: *mut u8, size: usize) -> Option<Self> {
        let start = NonNull::new(start)?;
        if size >= 4 << 20 {
            ask_for_huge_pages(start, size);
        }
        Some(Self(start.cast()))
    }

    /// How far into the allocation the column starts.
    #[inline]
    fn padding(self) -> usize {
        let start = self.0.addr().get();
        (start + size_of::<Header>()).next_multiple_of(ALIGN) - start
    }

    /// The start of the column.
    #[inline]
    pub(super) fn data(self) -> *mut u8 {
        self.0.as_ptr().cast::<u8>().wrapping_add(self.padding())
    }

    /// Changes the room to `bytes`, and keeps the first `used`. After an error it is as it was.
    ///
    /// # Safety
    ///
    /// The caller holds the only count, which moves to any new block. No block links to this one,
    /// and `used` is within both the old room and the new.
    pub(super) unsafe fn resize(self, used: usize, bytes: usize) -> Result<Self, OutOfMemory> {
        let (size, old_padding) = (size_for(bytes)?, self.padding());
        // SAFETY: the header records the layout that the block was allocated with. Either
        // padding plus `used` is within both sizes, since a padding is at most `OVERHEAD`.
        unsafe {
            let old = layout(self.0.as_ref().size);
            let start = alloc::realloc(self.0.as_ptr().cast(), old, size);
            let block = Self::from_allocation(start, size).ok_or(OutOfMemory { bytes })?;
            (*block.0.as_ptr()).size = size;
            if block.padding() != old_padding {
                block.data().copy_from(start.add(old_padding), used);
            }
            Ok(block)
        }
    }

    /// # Safety
    ///
    /// The caller holds the only count.
    #[inline]
    pub(super) unsafe fn link(self, next: Self) {
        // SAFETY: nobody else reaches the header.
        unsafe { (*self.0.as_ptr()).next = Some(next) }
    }

    /// # Safety
    ///
    /// The caller holds a count. The result may have been freed, unless it holds one there too.
    #[inline]
    pub(super) unsafe fn next(self) -> Option<Self> {
        // SAFETY: the count keeps the header alive.
        unsafe { self.0.as_ref().next }
    }

    /// Whether the caller's count is the only way to the column.
    ///
    /// # Safety
    ///
    /// The caller holds a count.
    pub(super) unsafe fn is_unique(self) -> bool {
        // SAFETY: the count keeps the header alive.
        let header = unsafe { self.0.as_ref() };
        header.count.load(Ordering::Acquire) == 1
            && header
                .foreign
                .as_ref()
                .is_none_or(|foreign| foreign.exclusive)
    }

    /// Adds a count.
    ///
    /// # Safety
    ///
    /// The caller holds a count.
    #[inline]
    pub(super) unsafe fn retain(self) {
        // SAFETY: the count keeps the header alive.
        let before = unsafe { self.0.as_ref() }
            .count
            .fetch_add(1, Ordering::Relaxed);
        // Only `mem::forget` in a loop gets here, and a wrapped count would free live memory.
        if before > isize::MAX as usize {
            std::process::abort();
        }
    }

    /// Gives up a count, and frees the block if it was the last.
    ///
    /// # Safety
    ///
    /// The caller holds a count, and does not use it again.
    #[inline]
    pub(super) unsafe fn release(self) {
        // SAFETY: the count keeps the header alive until it is given up.
        let count = unsafe { &(*self.0.as_ptr()).count };
        // A sole holder cannot race with `retain`, so the common case needs no locked instruction.
        if count.load(Ordering::Acquire) != 1 && count.fetch_sub(1, Ordering::Release) != 1 {
            return;
        }
        fence(Ordering::Acquire);
        // SAFETY: that was the last count, and the header records the allocation's layout.
        unsafe {
            let header = self.0.read();
            alloc::dealloc(self.0.as_ptr().cast(), layout(header.size));
        }
    }
}

/// First touching a large column costs several times less on 2 MiB pages. They can also stall on
/// fragmented memory and make a sparse column resident, so `TENSOR_HUGE_PAGES=0` turns this off.
#[cfg(target_os = "linux")]
#[cold]
fn ask_for_huge_pages(start: NonNull<u8>, size: usize) {
    static WANTED: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        std::env::var_os("TENSOR_HUGE_PAGES").is_none_or(|value| value != "0")
    });
    if !*WANTED {
        return;
    }
    // SAFETY: every page of the range overlaps our allocation, and this advice changes no
    // contents. Covering the first page too keeps the mapping whole, so `realloc` can remap it.
    unsafe {
        let lead = start.addr().get() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(
            start.as_ptr().wrapping_sub(lead).cast(),
            size + lead,
            libc::MADV_HUGEPAGE,
        );
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_: NonNull<u8>, _: usize) {}
