//! Vectors of keys, and the sorting network on them.

use super::keys::Key;
use pulp::bytemuck::{cast_slice, pod_read_unaligned};
use pulp::cast;
use pulp::x86::V3;
use std::arch::x86_64::__m256i as Vector;

/// A key that AVX2 compares.
pub(super) trait VectorKey: Key {
    const LANES: usize = 32 / size_of::<Self>();
    /// The 32-bit words in one key.
    const WORDS: usize = size_of::<Self>() / 4;

    /// The lesser and the greater of each pair of lanes.
    fn min_max(simd: V3, a: Vector, b: Vector) -> (Vector, Vector);

    /// A bit for each lane, which is set where `a` is less than `b`.
    fn less(simd: V3, a: Vector, b: Vector) -> u8;
}

impl VectorKey for i32 {
    #[inline(always)]
    fn min_max(simd: V3, a: Vector, b: Vector) -> (Vector, Vector) {
        (
            simd.avx2._mm256_min_epi32(a, b),
            simd.avx2._mm256_max_epi32(a, b),
        )
    }

    #[inline(always)]
    fn less(simd: V3, a: Vector, b: Vector) -> u8 {
        simd.avx
            ._mm256_movemask_ps(cast(simd.avx2._mm256_cmpgt_epi32(b, a))) as u8
    }
}

impl VectorKey for i64 {
    #[inline(always)]
    fn min_max(simd: V3, a: Vector, b: Vector) -> (Vector, Vector) {
        let (swap, a, b) = (cast(simd.avx2._mm256_cmpgt_epi64(a, b)), cast(a), cast(b));
        (
            cast(simd.avx._mm256_blendv_pd(a, b, swap)),
            cast(simd.avx._mm256_blendv_pd(b, a, swap)),
        )
    }

    #[inline(always)]
    fn less(simd: V3, a: Vector, b: Vector) -> u8 {
        simd.avx
            ._mm256_movemask_pd(cast(simd.avx2._mm256_cmpgt_epi64(b, a))) as u8
    }
}

impl VectorKey for f64 {
    #[inline(always)]
    fn min_max(simd: V3, a: Vector, b: Vector) -> (Vector, Vector) {
        let (a, b) = (cast(a), cast(b));
        (
            cast(simd.avx._mm256_min_pd(a, b)),
            cast(simd.avx._mm256_max_pd(a, b)),
        )
    }

    #[inline(always)]
    fn less(simd: V3, a: Vector, b: Vector) -> u8 {
        simd.avx
            ._mm256_movemask_pd(cast(simd.cmp_lt_f64x4(cast(a), cast(b)))) as u8
    }
}

/// Repeats `$body` for each number, which is then a constant. Vectors stay in registers only so.
macro_rules! unrolled {
    ($name:ident in [$($number:literal)*] $body:block) => {$({
        let $name: usize = $number;
        $body
    })*};
    ($name:ident below $end:ident $body:block) => {
        unrolled!($name in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] { if $name < $end $body })
    };
}

#[inline(always)]
pub(super) fn splat<K: VectorKey>(key: K) -> Vector {
    load(&[key; 8], 0)
}

#[inline(always)]
pub(super) fn load<K: VectorKey>(keys: &[K], at: usize) -> Vector {
    pod_read_unaligned(cast_slice(&keys[at..at + K::LANES]))
}

#[inline(always)]
pub(super) fn store<K: VectorKey>(keys: &mut [K], at: usize, vector: Vector) {
    keys[at..at + K::LANES].copy_from_slice(cast_slice(&[vector]));
}

/// For each set of lanes, the order of words that brings those lanes to the front.
const fn selections<const SETS: usize>(words: usize) -> [[u32; 8]; SETS] {
    let (mut table, mut set) = ([[0; 8]; SETS], 0);
    while set < SETS {
        let (mut front, mut back, mut word) = (0, set.count_ones() as usize * words, 0);
        while word < 8 {
            let next = if set >> (word / words) & 1 == 1 {
                &mut front
            } else {
                &mut back
            };
            table[set][*next] = word as u32;
            *next += 1;
            word += 1;
        }
        set += 1;
    }
    table
}

/// The lanes whose bits are set in `chosen`, and then the others, each in their order.
#[inline(always)]
pub(super) fn to_front<K: VectorKey>(simd: V3, vector: Vector, chosen: u8) -> Vector {
    #[repr(align(32))]
    struct Aligned<T>(T);
    static NARROW: Aligned<[[u32; 8]; 256]> = Aligned(selections(1));
    static WIDE: Aligned<[[u32; 8]; 16]> = Aligned(selections(2));
    let order = match K::WORDS {
        1 => NARROW.0[usize::from(chosen)],
        _ => WIDE.0[usize::from(chosen & 15)],
    };
    simd.avx2._mm256_permutevar8x32_epi32(vector, cast(order))
}

#[inline(always)]
fn words(word: impl Fn(usize) -> usize) -> Vector {
    cast(
        [
            word(0),
            word(1),
            word(2),
            word(3),
            word(4),
            word(5),
            word(6),
            word(7),
        ]
        .map(
            #[inline(always)]
            |word| word as u32,
        ),
    )
}

/// Gives lane `i` what lane `i ^ flip` had.
#[inline(always)]
fn swap_lanes<K: VectorKey>(simd: V3, vector: Vector, flip: usize) -> Vector {
    let order = words(
        #[inline(always)]
        |word| word ^ (flip * K::WORDS),
    );
    simd.avx2._mm256_permutevar8x32_epi32(vector, order)
}

/// `high` in the lanes whose number has `bit` set, and `low` in the others.
#[inline(always)]
fn blend<K: VectorKey>(simd: V3, low: Vector, high: Vector, bit: usize) -> Vector {
    let mask = words(
        #[inline(always)]
        |word| if word & (bit * K::WORDS) == 0 { 0 } else { !0 },
    );
    cast(simd.avx._mm256_blendv_ps(cast(low), cast(high), cast(mask)))
}

/// The lanes of `a` and `b` by turns.
#[inline(always)]
fn interleave<K: VectorKey>(simd: V3, a: Vector, b: Vector) -> (Vector, Vector) {
    let avx2 = simd.avx2;
    let (low, high) = match K::WORDS {
        1 => (
            avx2._mm256_unpacklo_epi32(a, b),
            avx2._mm256_unpackhi_epi32(a, b),
        ),
        _ => (
            avx2._mm256_unpacklo_epi64(a, b),
            avx2._mm256_unpackhi_epi64(a, b),
        ),
    };
    (
        avx2._mm256_permute2x128_si256::<0x20>(low, high),
        avx2._mm256_permute2x128_si256::<0x31>(low, high),
    )
}

/// Orders each vector `i` with vector `i ^ flip`, lane by lane.
#[inline(always)]
fn order_vectors<K: VectorKey, const N: usize>(simd: V3, vectors: &mut [Vector; N], flip: usize) {
    unrolled!(i below N {
        if i < i ^ flip && i ^ flip < N {
            (vectors[i], vectors[i ^ flip]) = K::min_max(simd, vectors[i], vectors[i ^ flip]);
        }
    });
}

/// Sorts the first `N` vectors of `keys`, where `N` is 2, 4, 8 or 16.
///
/// It is a bitonic sort in which a key's place is `lane * N + vector`, so that most steps compare
/// whole vectors. A transposition ends it.
#[inline(always)]
#[allow(unconditional_panic, reason = "indices past `N` are in dead branches")]
pub(super) fn network<K: VectorKey, const N: usize>(simd: V3, keys: &mut [K]) {
    let keys = &mut keys[..N * K::LANES];
    let mut v = [splat(K::ZERO); N];
    unrolled!(i below N { v[i] = load(keys, i * K::LANES) });
    unrolled!(run in [2 4 8 16] {
        if run <= N {
            order_vectors::<K, N>(simd, &mut v, run - 1);
            unrolled!(gap in [4 2 1] {
                if 4 * gap <= run {
                    order_vectors::<K, N>(simd, &mut v, gap);
                }
            });
        }
    });
    unrolled!(lanes in [2 4 8] {
        if lanes <= K::LANES {
            merge_lanes::<K, N>(simd, &mut v, lanes);
        }
    });
    unrolled!(round in [2 4 8 16] {
        if round <= N {
            let before = v;
            unrolled!(i below N {
                if i < N / 2 {
                    (v[2 * i], v[2 * i + 1]) = interleave::<K>(simd, before[i], before[i + N / 2]);
                }
            });
        }
    });
    unrolled!(i below N { store(keys, i * K::LANES, v[i]) });
}

/// Merges sorted runs that each fill half of so many `lanes`.
#[inline(always)]
#[allow(unconditional_panic, reason = "indices past `N` are in dead branches")]
fn merge_lanes<K: VectorKey, const N: usize>(simd: V3, v: &mut [Vector; N], lanes: usize) {
    unrolled!(i below N {
        if i < N / 2 {
            let mirrored = swap_lanes::<K>(simd, v[N - 1 - i], lanes - 1);
            let (min, max) = K::min_max(simd, v[i], mirrored);
            v[i] = blend::<K>(simd, min, max, lanes / 2);
            v[N - 1 - i] = swap_lanes::<K>(simd, blend::<K>(simd, max, min, lanes / 2), lanes - 1);
        }
    });
    unrolled!(gap in [2 1] {
        if 4 * gap <= lanes {
            unrolled!(i below N {
                let (min, max) = K::min_max(simd, v[i], swap_lanes::<K>(simd, v[i], gap));
                v[i] = blend::<K>(simd, min, max, gap);
            });
        }
    });
    unrolled!(gap in [8 4 2 1] { order_vectors::<K, N>(simd, v, gap) });
}
