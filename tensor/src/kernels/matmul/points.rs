//! Many points of two, three or four coordinates, times a square matrix. A tile would be mostly empty, so
//! this is vectorised across the points.

use crate::kernels::dispatch::{self, Loop};
use crate::kernels::matrix::Matrix;
use crate::kernels::uninit::{self, Slots, Writer};
use crate::kernels::vector::Native;

pub(super) struct Points<'a, T> {
    coordinates: &'a [T],
    matrix: Matrix<'a, T>,
}

/// The product, if it is one of these.
#[inline(always)]
pub(super) fn of<'a, T: Native>(a: Matrix<'a, T>, matrix: Matrix<'a, T>) -> Option<Points<'a, T>> {
    if matrix.width() > 4 || matrix.width() < 2 || a.width() != matrix.width() || a.height() < 32 {
        return None;
    }
    Some(Points {
        coordinates: a.joined(a.height())?.row(0).as_slice()?,
        matrix,
    })
}

impl<T: Native> Points<'_, T> {
    #[inline(never)]
    pub(super) fn transform(self, c: &mut Slots<T>) -> &mut [T] {
        let Self {
            coordinates,
            matrix,
        } = self;
        uninit::fill_in_parallel(
            c,
            matrix.width(),
            2 * size_of_val(coordinates),
            |start, part| {
                let (coordinates, mut output) =
                    (&coordinates[start..][..part.len()], Writer::new(part));
                dispatch::points(Transform(
                    Points {
                        coordinates,
                        matrix,
                    },
                    &mut output,
                ));
                output.finish()
            },
        )
    }
}

struct Transform<'a, 'o, T>(Points<'a, T>, &'a mut Writer<'o, T>);

impl<T: Native> Loop for Transform<'_, '_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        match self.0.matrix.width() {
            2 => self.sized::<2>(),
            3 => self.sized::<3>(),
            _ => self.sized::<4>(),
        }
    }
}

impl<T: Native> Transform<'_, '_, T> {
    #[inline(always)]
    fn sized<const N: usize>(self) {
        let Self(
            Points {
                coordinates,
                matrix,
            },
            output,
        ) = self;
        let matrix: [[T; N]; N] =
            std::array::from_fn(|i| std::array::from_fn(|j| matrix.row(i).get(j)));
        let points = coordinates.as_chunks::<N>().0;
        output.extend_with(
            points.len(),
            #[inline(always)]
            |at| {
                let mut sums = [T::ZERO; N];
                for (j, sum) in sums.iter_mut().enumerate() {
                    *sum = (1..N).fold(points[at][0] * matrix[0][j], |sum, i| {
                        sum + points[at][i] * matrix[i][j]
                    });
                }
                sums
            },
        );
    }
}
