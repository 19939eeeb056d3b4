//! Runs a kernel compiled for the current [`SimdLevel`].
//!
//! Code gains a level's instructions only by being inlined here, so everything that a kernel calls
//! in a loop is `#[inline(always)]`.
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

/// Runs `kernel` at the current level.
#[inline(always)]
pub(super) fn dispatch<K: WithSimd>(kernel: K) -> K::Output {
    match SimdLevel::current() {
        // SAFETY: the current level is one that `has` accepted.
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
}

/// A loop in plain Rust, which the compiler vectorises for each level.
pub(crate) trait Loop {
    /// `Level` gives each level its own copy of the closures inside. Each then has one caller,
    /// which LLVM inlines it into whatever its size.
    fn run<Level>(self);
}

/// Runs `body` at the current level.
#[inline(always)]
pub(crate) fn dispatch_loop(body: impl Loop) {
    struct Kernel<L>(L);

    impl<L: Loop> WithSimd for Kernel<L> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: pulp::Simd>(self, _: S) {
            self.0.run::<S>();
        }
    }
    dispatch(Kernel(body));
}

#[inline(never)]
fn scalar<K: WithSimd>(kernel: K) -> K::Output {
    kernel.with_simd(pulp::Scalar::new())
}

/// pulp's own entry point leaves out `f16c`, without which half-precision casts are calls.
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
