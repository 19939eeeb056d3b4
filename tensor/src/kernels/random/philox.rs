//! Philox4x32-10, of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".

use crate::kernels::dispatch::{self, Loop};

const MULTIPLIERS: [u32; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u32; 2] = [0x9E37_79B9, 0xBB67_AE85];
const ROUNDS: usize = 10;

/// [`Stream::fill`] takes a multiple of so many blocks.
pub(super) const GROUP: usize = 8;

/// The random words of one call. The seed is the key, and the call the upper half of the counter.
#[derive(Clone, Copy)]
pub(crate) struct Stream {
    pub(crate) seed: u64,
    pub(crate) call: u64,
}

#[inline(always)]
fn halves(x: u64) -> [u32; 2] {
    [x as u32, (x >> 32) as u32]
}

impl Stream {
    #[inline(always)]
    fn key(self, round: usize) -> [u32; 2] {
        let [low, high] = halves(self.seed);
        let steps = |step: u32| step.wrapping_mul(round as u32);
        [
            low.wrapping_add(steps(KEY_STEPS[0])),
            high.wrapping_add(steps(KEY_STEPS[1])),
        ]
    }

    /// The four words that have this number.
    #[inline(always)]
    pub(crate) fn block(self, number: u64) -> [u32; 4] {
        let ([mut a, mut b], [mut c, mut d]) = (halves(number), halves(self.call));
        for round in 0..ROUNDS {
            let key = self.key(round);
            let first = halves(u64::from(a) * u64::from(MULTIPLIERS[0]));
            let second = halves(u64::from(c) * u64::from(MULTIPLIERS[1]));
            [a, b, c, d] = [
                second[1] ^ b ^ key[0],
                second[0],
                first[1] ^ d ^ key[1],
                first[0],
            ];
        }
        [a, b, c, d]
    }

    /// The blocks from number `first` on.
    pub(super) fn fill(self, first: u64, groups: &mut [[[u32; 4]; GROUP]]) {
        let blocks = Blocks {
            stream: self,
            first,
            groups,
        };
        #[cfg(target_arch = "x86_64")]
        let Err(blocks) = dispatch::philox(blocks) else {
            return;
        };
        dispatch::draws(blocks);
    }
}

struct Blocks<'a> {
    stream: Stream,
    first: u64,
    groups: &'a mut [[[u32; 4]; GROUP]],
}

impl Loop for Blocks<'_> {
    #[inline(always)]
    fn run<Level>(self) {
        for (at, block) in self.groups.as_flattened_mut().iter_mut().enumerate() {
            *block = self.stream.block(self.first + at as u64);
        }
    }
}

/// Each word is the low half of a 64-bit lane, which is what the multiplication reads. The high
/// halves hold anything, so no round has to shuffle.
#[cfg(target_arch = "x86_64")]
impl dispatch::WithAvx2 for Blocks<'_> {
    #[inline(always)]
    fn run(self, simd: pulp::x86::V3) {
        use std::arch::x86_64::__m256i;
        let v = simd.avx2;
        let splat = |word: u32| -> __m256i { pulp::cast([word; 8]) };
        let keys: [[__m256i; 2]; ROUNDS] =
            std::array::from_fn(|round| self.stream.key(round).map(splat));
        let (multipliers, [c, d]) = (MULTIPLIERS.map(splat), halves(self.stream.call).map(splat));
        // This order of the lanes is the one that unpacking puts right.
        let mut numbers: __m256i = pulp::cast([0, 2, 1, 3].map(|lane| self.first + lane));
        for group in self.groups {
            let mut states = [[c, c, c, d]; GROUP / 4];
            for state in &mut states {
                (state[0], state[1]) = (numbers, v._mm256_srli_epi64::<32>(numbers));
                numbers = v._mm256_add_epi64(numbers, pulp::cast([4u64; 4]));
            }
            let mut round = std::convert::identity(
                #[inline(always)]
                |key: &[__m256i; 2]| {
                    for state in &mut states {
                        let first = v._mm256_mul_epu32(state[0], multipliers[0]);
                        let second = v._mm256_mul_epu32(state[2], multipliers[1]);
                        *state = [
                            v._mm256_xor_si256(
                                v._mm256_srli_epi64::<32>(second),
                                v._mm256_xor_si256(state[1], key[0]),
                            ),
                            second,
                            v._mm256_xor_si256(
                                v._mm256_srli_epi64::<32>(first),
                                v._mm256_xor_si256(state[3], key[1]),
                            ),
                            first,
                        ];
                    }
                },
            );
            // Written out, so that the processor can start on the next group before this one ends.
            let [k0, k1, k2, k3, k4, k5, k6, k7, k8, k9] = &keys;
            macro_rules! rounds { ($($key:ident)*) => { $(round($key);)* } }
            rounds!(k0 k1 k2 k3 k4 k5 k6 k7 k8 k9);
            for (blocks, [a, b, c, d]) in group.as_chunks_mut::<4>().0.iter_mut().zip(states) {
                let front = v._mm256_blend_epi32::<0xAA>(a, v._mm256_slli_epi64::<32>(b));
                let back = v._mm256_blend_epi32::<0xAA>(c, v._mm256_slli_epi64::<32>(d));
                *blocks = pulp::cast([
                    v._mm256_unpacklo_epi64(front, back),
                    v._mm256_unpackhi_epi64(front, back),
                ]);
            }
        }
    }
}
