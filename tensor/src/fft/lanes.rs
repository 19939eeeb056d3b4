//! A transform of each lane along one axis, whatever the shape.

use super::{Norm, Sample};
use crate::element::Element;
use crate::kernels::DynView;
use crate::kernels::fft::{Kind, Transform, rows};
use crate::kernels::geometry::too_large;
use crate::ops::complex::from_parts;
use crate::scalar::Real;
use crate::shape::{self, Dyn, MAX_RANK};
use crate::tensor::{Tensor, View};
use num_complex::Complex;

type Flat<T> = Tensor<T, (Dyn,)>;

pub(super) fn transform(kind: Kind, len: usize, is_inverse: bool, norm: Norm) -> Transform {
    let scale = match (norm, is_inverse) {
        (Norm::Ortho, _) => (len as f64).sqrt().recip(),
        (Norm::Backward, true) | (Norm::Forward, false) => (len as f64).recip(),
        _ => 1.0,
    };
    Transform {
        kind,
        len,
        is_inverse,
        scale,
    }
}

#[track_caller]
fn dense<T: Element>(cells: &DynView<'_, T>) -> Flat<T> {
    Tensor::build((Dyn::new(cells.len()),), |output| output.copy(cells))
}

/// The real and the imaginary parts of the result, in row-major order. A real result has no second.
///
/// Lanes along any axis but the last are transposed into rows, and back.
#[track_caller]
pub(super) fn along<X: Sample>(
    cells: &DynView<'_, X>,
    axis: usize,
    transform: Transform,
) -> [Flat<X::Real>; 2] {
    let (mut sizes, rank) = ([0; MAX_RANK], cells.sizes().len());
    let sizes = &mut sizes[..rank];
    sizes.copy_from_slice(cells.sizes());
    sizes[axis] = transform.lengths()[1];
    let Some(count) = shape::checked_count(sizes) else {
        too_large(sizes)
    };
    let shapes = [
        count,
        if transform.kind == Kind::ToReal {
            0
        } else {
            count
        },
    ]
    .map(|len| (Dyn::new(len),));
    if cells.len() == 0 || count == 0 {
        return shapes.map(Tensor::zeros_shaped);
    }

    let mut order: [usize; MAX_RANK] = std::array::from_fn(|axis| axis);
    order[axis..rank].rotate_left(1);
    let (lanes, copy) = (cells.permute(&order[..rank]), &mut None);
    let flat = lanes
        .merged(&[rank])
        .and_then(|flat| View::from_erased(&flat).try_into_dense().ok());
    let input = X::__parts(flat.unwrap_or_else(|| copy.insert(dense(&lanes)).view()));
    let mut im = None;
    let re = Tensor::from_kernel(shapes[0], |slots| {
        let mut re = None;
        im = Some(Tensor::from_kernel(shapes[1], |second| {
            let filled = rows()(&transform, input, slots, second);
            re = Some(filled.0);
            filled.1
        }));
        re.expect("the kernel has run")
    });
    let parts = [re, im.expect("the kernel has run")];

    let [outer, _, inner] = shape::around(sizes, axis..axis + 1);
    parts.map(|part| match inner > 1 && !part.is_empty() {
        true => dense(
            &part
                .erased()
                .reshaped(&[outer, inner, sizes[axis]])
                .permute(&[0, 2, 1]),
        ),
        false => part,
    })
}

/// Transforms the complex `cells`, of these `sizes`, along each of the `axes`.
#[track_caller]
pub(super) fn along_each<T: Real>(
    mut cells: Flat<Complex<T>>,
    sizes: &[usize],
    axes: std::ops::Range<usize>,
    is_inverse: bool,
    norm: Norm,
) -> Flat<Complex<T>> {
    for axis in axes {
        let [re, im] = along(
            &cells.erased().reshaped(sizes),
            axis,
            transform(Kind::Complex, sizes[axis], is_inverse, norm),
        );
        cells = from_parts(re, im);
    }
    cells
}
