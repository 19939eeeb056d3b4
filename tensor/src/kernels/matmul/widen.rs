//! Reads 16-bit floats straight into a vector of `f32`.
#![allow(unsafe_code)]

use super::tile::read;
use crate::kernels::vector::Vector;
use crate::scalar::{Scalar, cast};
use pulp::Simd;

#[derive(Clone, Copy)]
pub(super) struct Widener<S> {
    simd: S,
    #[cfg(target_arch = "x86_64")]
    f16c: Option<crate::kernels::dispatch::F16c>,
}

impl<S: Simd> Widener<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        #[cfg(target_arch = "x86_64")]
        let f16c = (S::F32_LANES >= 8)
            .then(|| crate::kernels::dispatch::F16c::of(simd).expect("the level has it"));
        Self {
            simd,
            #[cfg(target_arch = "x86_64")]
            f16c,
        }
    }

    /// # Safety
    /// `V::WIDTH` values must be readable at `from`.
    #[inline(always)]
    pub(super) unsafe fn read<W: Scalar, V: Vector<Simd = S>>(self, from: *const W) -> V {
        if const { W::TYPE as u8 == V::Scalar::TYPE as u8 } {
            // SAFETY: the types are the same, and the caller vouches for the values.
            return unsafe { read(self.simd, from.cast()) };
        }
        // SAFETY: the caller vouches for the values.
        let (values, mut wide) = (
            unsafe { std::slice::from_raw_parts(from, V::WIDTH) },
            [V::Scalar::ZERO; 16],
        );
        #[cfg(target_arch = "x86_64")]
        if let (Some(halves), Some(f16c)) =
            (crate::scalar::cast_slice::<W, half::f16>(values), self.f16c)
        {
            use half::slice::HalfFloatSliceExt;
            let bits = halves.reinterpret_cast().as_chunks::<8>().0;
            for (wide, &bits) in wide.as_chunks_mut::<8>().0.iter_mut().zip(bits) {
                *wide = crate::scalar::same_type(f16c.widen(bits));
            }
            return V::load(self.simd, &wide, 0);
        }
        for (wide, &value) in wide.iter_mut().zip(values) {
            *wide = cast(value);
        }
        V::load(self.simd, &wide, 0)
    }

    /// Vector number `index` of `values`.
    #[inline(always)]
    pub(super) fn load<W: Scalar, V: Vector<Simd = S>>(self, values: &[W], index: usize) -> V {
        // SAFETY: the slice has been cut to one vector.
        unsafe { self.read(values[index * V::WIDTH..][..V::WIDTH].as_ptr()) }
    }
}
