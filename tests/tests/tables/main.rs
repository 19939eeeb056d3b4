//! Sorting, selecting, counting and growing beside the same on a `Vec`, and Arrow and Parquet.

#[cfg(feature = "parquet")]
mod arrow;
mod counting;
mod growing;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "parquet")]
mod peers;
mod printing;
mod selecting;
mod sorting;

use fastrand::Rng;
use std::cmp::Ordering;
use tensor::prelude::*;

#[derive(Element, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Buy,
    Sell,
}

#[derive(Element, Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Order {
    Market,
    Limit { price: f32 },
    Stop(f64, u8),
}

#[derive(Element, Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Venue {
    id: u16,
    open: bool,
}

#[derive(Element, Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Trade {
    time: i64,
    side: Side,
    price: f64,
    size: Option<u32>,
    quotes: [f32; 2],
    venue: Venue,
    order: Order,
}

type Column<T> = Tensor<T, Shape![_]>;
type Matrix<'a, T> = View<'a, T, Shape![_, _], Strided>;

/// `peers/tables.py` makes the same rows.
fn trade(i: usize) -> Trade {
    Trade {
        time: 1_700_000_000_000_000 + (i * 7919 % 1000) as i64,
        side: [Side::Buy, Side::Sell, Side::Sell][i % 3],
        price: (i * 37 % 101) as f64 / 4.0,
        size: (i % 5 != 1).then_some(i as u32),
        quotes: [i as f32, -0.5],
        venue: Venue {
            id: (i % 7) as u16,
            open: i.is_multiple_of(2),
        },
        order: match i % 4 {
            0 => Order::Limit { price: i as f32 },
            1 => Order::Stop(0.25, i as u8),
            _ => Order::Market,
        },
    }
}

fn trades(len: usize) -> Column<Trade> {
    (0..len).map(trade).collect()
}

/// NumPy's order.
fn nan_last<T: PartialOrd>(a: &T, b: &T) -> Ordering {
    let is_nan = |x: &T| x.partial_cmp(x).is_none();
    a.partial_cmp(b).unwrap_or(is_nan(a).cmp(&is_nan(b)))
}

/// Values with many ties, with all of the type's bits, or at its extremes.
fn hostile<T: Scalar>(rng: &mut Rng, len: usize) -> Column<T> {
    let extremes = [
        f64::NAN,
        -f64::NAN,
        0.0,
        -0.0,
        f64::INFINITY,
        -f64::INFINITY,
        5e-324,
        1e-45,
        1.0,
    ];
    let (family, offset) = (rng.u8(..5), rng.i64(..));
    match family {
        0 => Column::from_iter((0..len).map(|_| rng.i64(..))).astype(),
        1 => Column::from_iter((0..len).map(|_| offset.wrapping_add(rng.i64(-3..3)))).astype(),
        2 => Column::from_iter((0..len).map(|_| 1.0 + rng.f64() * 1e-13)).astype(),
        3 => Column::from_iter((0..len).map(|_| rng.f64() * 200.0 - 100.0)).astype(),
        _ => Column::from_iter((0..len).map(|_| extremes[rng.usize(..extremes.len())])).astype(),
    }
}

/// Runs `check` on dense, transposed, flipped and stepped views of matrices of many sizes.
fn on_views<T: Scalar>(seed: u64, mut check: impl FnMut(Matrix<T>, &mut Rng)) {
    let mut rng = Rng::with_seed(seed);
    for round in 0..40 {
        let (rows, columns) = (rng.usize(..5), rng.usize(..[4, 40, 700][round % 3]));
        let cells = hostile::<T>(&mut rng, rows * columns).to_vec();
        let x = Tensor::from_vec_shaped(shape![_ = rows, _ = columns], cells).unwrap();
        let view = match round % 4 {
            0 => x.view().into_strided(),
            1 => x.t(),
            2 => x.view().flip::<1>(),
            _ => x.view().step_by::<1>(2),
        };
        check(view, &mut rng);
    }
}

/// Equality that tells the zeros apart, and holds for NaN.
#[track_caller]
fn assert_same<T: std::fmt::Debug>(found: T, expected: T) {
    assert_eq!(format!("{found:?}"), format!("{expected:?}"));
}
