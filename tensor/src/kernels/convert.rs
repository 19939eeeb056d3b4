//! Slices of one scalar type as another.

use super::uninit::{self, Slots, Writer};
use super::{SimdLevel, dispatch};
use crate::scalar::{Scalar, ScalarType, cast};
use pulp::{Simd, WithSimd};

/// Whether the processor has an instruction for these types that the compiler does not find by
/// itself. If not, the elementwise kernel is as fast as [`convert`].
#[inline(always)]
pub(crate) fn has_instruction<T: Scalar, U: Scalar>() -> bool {
    is_f16_and_f32::<T, U>() && SimdLevel::current() >= SimdLevel::Avx2
}

pub(crate) const fn is_f16_and_f32<T: Scalar, U: Scalar>() -> bool {
    use ScalarType::{F16, F32};
    matches!((T::TYPE, U::TYPE), (F16, F32) | (F32, F16))
}

/// Fills `output` with as many `values`, converted.
pub(crate) fn convert<'a, T: Scalar, U: Scalar>(
    output: &'a mut Slots<U>,
    values: &[T],
) -> &'a mut [U] {
    uninit::fill_in_parallel(output, 1, values.len().saturating_mul(6), |start, part| {
        let values = &values[start..][..part.len()];
        let mut writer = Writer::new(part);
        append_converted(&mut writer, values);
        writer.finish()
    })
}

/// Appends `values`, converted.
pub(super) fn append_converted<T: Scalar, U: Scalar>(output: &mut Writer<'_, U>, values: &[T]) {
    dispatch::convert(Convert(output, values));
}

struct Convert<'a, 'w, T, U>(&'a mut Writer<'w, U>, &'a [T]);

impl<T: Scalar, U: Scalar> WithSimd for Convert<'_, '_, T, U> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _simd: S) {
        let Self(output, values) = self;
        #[cfg(target_arch = "x86_64")]
        let values = if const { is_f16_and_f32::<T, U>() && S::F32_LANES >= 8 } {
            by_eights(dispatch::F16c::of(_simd), output, values)
        } else {
            values
        };
        output.extend_with(
            values.len(),
            #[inline(always)]
            |i| [cast(values[i])],
        );
    }
}

/// Converts between `f16` and `f32`, and gives the values that are left.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn by_eights<'a, T: Scalar, U: Scalar>(
    f16c: Option<dispatch::F16c>,
    output: &mut Writer<'_, U>,
    values: &'a [T],
) -> &'a [T] {
    use super::vector::prefetch;
    use crate::scalar::same_type;
    use half::f16;
    /// How many bytes ahead memory is prefetched.
    const AHEAD: usize = 2048;
    let Some(f16c) = f16c else { return values };
    let ((eights, rest), to) = (values.as_chunks::<8>(), output.next_address());
    output.extend_with::<8>(
        eights.len(),
        #[inline(always)]
        |i| {
            prefetch(eights[i].as_ptr().wrapping_byte_add(AHEAD));
            prefetch(to.wrapping_add(8 * i).wrapping_byte_add(AHEAD));
            if const { matches!(T::TYPE, ScalarType::F32) } {
                same_type(f16c.narrow(same_type(eights[i])).map(f16::from_bits))
            } else {
                same_type(f16c.widen(same_type::<_, [f16; 8]>(eights[i]).map(f16::to_bits)))
            }
        },
    );
    rest
}
