//! Solves a batch of small systems with one in each lane of a vector.

use super::Fault;
use super::small::{Lu, Rows};
use crate::kernels::DynView;
use crate::kernels::dispatch::{self, Loop};
use crate::kernels::uninit::copy_into;
use crate::scalar::{Real, cast};

/// The systems that are solved at once.
const LANES: usize = 32;

/// A matrix for each lane.
type Block<T, const N: usize> = Rows<[T; LANES], N>;

/// Solves into `x` for the right sides `b`, or inverts if there are none. Both have a matrix for each of
/// `a`. It gives `None` unless those are dense, and have two, three or four rows.
pub(crate) fn solve<T: Real>(
    a: &DynView<'_, T>,
    b: Option<&DynView<'_, T>>,
    x: &mut [T],
) -> Option<Result<(), (usize, Fault)>> {
    let solve = match a.sizes().last()? {
        2 => solve_sized::<T, 2>,
        3 => solve_sized::<T, 3>,
        4 => solve_sized::<T, 4>,
        _ => return None,
    };
    let a = a.as_slice()?;
    if x.is_empty() || b.is_some_and(|b| b.len() != x.len()) {
        return None;
    }
    if let Some(b) = b {
        copy_into(x, b);
    }
    Some(solve(a, x, b.is_none()))
}

fn solve_sized<T: Real, const N: usize>(
    a: &[T],
    x: &mut [T],
    inverts: bool,
) -> Result<(), (usize, Fault)> {
    let (a, mut failed) = (a.as_chunks::<N>().0.as_chunks::<N>().0, None);
    dispatch::small_solves(Solve {
        a,
        x,
        inverts,
        failed: &mut failed,
    });
    failed.map_or(Ok(()), |number| Err((number, Lu::fault(a[number]))))
}

struct Solve<'a, T, const N: usize> {
    a: &'a [Rows<T, N>],
    x: &'a mut [T],
    inverts: bool,
    failed: &'a mut Option<usize>,
}

#[inline(always)]
fn get<T: Real, const N: usize>(block: &Block<T, N>, lane: usize) -> Rows<T, N> {
    let mut matrix = [[T::ZERO; N]; N];
    for at in 0..N * N {
        matrix[at / N][at % N] = block[at / N][at % N][lane];
    }
    matrix
}

#[inline(always)]
fn put<T: Real, const N: usize>(block: &mut Block<T, N>, lane: usize, matrix: &Rows<T, N>) {
    for at in 0..N * N {
        block[at / N][at % N][lane] = matrix[at / N][at % N];
    }
}

impl<T: Real, const N: usize> Loop for Solve<'_, T, N> {
    #[inline(always)]
    fn run<Level>(self) {
        let columns = self.x.len() / self.a.len() / N;
        let [mut factors, mut exchanges] = [[[[T::ZERO; LANES]; N]; N]; 2];
        let (mut column, mut sound) = ([[T::ZERO; LANES]; N], [T::ZERO; LANES]);
        for (number, (a, x)) in self
            .a
            .chunks(LANES)
            .zip(self.x.chunks_mut(LANES * N * columns))
            .enumerate()
        {
            for (lane, matrix) in (0..LANES).zip(a) {
                put(&mut factors, lane, matrix);
            }
            for (lane, sound) in sound.iter_mut().enumerate() {
                let lu = Lu::of(get(&factors, lane));
                put(&mut factors, lane, &lu.factors);
                put(&mut exchanges, lane, &lu.exchanges);
                *sound = cast(lu.is_invertible());
            }
            if let Some(lane) = sound[..a.len()].iter().position(|&sound| sound == T::ZERO) {
                *self.failed = Some(number * LANES + lane);
                return;
            }
            for j in 0..columns {
                for (lane, x) in (0..LANES).zip(x.chunks_exact(N * columns)) {
                    for i in 0..N {
                        column[i][lane] = if self.inverts {
                            cast(i == j)
                        } else {
                            x[i * columns + j]
                        };
                    }
                }
                #[expect(clippy::needless_range_loop, reason = "`lane` indexes three blocks")]
                for lane in 0..LANES {
                    let lu = Lu {
                        factors: get(&factors, lane),
                        exchanges: get(&exchanges, lane),
                    };
                    let solution = lu.solve(std::array::from_fn(|i| column[i][lane]));
                    for i in 0..N {
                        column[i][lane] = solution[i];
                    }
                }
                for (lane, x) in (0..LANES).zip(x.chunks_exact_mut(N * columns)) {
                    for i in 0..N {
                        x[i * columns + j] = column[i][lane];
                    }
                }
            }
        }
    }
}
