//! Quicksort on 256-bit vectors, which serves the levels AVX2 and AVX-512.

use super::avx2::{VectorKey, load, network, splat, store, to_front};
use super::keys::sort_part_plainly;
use crate::kernels::dispatch::{self, WithAvx2};
use pulp::x86::V3;
use std::arch::x86_64::__m256i as Vector;
use std::ops::Range;

/// The vectors that a partition reads at a time, and half of those that the network sorts.
const BATCH: usize = 8;

/// See [`Key::sort_part`](super::keys::Key::sort_part).
pub(super) fn sort_part<K: VectorKey>(keys: &mut [K], wanted: Range<usize>) {
    if keys.is_sorted() {
        return;
    }
    if keys.iter().rev().is_sorted() {
        return keys.reverse();
    }
    if let Err(Quicksort { keys, wanted }) = dispatch::quicksort(Quicksort { keys, wanted }) {
        sort_part_plainly(keys, wanted);
    }
}

struct Quicksort<'a, K> {
    keys: &'a mut [K],
    wanted: Range<usize>,
}

impl<K: VectorKey> WithAvx2 for Quicksort<'_, K> {
    #[inline(always)]
    fn run(self, simd: V3) {
        let Self { keys, wanted } = self;
        let (len, small) = (keys.len(), 2 * BATCH * K::LANES);
        // The depth is capped, so that no input takes quadratic time.
        let (mut next, mut later) = (Some((0..len, 2 * len.ilog2())), Vec::new());
        while let Some((part, depth)) = next.take().or_else(|| later.pop()) {
            if part.end <= wanted.start || wanted.end <= part.start {
                continue;
            }
            if part.len() <= small {
                sort_small(simd, keys, part);
                continue;
            }
            let Range { start, end } = part;
            let keys = &mut keys[part];
            if depth == 0 {
                sort_part_plainly(keys, 0..end - start);
                continue;
            }
            let pivot = pivot(simd, keys);
            let mut middle = start + partition::<K, false>(simd, keys, pivot);
            if middle > start {
                next = Some((start..middle, depth - 1));
            } else {
                // The pivot is the least key, so those that equal it are then in their places.
                middle += partition::<K, true>(simd, keys, pivot);
            }
            later.push((middle..end, depth - 1));
        }
    }
}

/// Sorts a window of whole vectors around `part`. No key leaves its partition by that.
#[inline(always)]
fn sort_small<K: VectorKey>(simd: V3, keys: &mut [K], part: Range<usize>) {
    let vectors = part.len().div_ceil(K::LANES).next_power_of_two().max(4);
    let (width, len) = (vectors * K::LANES, keys.len());
    let mut padded;
    let (window, original) = if width <= len {
        (&mut keys[part.start.min(len - width)..], None)
    } else {
        padded = [K::LAST; 2 * BATCH * 8];
        padded[..len].copy_from_slice(keys);
        (&mut padded[..], Some(keys))
    };
    match vectors {
        4 => network::<K, 4>(simd, window),
        8 => network::<K, 8>(simd, window),
        _ => network::<K, 16>(simd, window),
    }
    if let Some(keys) = original {
        keys.copy_from_slice(&window[..len]);
    }
}

/// The median of two vectors of keys, taken at even steps.
#[inline(always)]
fn pivot<K: VectorKey>(simd: V3, keys: &[K]) -> K {
    let (mut sample, step) = ([K::ZERO; 16], (keys.len() / (2 * K::LANES) - 1) | 1);
    for (i, key) in sample[..2 * K::LANES].iter_mut().enumerate() {
        *key = keys[i * step + step / 2];
    }
    network::<K, 2>(simd, &mut sample);
    sample[K::LANES]
}

/// The places of a partition that are free, or have yet to be read.
struct Gap {
    left: usize,
    right: usize,
    pivot: Vector,
}

impl Gap {
    /// Writes each lane of `vector` but the first `skipped` to its side. Either end has room for it all.
    #[inline(always)]
    fn put<K: VectorKey, const OR_EQUAL: bool>(
        &mut self,
        simd: V3,
        keys: &mut [K],
        vector: Vector,
        skipped: usize,
    ) {
        let goes_left = match OR_EQUAL {
            true => K::less(simd, self.pivot, vector) ^ (u8::MAX >> (8 - K::LANES)),
            false => K::less(simd, vector, self.pivot),
        };
        let goes_left = goes_left >> skipped << skipped;
        let (vector, count) = (
            to_front::<K>(simd, vector, goes_left),
            goes_left.count_ones() as usize,
        );
        store(keys, self.left, vector);
        store(keys, self.right - K::LANES, vector);
        self.left += count;
        self.right -= K::LANES - skipped - count;
    }

    /// Takes `len` of the `unread` keys, from the end that has less room, and says where they start.
    #[inline(always)]
    fn take(&self, unread: &mut Range<usize>, len: usize) -> usize {
        let from_left = unread.start - self.left <= self.right - unread.end;
        let (start, rest) = std::hint::select_unpredictable(
            from_left,
            (unread.start, unread.end),
            (unread.end - len, unread.end - len),
        );
        *unread = unread.start + len * usize::from(from_left)..rest;
        start
    }
}

/// Brings the keys below `pivot` to the front, and counts them. There are over two batches.
///
/// A batch from each end is held aside, which makes room to write whole vectors to both sides.
#[inline(always)]
fn partition<K: VectorKey, const OR_EQUAL: bool>(simd: V3, keys: &mut [K], pivot: K) -> usize {
    let (len, batch) = (keys.len(), BATCH * K::LANES);
    let held = [load_batch(keys, 0), load_batch(keys, len - batch)];
    let mut gap = Gap {
        left: 0,
        right: len,
        pivot: splat(pivot),
    };
    // The keys that fill no vector come first. Each end still has room for one after them.
    let odd = len % K::LANES;
    let mut unread = batch..len - batch - odd;
    if odd > 0 {
        let vector = load(keys, len - batch - K::LANES);
        gap.put::<K, OR_EQUAL>(simd, keys, vector, K::LANES - odd);
    }
    while unread.end - unread.start >= batch {
        for vector in load_batch(keys, gap.take(&mut unread, batch)) {
            gap.put::<K, OR_EQUAL>(simd, keys, vector, 0);
        }
    }
    while unread.start < unread.end {
        let vector = load(keys, gap.take(&mut unread, K::LANES));
        gap.put::<K, OR_EQUAL>(simd, keys, vector, 0);
    }
    for &vector in held.as_flattened() {
        gap.put::<K, OR_EQUAL>(simd, keys, vector, 0);
    }
    gap.left
}

#[inline(always)]
fn load_batch<K: VectorKey>(keys: &[K], at: usize) -> [Vector; BATCH] {
    let bytes = pulp::bytemuck::cast_slice(&keys[at..at + BATCH * K::LANES]);
    pulp::bytemuck::pod_read_unaligned(bytes)
}
