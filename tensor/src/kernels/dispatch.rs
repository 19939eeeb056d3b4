//! Runs a kernel compiled for the current [`SimdLevel`].
//!
//! Code gains a level's instructions only by being inlined here, so everything that a kernel calls
//! in a loop is `#[inline(always)]`. Each kernel has an entry of its own, by which a profile names
//! it: `dispatch::packed_gemm::avx512`.
#![allow(unsafe_code)]

use super::SimdLevel;
use pulp::WithSimd;

/// Whether this processor has `level`.
pub(super) fn has(level: SimdLevel) -> bool {
    match level {
        SimdLevel::Scalar => true,
        #[cfg(target_arch = "x86_64")]
        SimdLevel::Avx2 => pulp::x86::V3::is_available() && is_x86_feature_detected!("f16c"),
        #[cfg(target_arch = "x86_64")]
        SimdLevel::Avx512 => pulp::x86::V4::is_available() && has(SimdLevel::Avx2),
        #[cfg(target_arch = "aarch64")]
        SimdLevel::Neon => pulp::aarch64::Neon::is_available(),
        _ => false,
    }
}

/// A loop in plain Rust, which the compiler vectorises for each level.
pub(super) trait Loop {
    /// `Level` gives each level its own copy of the closures inside. Each then has one caller,
    /// which LLVM inlines it into whatever its size.
    fn run<Level>(self);
}

/// A [`Loop`], as a kernel.
struct Vectorised<L>(L);

impl<L: Loop> WithSimd for Vectorised<L> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        self.0.run::<S>();
    }
}

macro_rules! entries {
    (kernels: $($kernel:ident)*; loops: $($(#[$only:meta])? $loop:ident)*;) => {
        $(#[inline(always)]
        pub(super) fn $kernel<K: WithSimd>(kernel: K) -> K::Output {
            at_current_level!(kernel)
        })*
        $($(#[$only])? #[inline(always)]
        pub(super) fn $loop(body: impl Loop) {
            at_current_level!(Vectorised(body))
        })*
    };
}

macro_rules! at_current_level {
    ($kernel:expr) => {{
        #[inline(never)]
        fn scalar<K: WithSimd>(kernel: K) -> K::Output {
            kernel.with_simd(pulp::Scalar::new())
        }

        // pulp's own entry point leaves out `f16c`, without which half-precision casts are calls.
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,f16c,fma,lzcnt,popcnt")]
        fn avx2<K: WithSimd>(kernel: K) -> K::Output {
            // SAFETY: the features above include or imply all of `V3`'s.
            kernel.with_simd(unsafe { pulp::x86::V3::new_unchecked() })
        }

        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,f16c,fma,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
        fn avx512<K: WithSimd>(kernel: K) -> K::Output {
            // SAFETY: the features above include or imply all of `V4`'s.
            kernel.with_simd(unsafe { pulp::x86::V4::new_unchecked() })
        }

        #[cfg(target_arch = "aarch64")]
        #[target_feature(enable = "neon")]
        fn neon<K: WithSimd>(kernel: K) -> K::Output {
            // SAFETY: the feature above is `Neon`'s only one.
            kernel.with_simd(unsafe { pulp::aarch64::Neon::new_unchecked() })
        }

        let kernel = $kernel;
        match SimdLevel::current() {
            // SAFETY: a level is current only if `has` has found its features.
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx512 => unsafe { avx512(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx2 => unsafe { avx2(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            SimdLevel::Neon => unsafe { neon(kernel) },
            _ => scalar(kernel),
        }
    }};
}

entries! {
    kernels: activation axpy_gemv convert copy dot dot_gemv fold fold_columns half_gemv log_sum_exp
        packed_gemm prepacked_gemm small_squares softmax transposed_gemm unpacked_gemm;
    loops: any byte_gemm cumsum draws elementwise explicit finish_folds for_each_mut gather integer_gemm layer_norm
        normalise_row plane_convolution points pool records top_k winograd
        #[cfg(feature = "fft")] fft_staging
        #[cfg(feature = "grad")] backward
        #[cfg(feature = "linalg")] small_solves;
}

/// A kernel that is written for AVX2 alone.
#[cfg(target_arch = "x86_64")]
pub(super) trait WithAvx2 {
    fn run(self, simd: pulp::x86::V3);
}

macro_rules! avx2_entries {
    ($($kernel:ident)*) => {$(
        /// Runs `kernel` if the level is AVX2 or above, and otherwise gives it back.
        #[cfg(target_arch = "x86_64")]
        #[inline(always)]
        pub(super) fn $kernel<K: WithAvx2>(kernel: K) -> Result<(), K> {
            #[target_feature(enable = "avx2,bmi1,bmi2,f16c,fma,lzcnt,popcnt")]
            fn avx2<K: WithAvx2>(kernel: K) {
                // SAFETY: the features above include or imply all of `V3`'s.
                kernel.run(unsafe { pulp::x86::V3::new_unchecked() });
            }
            if SimdLevel::current() < SimdLevel::Avx2 {
                return Err(kernel);
            }
            // SAFETY: a level is current only if `has` has found its features, and those of AVX2 with them.
            unsafe { avx2(kernel) };
            Ok(())
        }
    )*};
}
avx2_entries!(philox quicksort);

/// Proof that the processor has F16C, whose instructions pulp lacks.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(super) struct F16c(());

#[cfg(target_arch = "x86_64")]
impl F16c {
    /// Every level with 256-bit vectors has it.
    #[inline(always)]
    pub(super) fn of<S: pulp::Simd>(_: S) -> Option<Self> {
        (S::F32_LANES >= 8 && SimdLevel::current() >= SimdLevel::Avx2).then_some(Self(()))
    }

    /// `f16`s, given as their bits.
    #[inline(always)]
    pub(super) fn widen(self, halves: [u16; 8]) -> [f32; 8] {
        // SAFETY: `self` exists only if `has` has found F16C.
        pulp::cast(unsafe { std::arch::x86_64::_mm256_cvtph_ps(pulp::cast(halves)) })
    }

    /// The bits of the nearest `f16`s.
    #[inline(always)]
    pub(super) fn narrow(self, values: [f32; 8]) -> [u16; 8] {
        use std::arch::x86_64::{_MM_FROUND_TO_NEAREST_INT, _mm256_cvtps_ph};
        // SAFETY: `self` exists only if `has` has found F16C.
        pulp::cast(unsafe { _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(pulp::cast(values)) })
    }
}
