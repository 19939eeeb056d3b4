//! Bare loops that run at the hardware's limit, at the library's SIMD level.

use crate::harness::Contender;
use pulp::{Arch, Simd, WithSimd};
use std::hint::black_box;
use std::time::Instant;
use tensor::{SimdLevel, prelude::*};

/// The least that a row's work has to do.
#[derive(Clone, Copy)]
pub enum Limit {
    /// Read so many bytes.
    Read(usize),
    /// Read and write so many bytes in all, as a `memcpy` of half of them does.
    Copy(usize),
    /// So many `f32` multiplications and additions. One in `f64` counts twice.
    Flops(usize),
}

fn arch() -> Arch {
    match SimdLevel::current() {
        SimdLevel::Scalar => Arch::Scalar,
        #[cfg(target_arch = "x86_64")]
        SimdLevel::Avx2 => Arch::V3(pulp::x86::V3::try_new().expect("the level is in use")),
        _ => Arch::new(),
    }
}

impl Limit {
    pub fn contender<'a>(self) -> Contender<'a> {
        let floats = |bytes| Tensor::<f32, _>::ones_shaped(shape![_ = bytes / 4]);
        let arch = arch();
        match self {
            Self::Read(bytes) => {
                let values = floats(bytes);
                Contender::timed("limit", vec![], move || {
                    arch.dispatch(Read(black_box(values.as_slice())))
                })
            }
            Self::Copy(bytes) => {
                let (from, mut to) = (floats(bytes / 2), floats(bytes / 2));
                Contender::timed("limit", vec![], move || {
                    black_box(to.as_mut_slice()).copy_from_slice(from.as_slice())
                })
            }
            Self::Flops(flops) => Contender::self_timed("limit", vec![], move |times| {
                let start = Instant::now();
                arch.dispatch(Flops(flops * times as usize));
                start.elapsed()
            }),
        }
    }
}

struct Read<'a>(&'a [f32]);

impl WithSimd for Read<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let mut totals = [simd.splat_f32s(0.0); 4];
        for vectors in S::as_simd_f32s(self.0).0.as_chunks::<4>().0 {
            for (total, &vector) in totals.iter_mut().zip(vectors) {
                *total = simd.xor_f32s(*total, vector);
            }
        }
        black_box(totals);
    }
}

struct Flops(usize);

impl WithSimd for Flops {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // Enough independent chains to hide the latency, and few enough for sixteen registers.
        const CHAINS: usize = 12;
        let (half, mut chains) = black_box((simd.splat_f32s(0.5), [simd.splat_f32s(1.0); CHAINS]));
        for _ in 0..self.0 / (2 * CHAINS * size_of::<S::f32s>() / 4) {
            for chain in &mut chains {
                *chain = simd.mul_add_e_f32s(*chain, half, half);
            }
        }
        // A copy, so that the chains themselves stay in registers.
        black_box(chains.map(|chain| simd.add_f32s(chain, half)));
    }
}
