//! Random chains of shape operations, against a model that copies everything.

use fastrand::Rng;
use std::fmt::Debug;
use tensor::prelude::*;

type Any = Shape![_, _, _, _];
type Subject<T> = Tensor<T, Any, Owned, Strided>;
type Index = [usize; 4];

#[derive(Clone)]
struct Model<T> {
    sizes: Index,
    values: Vec<T>,
}

impl<T: Copy> Model<T> {
    fn new(sizes: Index, mut value: impl FnMut(Index) -> T) -> Self {
        let mut values = Vec::new();
        for i in 0..sizes[0] {
            for j in 0..sizes[1] {
                for k in 0..sizes[2] {
                    values.extend((0..sizes[3]).map(|l| value([i, j, k, l])));
                }
            }
        }
        Self { sizes, values }
    }

    fn get(&self, index: Index) -> T {
        self.values[(0..4).fold(0, |at, axis| at * self.sizes[axis] + index[axis])]
    }

    /// The given positions of one axis.
    fn take(&self, axis: usize, positions: impl IntoIterator<Item = usize>) -> Self {
        let positions = Vec::from_iter(positions);
        let sizes = with(self.sizes, axis, positions.len());
        Self::new(sizes, |index| {
            self.get(with(index, axis, positions[index[axis]]))
        })
    }

    fn permute(&self, order: Index) -> Self {
        let source = |axis| order.iter().position(|&old| old == axis).unwrap();
        Self::new(order.map(|old| self.sizes[old]), |index| {
            self.get([0, 1, 2, 3].map(|old| index[source(old)]))
        })
    }
}

fn with(mut index: Index, axis: usize, value: usize) -> Index {
    index[axis] = value;
    index
}

fn any([a, b, c, d]: Index) -> Any {
    shape![_ = a, _ = b, _ = c, _ = d]
}

/// One random operation along an axis, which the tensor knows as `$A` and the model as `$axis`.
macro_rules! along {
    ($A:literal, $axis:literal, $x:ident, $model:ident, $rng:ident) => {{
        let len = $model.sizes[$axis];
        let (mid, step) = ($rng.usize(0..=len), $rng.usize(1..4));
        let end = $rng.usize(mid..=len);
        let take = |positions: &mut dyn Iterator<Item = usize>| $model.take($axis, positions);
        match $rng.u8(0..11) {
            0 => (
                $x.slice::<$A>(mid..end).into_strided(),
                take(&mut (mid..end)),
            ),
            1 => ($x.step_by::<$A>(step), take(&mut (0..len).step_by(step))),
            2 => ($x.split_at::<$A>(mid).0.into_strided(), take(&mut (0..mid))),
            3 => (
                $x.split_at::<$A>(mid).1.into_strided(),
                take(&mut (mid..len)),
            ),
            4 if mid < len => {
                let picked = $x.iter_axis::<$A>().nth(mid).unwrap().unsqueeze::<$A>();
                (
                    picked.into_dyn::<$A, ()>().into_strided(),
                    take(&mut (mid..=mid)),
                )
            }
            5 if len > 0 => {
                let positions: Vec<_> = (0..$rng.usize(0..6)).map(|_| $rng.usize(0..len)).collect();
                let indices: Tensor<i16, _> = positions
                    .iter()
                    .map(|&at| at as i16 - if $rng.bool() { len as i16 } else { 0 })
                    .collect();
                (
                    $x.take::<$A>(indices).into_strided(),
                    take(&mut positions.into_iter()),
                )
            }
            6 if len < 8 => {
                let joined = $x.concat::<$A>($x.view().slice::<$A>(mid..).flip::<$A>());
                (
                    joined.into_strided(),
                    take(&mut (0..len).chain((mid..len).rev())),
                )
            }
            7 if len > 0 => {
                let pieces: Vec<_> = $x.view().iter_axis::<$A>().rev().collect();
                (
                    pieces.stack::<$A>().into_strided(),
                    take(&mut (0..len).rev()),
                )
            }
            8 if len >= 2 => {
                let last = $x.chunks_exact::<$A, 2>().0.next_back().unwrap();
                let end = len / 2 * 2;
                (
                    last.into_dyn::<$A, ()>().into_strided(),
                    take(&mut (end - 2..end)),
                )
            }
            9 if len == 1 => {
                let wide = $x
                    .broadcast_to(any(with($model.sizes, $axis, 3)))
                    .to_dense();
                (wide.into_strided(), take(&mut [0; 3].into_iter()))
            }
            _ => ($x.flip::<$A>(), take(&mut (0..len).rev())),
        }
    }};
}

fn step<T: Element>(x: Subject<T>, model: Model<T>, rng: &mut Rng) -> (Subject<T>, Model<T>) {
    match rng.u8(0..8) {
        0 => along!(0, 0, x, model, rng),
        1 => along!(-3, 1, x, model, rng),
        2 => along!(2, 2, x, model, rng),
        3 => along!(-1, 3, x, model, rng),
        4 => (x.transpose(), model.permute([0, 1, 3, 2])),
        5 => (x.permute::<1, 2, -1, 0>(), model.permute([1, 2, 3, 0])),
        6 => (
            rearrange!(x, "a b c d -> c a d b"),
            model.permute([2, 0, 3, 1]),
        ),
        _ => {
            let mut sizes = model.sizes;
            rng.shuffle(&mut sizes);
            (
                x.into_dense()
                    .reshape_to(any(sizes))
                    .unwrap()
                    .into_strided(),
                Model { sizes, ..model },
            )
        }
    }
}

fn agrees<T: Element + PartialEq + Debug>(value: impl Fn(u32) -> T) {
    let mut cells_seen = 0;
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let sizes = [(); 4].map(|()| {
            if rng.u8(0..30) == 0 {
                0
            } else {
                rng.usize(1..7)
            }
        });
        let mut model = Model::new(sizes, |_| value(rng.u32(..)));
        let mut x = Tensor::from_vec_shaped(any(sizes), model.values.clone())
            .unwrap()
            .into_strided();
        for _ in 0..8 {
            (x, model) = step(x, model, &mut rng);
            assert_eq!(x.sizes(), model.sizes, "seed {seed}");
            assert_eq!(x.to_vec(), model.values, "seed {seed}");
            assert_eq!(
                x.to_dense().iter().collect::<Vec<_>>(),
                model.values,
                "seed {seed}"
            );
            assert_eq!(
                Model::new(model.sizes, |index| x.get(index)).values,
                model.values
            );
            cells_seen += x.len();
        }
        // Writes land on the same cells that reads came from.
        let fresh = Model::new(model.sizes, |_| value(rng.u32(..)));
        x.assign(Tensor::from_vec_shaped(x.shape(), fresh.values.clone()).unwrap());
        let mut expected = fresh.values.iter();
        x.for_each_mut(|cell| assert_eq!(Some(&*cell), expected.next(), "seed {seed}"));
        assert_eq!(expected.next(), None);
    }
    assert!(cells_seen > 50_000, "the chains ran dry");
}

#[test]
fn scalars_of_each_width() {
    agrees(|bits| bits as u8);
    agrees(|bits| bits as i16);
    agrees(|bits| bits as f32);
    agrees(u64::from);
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Cell {
    rgb: [u8; 3],
    weight: f64,
    link: Option<[u16; 2]>,
    nothing: [f32; 0],
}

#[test]
fn records() {
    agrees(|bits| {
        let [r, g, b, a] = bits.to_le_bytes();
        let link = (a % 2 == 0).then_some([bits as u16, a.into()]);
        Cell {
            rgb: [r, g, b],
            weight: bits.into(),
            link,
            nothing: [],
        }
    });
}

#[test]
fn rank_eight() {
    let x = Tensor::<u32, Shape![2, 3, 1, 2, 3, 2, 2, 3]>::arange();
    let y = x
        .view()
        .permute::<7, 6, 5, 4, 3, 2, 1, 0>()
        .flip::<-8>()
        .to_dense();
    let expected =
        Tensor::<u32, Shape![3, 2, 2, 3, 2, 1, 3, 2]>::from_fn(|[h, g, f, e, d, c, b, a]| {
            x[[a, b, c, d, e, f, g, 2 - h]]
        });
    assert_eq!(y, expected);
    let cells = Tensor::<[u8; 2], _>::from_fn_shaped(x.shape(), |index| [x[index] as u8, 7]);
    let moved = cells.view().permute::<1, 0, 3, 2, 5, 4, 7, 6>();
    assert_eq!(moved.to_dense(), moved);
    assert_eq!(x.concat::<-1>(&x).sizes(), [2, 3, 1, 2, 3, 2, 2, 6]);
}

/// From 8 MiB on, a transpose of aligned rows is written past the caches.
#[test]
fn large_transposes() {
    let x = Tensor::<u32, Shape![3, 1040, 724]>::arange();
    assert!(x.t().to_dense() == x.t());
    let x = Tensor::<u8, Shape![4160, 2064]>::from_fn(|[i, j]| (i * 7 + j * 13 + i / 256) as u8);
    assert!(x.t().flip::<0>().to_dense() == x.t().flip::<0>());
}
