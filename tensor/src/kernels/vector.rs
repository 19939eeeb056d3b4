//! One register of floats, at any level. Explicit SIMD kernels are written once against it.

use crate::scalar::Float;
use pulp::Simd;
use pulp::bytemuck::{Pod, cast_slice, pod_read_unaligned};

/// The floats that processors have vectors of.
pub(super) trait Native: Float + Pod {
    type Vector<S: Simd>: Vector<Scalar = Self, Simd = S>;
}

/// [`WIDTH`](Self::WIDTH) floats, with the proof that the processor can compute on them.
pub(super) trait Vector: Copy {
    type Scalar: Native;
    type Simd: Simd;
    /// The `WIDTH` floats alone.
    type Register: Pod;
    const WIDTH: usize;

    fn splat(simd: Self::Simd, x: Self::Scalar) -> Self;

    fn from_register(simd: Self::Simd, register: Self::Register) -> Self;

    fn register(self) -> Self::Register;

    fn add(self, other: Self) -> Self;

    fn sub(self, other: Self) -> Self;

    /// `self * factor + term`, fused where the level can.
    fn mul_add(self, factor: Self, term: Self) -> Self;

    /// The greater of each pair. Levels differ on NaN, so callers must look for it themselves.
    fn max(self, other: Self) -> Self;

    /// The lesser of each pair. See [`max`](Self::max) for NaN.
    fn min(self, other: Self) -> Self;

    fn reduce_sum(self) -> Self::Scalar;

    /// The greatest lane. See [`max`](Self::max) for NaN.
    fn reduce_max(self) -> Self::Scalar;

    /// The least lane. See [`max`](Self::max) for NaN.
    fn reduce_min(self) -> Self::Scalar;

    /// Vector number `index` of `values`.
    #[inline(always)]
    fn load(simd: Self::Simd, values: &[Self::Scalar], index: usize) -> Self {
        let values = &values[index * Self::WIDTH..][..Self::WIDTH];
        Self::from_register(simd, pod_read_unaligned(cast_slice(values)))
    }

    /// Overwrites vector number `index` of `values`.
    #[inline(always)]
    fn store(self, values: &mut [Self::Scalar], index: usize) {
        values[index * Self::WIDTH..][..Self::WIDTH]
            .copy_from_slice(cast_slice(&[self.register()]));
    }
}

macro_rules! vector {
    ($name:ident, $float:ty, $vector:ident, $splat:ident, $add:ident, $mul_add:ident, $max:ident,
        $min:ident, $sub:ident, $reduce_sum:ident, $reduce_max:ident, $reduce_min:ident) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name<S: Simd>(S, S::$vector);

        impl Native for $float {
            type Vector<S: Simd> = $name<S>;
        }

        impl<S: Simd> Vector for $name<S> {
            type Scalar = $float;
            type Simd = S;
            type Register = S::$vector;
            const WIDTH: usize = size_of::<S::$vector>() / size_of::<$float>();

            #[inline(always)]
            fn splat(simd: S, x: $float) -> Self {
                Self(simd, simd.$splat(x))
            }
            #[inline(always)]
            fn from_register(simd: S, register: S::$vector) -> Self {
                Self(simd, register)
            }
            #[inline(always)]
            fn register(self) -> S::$vector {
                self.1
            }
            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self(self.0, self.0.$add(self.1, other.1))
            }
            #[inline(always)]
            fn mul_add(self, factor: Self, term: Self) -> Self {
                Self(self.0, self.0.$mul_add(self.1, factor.1, term.1))
            }
            #[inline(always)]
            fn max(self, other: Self) -> Self {
                Self(self.0, self.0.$max(self.1, other.1))
            }
            #[inline(always)]
            fn min(self, other: Self) -> Self {
                Self(self.0, self.0.$min(self.1, other.1))
            }
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self(self.0, self.0.$sub(self.1, other.1))
            }
            #[inline(always)]
            fn reduce_min(self) -> $float {
                self.0.$reduce_min(self.1)
            }
            #[inline(always)]
            fn reduce_sum(self) -> $float {
                self.0.$reduce_sum(self.1)
            }
            #[inline(always)]
            fn reduce_max(self) -> $float {
                self.0.$reduce_max(self.1)
            }
        }
    };
}

vector! {
    F32s, f32, f32s, splat_f32s, add_f32s, mul_add_e_f32s, max_f32s,
    min_f32s, sub_f32s, reduce_sum_f32s, reduce_max_f32s, reduce_min_f32s
}
vector! {
    F64s, f64, f64s, splat_f64s, add_f64s, mul_add_e_f64s, max_f64s,
    min_f64s, sub_f64s, reduce_sum_f64s, reduce_max_f64s, reduce_min_f64s
}

/// Asks for the cache line of `address`, which may be any address.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Independent accumulators, enough to hide the latency of an addition.
pub(super) const CHAINS: usize = 8;

#[inline(always)]
pub(super) fn sum_of_chains<V: Vector>([a, b, c, d, e, f, g, h]: [V; CHAINS]) -> V {
    a.add(b).add(c.add(d)).add(e.add(f).add(g.add(h)))
}
