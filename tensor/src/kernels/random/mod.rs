//! Random values, each a function of a [`Stream`] and of its cell's number in the whole tensor.
//!
//! A value takes a fixed number of words, so there is no rejection, and any cell can be drawn alone.

mod gaussian;
mod philox;
#[cfg(test)]
mod tests;

pub(crate) use philox::Stream;

use super::dispatch::{self, Loop};
use super::uninit::{Slots, Writer, fill_in_parallel};
use crate::scalar::{
    Float, Integer, Precision, Scalar, ScalarType, cast, power_of_two, split_exponent,
};
use philox::GROUP;

/// The cells to draw: runs of `len`, of which the first is at `start`, and which lie `step` apart.
#[derive(Clone, Copy)]
pub(crate) struct Cells {
    pub(crate) stream: Stream,
    pub(crate) start: usize,
    pub(crate) len: usize,
    pub(crate) step: usize,
}

impl From<Stream> for Cells {
    /// All of a tensor.
    fn from(stream: Stream) -> Self {
        Self {
            stream,
            start: 0,
            len: usize::MAX,
            step: 0,
        }
    }
}

/// The blocks that are drawn at once.
const BLOCKS: usize = 256;

/// Fills `output`, where `convert` appends `per_block` values for each block that it is given.
fn from_blocks<T: Scalar>(
    output: &mut Slots<T>,
    cells: Cells,
    per_block: usize,
    convert: impl Fn(&[[u32; 4]], &mut Writer<'_, T>) + Sync,
) -> &mut [T] {
    let cost = output.len().saturating_mul(32);
    fill_in_parallel(output, 1, cost, |mut at, part| {
        let (end, mut part, mut groups) = (
            at + part.len(),
            Writer::new(part),
            [[[0; 4]; GROUP]; BLOCKS / GROUP],
        );
        while at < end {
            let number = cells.start + at / cells.len * cells.step + at % cells.len;
            let (skipped, left) = (
                number % per_block,
                (end - at).min(cells.len - at % cells.len),
            );
            let whole = if skipped == 0 {
                (left / per_block).min(BLOCKS)
            } else {
                0
            };
            cells.stream.fill(
                (number / per_block) as u64,
                &mut groups[..whole.max(1).div_ceil(GROUP)],
            );
            if whole > 0 {
                convert(&groups.as_flattened()[..whole], &mut part);
                at += whole * per_block;
            } else {
                let (mut values, count) = ([T::ZERO; 4], left.min(per_block - skipped));
                convert(&groups[0][..1], &mut Writer::over(&mut values));
                part.extend_from_slice(&values[skipped..][..count]);
                at += count;
            }
        }
        part.finish()
    })
}

/// Fills `output`, where `f` makes each value from `WORDS` words.
fn draw<T: Scalar, const WORDS: usize>(
    output: &mut Slots<T>,
    cells: Cells,
    f: impl Fn([u32; WORDS]) -> T + Sync,
) -> &mut [T] {
    from_blocks(output, cells, 4 / WORDS, |blocks, output| {
        dispatch::draws(Convert(blocks.as_flattened().as_chunks().0, output, &f))
    })
}

struct Convert<'a, 'o, Words, T, F>(&'a [Words], &'a mut Writer<'o, T>, &'a F);

impl<Words: Copy, T: Copy, F: Fn(Words) -> T> Loop for Convert<'_, '_, Words, T, F> {
    #[inline(always)]
    fn run<Level>(self) {
        let Self(words, output, f) = self;
        output.extend_with(
            words.len(),
            #[inline(always)]
            |at| [(*f)(words[at])],
        );
    }
}

/// The high `bits` of `word`, as a fraction. Signed conversions are the ones that vectorise.
#[inline(always)]
fn fraction(word: u32, bits: u32) -> f32 {
    (word >> (32 - bits)) as i32 as f32 * power_of_two(-i64::from(bits)) as f32
}

/// The high 53 bits of two words, as a fraction.
#[inline(always)]
fn long_fraction([low, high]: [u32; 2]) -> f64 {
    let rest = (high << 29 >> 8 | low >> 11) as i32;
    f64::from((high >> 3) as i32) * power_of_two(-29) + f64::from(rest) * power_of_two(-53)
}

#[inline(always)]
fn long([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// From zero to below one, in as many equal steps as the type has digits for.
pub(crate) fn uniform<T: Float>(output: &mut Slots<T>, cells: Cells) -> &mut [T] {
    if const { T::TYPE.has(Precision::Double) } {
        return draw(
            output,
            cells,
            #[inline(always)]
            |words| cast(long_fraction(words)),
        );
    }
    let digits = || match T::TYPE {
        ScalarType::F16 => half::f16::MANTISSA_DIGITS,
        ScalarType::Bf16 => half::bf16::MANTISSA_DIGITS,
        _ => f32::MANTISSA_DIGITS,
    };
    draw(
        output,
        cells,
        #[inline(always)]
        |[word]| cast(fraction(word, digits())),
    )
}

pub(crate) fn normal<T: Float>(output: &mut Slots<T>, cells: Cells) -> &mut [T] {
    let per_block = if T::TYPE.has(Precision::Double) { 2 } else { 4 };
    from_blocks(output, cells, per_block, |blocks, output| {
        dispatch::draws(Normal(blocks, output))
    })
}

/// The logarithms have a pass of their own, which shortens the chains of dependent operations. No pair
/// is passed as an array, which would make it one 64-bit integer, and halve the lanes of a vector.
struct Normal<'a, 'o, T>(&'a [[u32; 4]], &'a mut Writer<'o, T>);

impl<T: Float> Loop for Normal<'_, '_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        use gaussian::{double, single};
        let (Self(blocks, output), mut values) = (self, [[T::ZERO; 2]; 2 * BLOCKS]);
        if const { T::TYPE.has(Precision::Double) } {
            let mut logarithms = [0.0; BLOCKS];
            for (logarithm, words) in logarithms.iter_mut().zip(blocks) {
                *logarithm = double::ln(1.0 - long_fraction([words[0], words[1]]));
            }
            for ((pair, words), &logarithm) in values.iter_mut().zip(blocks).zip(&logarithms) {
                let (x, y) = double::pair(
                    logarithm,
                    2.0 * long_fraction([words[2], words[3]]) - 1.0,
                    words[2] & 3,
                );
                (pair[0], pair[1]) = (cast(x), cast(y));
            }
            output.extend_from_slice(values[..blocks.len()].as_flattened());
            return;
        }
        let (mut logarithms, pairs) = ([0.0; 2 * BLOCKS], blocks.as_flattened().as_chunks::<2>().0);
        // All bits go into the radius, since its least values make the tails.
        for (logarithm, words) in logarithms.iter_mut().zip(pairs) {
            *logarithm = single::ln(fraction(words[0], 31) + power_of_two(-32) as f32);
        }
        for ((pair, words), &logarithm) in values.iter_mut().zip(pairs).zip(&logarithms) {
            let (x, y) = single::pair(
                logarithm,
                (words[1] & !3 | 2) as i32 as f32 * power_of_two(-31) as f32,
                words[1] & 3,
            );
            (pair[0], pair[1]) = (cast(x), cast(y));
        }
        output.extend_from_slice(values[..pairs.len()].as_flattened());
    }
}

/// A number below `count`, from 128 random bits.
#[inline(always)]
pub(crate) fn below([a, b, c, d]: [u32; 4], count: u128) -> u64 {
    ((u128::from(long([c, d])) * count + ((u128::from(long([a, b])) * count) >> 64)) >> 64) as u64
}

/// `count` integers from `least` on. No probability is off by more than one part in 2³².
pub(crate) fn integers<T: Integer>(
    output: &mut Slots<T>,
    cells: Cells,
    (least, count): (T, u128),
) -> &mut [T] {
    if count > 1 << 32 {
        return draw(
            output,
            cells,
            #[inline(always)]
            move |words| T::plus(least, cast(below(words, count))),
        );
    }
    let count = count as u64;
    draw(
        output,
        cells,
        #[inline(always)]
        move |[low, high]| {
            T::plus(
                least,
                cast((u64::from(high) * count + ((u64::from(low) * count) >> 32)) >> 32),
            )
        },
    )
}

/// Where the `f64` that [`uniform`] draws is below `probability`.
pub(crate) fn bernoulli(output: &mut Slots<bool>, cells: Cells, probability: f64) -> &mut [bool] {
    draw(
        output,
        cells,
        #[inline(always)]
        move |words| long_fraction(words) < probability,
    )
}

/// How many of the ascending `shares` are not above the `f64` that [`uniform`] draws.
pub(crate) fn categories<'a>(
    output: &'a mut Slots<i64>,
    cells: Cells,
    shares: &[f64],
) -> &'a mut [i64] {
    draw(output, cells, |words| {
        shares.partition_point(|&share| share <= long_fraction(words)) as i64
    })
}

/// The logarithm of when an event of this positive `rate` first happens. Events in that order are a
/// weighted draw without replacement.
pub(crate) fn log_arrival([low, high, ..]: [u32; 4], rate: f64) -> f64 {
    use gaussian::double::ln;
    let wait = -ln(1.0 - long_fraction([low | 1 << 11, high]));
    let (fraction, exponent) = split_exponent(rate);
    ln(wait / fraction) - exponent as f64 * std::f64::consts::LN_2
}
