//! Fourier transforms of rows, by RustFFT and realfft. Those take pairs where we keep two columns, so
//! each row passes through a buffer.

use super::dispatch::{self, Loop};
use super::uninit::{Slots, Writer};
use crate::scalar::{Precision, Real, cast, same_type};
use num_complex::Complex;
use pulp::bytemuck::{self, Pod};
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftDirection, FftNum, FftPlanner};
use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;

/// A thread keeps so many of its latest plans, with their buffers.
const KEPT_PLANS: usize = 8;
/// The most that their lengths may add up to.
const KEPT_LENGTH: usize = 1 << 21;

thread_local!(static PLANS: Cell<Vec<(usize, Box<dyn Any>)>> = const { Cell::new(Vec::new()) });

/// Which side of a transform is real. The other then has only the first half of its values.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Complex,
    FromReal,
    ToReal,
}

#[derive(Clone, Copy)]
pub(crate) struct Transform {
    pub(crate) kind: Kind,
    /// The length of the whole signal, which is not zero.
    pub(crate) len: usize,
    /// Whether the exponent is positive.
    pub(crate) is_inverse: bool,
    pub(crate) scale: f64,
}

impl Transform {
    /// The lengths of a row of the input, and of the output.
    pub(crate) fn lengths(&self) -> [usize; 2] {
        match self.kind {
            Kind::Complex => [self.len; 2],
            Kind::FromReal => [self.len, self.len / 2 + 1],
            Kind::ToReal => [self.len / 2 + 1, self.len],
        }
    }
}

type Rows<T> = for<'r, 'i> fn(
    &Transform,
    [&[T]; 2],
    &'r mut Slots<T>,
    &'i mut Slots<T>,
) -> (&'r mut [T], &'i mut [T]);

/// Fills the real and the imaginary parts of each row. Those that are not there are empty.
///
/// The work is compiled once, in this crate, so that a user's rebuild does not pay for it.
#[inline(always)]
pub(crate) fn rows<T: Real>() -> Rows<T> {
    macro_rules! compiled {
        ($T:ty) => {{
            #[inline(never)]
            fn rows<'r, 'i>(
                transform: &Transform,
                input: [&[$T]; 2],
                re: &'r mut Slots<$T>,
                im: &'i mut Slots<$T>,
            ) -> (&'r mut [$T], &'i mut [$T]) {
                let (mut re, mut im) = (Writer::new(re), Writer::new(im));
                with_plan(transform, |plan| {
                    plan.run(transform, input, &mut re, &mut im)
                });
                (re.finish(), im.finish())
            }
            same_type::<Rows<$T>, _>(rows)
        }};
    }
    if const { T::TYPE.has(Precision::Single) } {
        compiled!(f32)
    } else {
        compiled!(f64)
    }
}

enum Algorithm<T> {
    Complex(Arc<dyn Fft<T>>),
    FromReal(Arc<dyn RealToComplex<T>>),
    ToReal(Arc<dyn ComplexToReal<T>>),
}

struct Plan<T> {
    kind: Kind,
    algorithm: Algorithm<T>,
    /// The signal, the spectrum of a real one, and scratch, each from a multiple of 64 bytes on.
    buffer: Vec<Complex<T>>,
}

fn with_plan<T: Real + FftNum + Pod>(transform: &Transform, f: impl FnOnce(&mut Plan<T>)) {
    let mut plans = PLANS.try_with(Cell::take).unwrap_or_default();
    let fits = |(len, plan): &(usize, Box<dyn Any>)| {
        *len == transform.len
            && plan
                .downcast_ref()
                .is_some_and(|plan: &Plan<T>| plan.kind == transform.kind)
    };
    let (len, mut plan) = match plans.iter().rposition(fits) {
        Some(at) => plans.remove(at),
        None => (
            transform.len,
            Box::new(Plan::<T>::new(transform)) as Box<dyn Any>,
        ),
    };
    f(plan.downcast_mut().expect("it has this type"));
    if len <= KEPT_LENGTH {
        plans.push((len, plan));
    }
    while plans.len() > KEPT_PLANS || plans.iter().map(|plan| plan.0).sum::<usize>() > KEPT_LENGTH {
        plans.remove(0);
    }
    // A thread that is ending keeps none.
    let _ = PLANS.try_with(|kept| kept.set(plans));
}

impl<T: Real + FftNum + Pod> Plan<T> {
    fn new(&Transform { kind, len, .. }: &Transform) -> Self {
        let algorithm = match kind {
            Kind::Complex => {
                Algorithm::Complex(FftPlanner::new().plan_fft(len, FftDirection::Forward))
            }
            Kind::FromReal => Algorithm::FromReal(RealFftPlanner::new().plan_fft_forward(len)),
            Kind::ToReal => Algorithm::ToReal(RealFftPlanner::new().plan_fft_inverse(len)),
        };
        let scratch = match &algorithm {
            Algorithm::Complex(fft) => fft.get_inplace_scratch_len(),
            Algorithm::FromReal(fft) => fft.get_scratch_len(),
            Algorithm::ToReal(fft) => fft.get_scratch_len(),
        };
        Self {
            kind,
            algorithm,
            buffer: vec![Complex::new(T::ZERO, T::ZERO); len + scratch + 64],
        }
    }

    fn run<'r, 'i>(
        &mut self,
        transform: &Transform,
        [re, im]: [&[T]; 2],
        real: &mut Writer<'r, T>,
        imaginary: &mut Writer<'i, T>,
    ) {
        let (len, [row_len, _]) = (transform.len, transform.lengths());
        let start = self.buffer.as_ptr().align_offset(64) % 8;
        let signal_len = if self.kind == Kind::Complex {
            len
        } else {
            len.div_ceil(2)
        };
        let (signal, rest) = self.buffer[start..].split_at_mut(signal_len.next_multiple_of(8));
        let half = if self.kind == Kind::Complex {
            0
        } else {
            len / 2 + 1
        };
        let (spectrum, scratch) = rest.split_at_mut(half.next_multiple_of(8));
        let spectrum = &mut spectrum[..half];
        // Conjugating what goes in and what comes out turns a transform's direction.
        let turned = transform.is_inverse != (self.kind == Kind::ToReal);
        let (sign, scale): (T, T) = (cast(if turned { -1 } else { 1 }), cast(transform.scale));
        for (number, re) in re.chunks_exact(row_len).enumerate() {
            let im = im.get(number * row_len..(number + 1) * row_len);
            let results = match &self.algorithm {
                Algorithm::Complex(fft) => {
                    dispatch::fft_staging(Join {
                        pairs: signal,
                        re,
                        im,
                        sign,
                    });
                    fft.process_with_scratch(&mut signal[..len], scratch);
                    &signal[..len]
                }
                Algorithm::FromReal(fft) => {
                    let signal = &mut bytemuck::cast_slice_mut(signal)[..len];
                    signal.copy_from_slice(re);
                    fft.process_with_scratch(signal, spectrum, scratch)
                        .expect("the lengths are the plan's");
                    &*spectrum
                }
                Algorithm::ToReal(fft) => {
                    dispatch::fft_staging(Join {
                        pairs: spectrum,
                        re,
                        im,
                        sign,
                    });
                    // A real signal has no imaginary part at these frequencies. NumPy ignores them too.
                    spectrum[0].im = T::ZERO;
                    if len.is_multiple_of(2) {
                        spectrum[half - 1].im = T::ZERO;
                    }
                    let signal: &mut [T] = &mut bytemuck::cast_slice_mut(signal)[..len];
                    fft.process_with_scratch(spectrum, signal, scratch)
                        .expect("the lengths are the plan's");
                    real.extend_with(len, |at| [signal[at] * scale]);
                    continue;
                }
            };
            dispatch::fft_staging(Part {
                pairs: results,
                real,
                imaginary,
                scales: [scale, scale * sign],
            });
        }
    }
}

struct Join<'a, T> {
    pairs: &'a mut [Complex<T>],
    re: &'a [T],
    im: Option<&'a [T]>,
    sign: T,
}

impl<T: Real> Loop for Join<'_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        let pairs = self.pairs.iter_mut().zip(self.re);
        match self.im {
            Some(im) => pairs
                .zip(im)
                .for_each(|((pair, &re), &im)| *pair = Complex::new(re, im * self.sign)),
            None => pairs.for_each(|(pair, &re)| *pair = Complex::new(re, T::ZERO)),
        }
    }
}

struct Part<'a, 'r, 'i, T> {
    pairs: &'a [Complex<T>],
    real: &'a mut Writer<'r, T>,
    imaginary: &'a mut Writer<'i, T>,
    scales: [T; 2],
}

impl<T: Real> Loop for Part<'_, '_, '_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        let [re, im] = self.scales;
        self.real.extend_both(
            self.imaginary,
            self.pairs,
            #[inline(always)]
            |pair| [pair.re * re, pair.im * im],
        );
    }
}
