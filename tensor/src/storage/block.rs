//! Reference-counted allocations. A block is a header, then a column that starts on a cache line.
//!
//! Every reference to a block belongs to a [`UniqueBlock`] or a [`Run`], whose methods are safe.
#![allow(unsafe_code)]

use super::OutOfMemory;
use super::spare::Spare;
use std::alloc::{self, Layout};
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering, fence};

/// A cache line, and what JAX and TVM demand of memory that they share.
const ALIGN: usize = 64;

/// The most bytes that can precede the column. Aligning by hand lets the allocator use its per-thread
/// cache and lazily zeroed pages, both of which glibc skips for an aligned request.
const OVERHEAD: usize = size_of::<Header>() + ALIGN;

/// The most bytes in one column.
pub(super) const MAX_BYTES: usize = isize::MAX as usize - 2 * OVERHEAD;

struct Header {
    references: AtomicUsize,
    /// The block allocated for the next column of the same tensor. The link is not counted.
    next: Option<Block>,
    /// The size of this allocation, header included.
    size: usize,
    foreign: Option<Foreign>,
}

/// What keeps alive a column that this crate did not allocate.
pub(crate) struct Foreign {
    _owner: Box<dyn Send + Sync>,
    exclusive: bool,
}

impl Foreign {
    /// The owner of memory that others may read, and that is therefore never written.
    pub(crate) fn shared(owner: impl Send + Sync + 'static) -> Self {
        Self {
            _owner: Box::new(owner),
            exclusive: false,
        }
    }

    /// The owner of memory that a tensor may write once it holds the only reference.
    ///
    /// # Safety
    ///
    /// The memory that `owner` keeps alive is writable, and nothing outside this crate reaches it.
    pub(crate) unsafe fn exclusive(owner: impl Send + Sync + 'static) -> Self {
        Self {
            exclusive: true,
            ..Self::shared(owner)
        }
    }
}

/// An uncounted pointer to a header.
#[derive(Clone, Copy)]
struct Block(NonNull<Header>);

// SAFETY: the reference count is atomic, the rest of a header changes only while the block has one
// reference, and a foreign owner is `Send + Sync`.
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
    #[inline]
    fn from_allocation(start: *mut u8, size: usize) -> Option<Self> {
        let start = NonNull::new(start)?;
        if size >= 4 << 20 {
            ask_for_huge_pages(start, size);
        }
        Some(Self(start.cast()))
    }

    #[inline]
    fn allocate(size: usize, zeroed: bool) -> Option<Self> {
        let allocate = if zeroed {
            alloc::alloc_zeroed
        } else {
            alloc::alloc
        };
        // SAFETY: the size is not zero, since it includes a header.
        let attempt = || Self::from_allocation(unsafe { allocate(layout(size)) }, size);
        attempt().or_else(|| {
            free_spare();
            attempt()
        })
    }

    /// How far into the allocation the column starts.
    #[inline]
    fn padding(self) -> usize {
        let start = self.0.addr().get();
        (start + size_of::<Header>()).next_multiple_of(ALIGN) - start
    }

    /// The start of the column.
    #[inline]
    fn data(self) -> *mut u8 {
        self.0.as_ptr().cast::<u8>().wrapping_add(self.padding())
    }

    /// Drops a reference, and frees the block if that was the last.
    ///
    /// # Safety
    ///
    /// The caller holds a reference, and does not use it again.
    #[inline]
    unsafe fn release(self) {
        // SAFETY: the reference keeps the header alive until it is dropped.
        let count = unsafe { &(*self.0.as_ptr()).references };
        // Nothing can add to a sole reference, so the common case needs no locked instruction.
        if count.load(Ordering::Acquire) != 1 && count.fetch_sub(1, Ordering::Release) != 1 {
            return;
        }
        fence(Ordering::Acquire);
        // SAFETY: that was the last reference, and the header records the allocation's layout.
        unsafe {
            let header = self.0.read();
            SPARE.give(Allocation(self, header.size), header.size);
        }
    }
}

/// A block whose header has been dropped, and its size. Nothing else points to it.
struct Allocation(Block, usize);

impl Drop for Allocation {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the block was allocated with this size, and is ours alone.
        unsafe { alloc::dealloc(self.0.0.as_ptr().cast(), layout(self.1)) }
    }
}

static SPARE: Spare<Allocation> = Spare::new();

/// Gives the allocations that are kept for reuse back to the system.
pub(super) fn free_spare() {
    SPARE.clear();
}

/// The only reference to a block, to which no other block links.
pub(super) struct UniqueBlock(Block);

impl UniqueBlock {
    /// A block whose column has `bytes` bytes.
    #[inline]
    pub(super) fn new(
        bytes: usize,
        zeroed: bool,
        foreign: Option<Foreign>,
    ) -> Result<Self, OutOfMemory> {
        let size = size_for(bytes)?;
        let (block, size) = match SPARE.take(size) {
            Some((allocation, size)) => {
                let block = ManuallyDrop::new(allocation).0;
                // SAFETY: the allocation is ours alone, and has room for so many bytes after its padding.
                unsafe { block.data().write_bytes(0, if zeroed { bytes } else { 0 }) };
                (block, size)
            }
            None => (
                Block::allocate(size, zeroed).ok_or(OutOfMemory { bytes })?,
                size,
            ),
        };
        let header = Header {
            references: AtomicUsize::new(1),
            next: None,
            size,
            foreign,
        };
        // SAFETY: the allocation is aligned for a header and larger than a header.
        unsafe { block.0.write(header) };
        Ok(Self(block))
    }

    /// The start of the column.
    #[inline]
    pub(super) fn data(&self) -> *mut u8 {
        self.0.data()
    }

    /// Gives the column `bytes` bytes, and keeps the first `used`. An error changes nothing.
    pub(super) fn resize(&mut self, used: usize, bytes: usize) -> Result<(), OutOfMemory> {
        let (size, old_padding) = (size_for(bytes)?, self.0.padding());
        // SAFETY: `self` keeps the header alive.
        let old_size = unsafe { self.0.0.as_ref() }.size;
        assert!(used <= size.min(old_size) - OVERHEAD);
        let old = self.0.0.as_ptr().cast();
        // SAFETY: nothing else points to the block, and its header records its layout. A `realloc` that
        // fails leaves it whole. Either padding plus `used` is within both sizes, since a padding is at
        // most `OVERHEAD`.
        unsafe {
            let mut start = alloc::realloc(old, layout(old_size), size);
            if start.is_null() {
                free_spare();
                start = alloc::realloc(old, layout(old_size), size);
            }
            self.0 = Block::from_allocation(start, size).ok_or(OutOfMemory { bytes })?;
            (*self.0.0.as_ptr()).size = size;
            if self.0.padding() != old_padding {
                self.data().copy_from(start.add(old_padding), used);
            }
        }
        Ok(())
    }
}

impl Drop for UniqueBlock {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `self` holds a reference, and ends here.
        unsafe { self.0.release() }
    }
}

/// One reference to each of `len` blocks: `first`, and those that its links lead to.
#[derive(Default)]
pub(super) struct Run {
    first: Option<Block>,
    len: usize,
}

impl Run {
    /// Each link is read before its block is yielded, so the caller may release the block.
    #[inline]
    fn blocks(&self) -> impl Iterator<Item = Block> {
        let mut at = self.first;
        (0..self.len).map_while(move |_| {
            let block = at?;
            // SAFETY: the run holds a reference to each of its first `len` blocks.
            at = unsafe { block.0.as_ref() }.next;
            Some(block)
        })
    }

    /// A new reference to each block, in runs of one.
    pub(super) fn singles(&self) -> impl Iterator<Item = Self> {
        self.blocks().map(|block| {
            let first = Some(block);
            // This run only borrows the reference that `self` holds.
            ManuallyDrop::new(Self { first, len: 1 }).select(0..1)
        })
    }

    /// New references to the blocks in `range`.
    pub(super) fn select(&self, range: Range<usize>) -> Self {
        let mut run = Self::default();
        for block in self.blocks().take(range.end).skip(range.start) {
            // SAFETY: `self` keeps the header alive.
            let references = &unsafe { block.0.as_ref() }.references;
            // Only `mem::forget` in a loop gets this far, and a wrapped count would free live memory.
            if references.fetch_add(1, Ordering::Relaxed) > isize::MAX as usize {
                std::process::abort();
            }
            run.first.get_or_insert(block);
            run.len += 1;
        }
        run
    }

    /// The addresses that the column of each block may use, if this run is the only way to it.
    #[inline]
    pub(super) fn rooms(&self) -> impl Iterator<Item = Option<Range<usize>>> {
        self.blocks().map(|block| {
            // SAFETY: `self` keeps the header alive.
            let header = unsafe { block.0.as_ref() };
            (header.references.load(Ordering::Acquire) == 1 && header.foreign.is_none())
                .then(|| block.data().addr()..block.0.addr().get() + header.size)
        })
    }

    /// Whether this run is the only way to its columns.
    pub(super) fn is_unique(&self) -> bool {
        self.blocks().all(|block| {
            // SAFETY: `self` keeps the header alive.
            let header = unsafe { block.0.as_ref() };
            header.references.load(Ordering::Acquire) == 1
                && (header.foreign.as_ref()).is_none_or(|foreign| foreign.exclusive)
        })
    }
}

/// A block that may have been freed.
#[cfg(feature = "grad")]
#[derive(Clone, Copy, Default)]
pub(crate) struct WeakOwner(Option<Block>);

#[cfg(feature = "grad")]
impl Run {
    #[inline]
    pub(super) fn downgrade(&self) -> WeakOwner {
        WeakOwner(self.blocks().next())
    }
}

#[cfg(feature = "grad")]
impl WeakOwner {
    /// A new reference to the block.
    ///
    /// # Safety
    ///
    /// Something holds a reference to it during the call.
    pub(crate) unsafe fn upgrade(self) -> super::Owners {
        // This run only borrows that reference.
        super::Owners::of_run(
            ManuallyDrop::new(Run {
                first: self.0,
                len: 1,
            })
            .select(0..1),
        )
    }
}

impl Drop for Run {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the run holds one reference to each block, and ends here.
        self.blocks().for_each(|block| unsafe { block.release() });
    }
}

/// A run that is still growing, and holds the only reference to each of its blocks.
#[derive(Default)]
pub(super) struct RunBuilder {
    run: Run,
    last: Option<Block>,
}

impl RunBuilder {
    /// Appends `block`, and gives the start of its column.
    #[inline]
    pub(super) fn push(&mut self, block: UniqueBlock) -> *mut u8 {
        let block = ManuallyDrop::new(block).0;
        match self.last.replace(block) {
            // SAFETY: the run holds the only reference to `last`, so nobody else reads its header.
            Some(last) => unsafe { (*last.0.as_ptr()).next = Some(block) },
            None => self.run.first = Some(block),
        }
        self.run.len += 1;
        block.data()
    }

    #[inline]
    pub(super) fn finish(self) -> Run {
        self.run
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
