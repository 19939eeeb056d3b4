use super::*;
use crate::kernels::testing::{at_every_level, filled};

/// The known answers of Random123 for `philox4x32 10`.
#[test]
fn blocks_are_the_published_ones() {
    let ones = u64::MAX;
    for (number, call, seed, words) in [
        (0, 0, 0, [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]),
        (
            ones,
            ones,
            ones,
            [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd],
        ),
        (
            0x85a308d3_243f6a88,
            0x03707344_13198a2e,
            0x299f31d0_a4093822,
            [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1],
        ),
    ] {
        assert_eq!(Stream { seed, call }.block(number), words);
    }
}

#[test]
fn vectors_give_the_same_blocks_across_a_carry() {
    let (stream, first) = (
        Stream {
            seed: 0x0123_4567_89ab_cdef,
            call: 5 << 40 | 3,
        },
        (1 << 32) - 7,
    );
    at_every_level(|| {
        let mut groups = [[[0; 4]; GROUP]; 2];
        stream.fill(first, &mut groups);
        assert!(
            (first..)
                .zip(groups.as_flattened())
                .all(|(number, &block)| block == stream.block(number))
        );
    });
}

#[test]
fn a_value_depends_on_its_number_alone() {
    fn check<T: Scalar>(kernel: impl Fn(&mut Slots<T>, Cells) -> &mut [T]) {
        let stream = Stream { seed: 9, call: 2 };
        let whole = filled(3000, |output| kernel(output, stream.into()));
        at_every_level(|| {
            for (start, len, step) in [(0, 3000, 0), (1, 1, 3), (7, 601, 1001), (2, 6, 11)] {
                let runs = whole[start..]
                    .chunks(step.max(len))
                    .filter_map(|run| run.get(..len));
                let expected = Vec::from_iter(runs.flatten().copied());
                let cells = Cells {
                    stream,
                    start,
                    len,
                    step,
                };
                assert!(filled(expected.len(), |output| kernel(output, cells)) == expected);
            }
        });
    }
    check(uniform::<half::f16>);
    check(uniform::<f32>);
    check(uniform::<f64>);
    check(normal::<f32>);
    check(normal::<f64>);
    check(|output, cells| integers(output, cells, (-5i8, 100)));
    check(|output, cells| integers(output, cells, (0u64, 1 << 64)));
    check(|output, cells| bernoulli(output, cells, 0.3));
}

#[test]
fn the_extreme_words_give_finite_normal_values() {
    let (x, y) = gaussian::single::pair(gaussian::single::ln(power_of_two(-32) as f32), 0.0, 0);
    assert!((x - 6.660_437).abs() < 1e-5 && y == 0.0);
    assert_eq!(
        gaussian::single::pair(gaussian::single::ln(fraction(u32::MAX, 31)), -1.0, 3),
        (0.0, 0.0)
    );
    assert_eq!(long_fraction([u32::MAX; 2]), 1.0 - f64::EPSILON / 2.0);
    assert_eq!(below([u32::MAX; 4], 1 << 64), u64::MAX);
}
