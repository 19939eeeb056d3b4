//! Whole runs: their memory, resuming them, and spreading them over ranks.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use tensor::grad::{Adam, AdamW, Params, Sgd, grad};
use tensor::{prelude::*, random::Rng, safetensors, sharded::Team};

thread_local! {
    /// The bytes that this thread holds, and the most that it has.
    static BYTES: Cell<[isize; 2]> = const { Cell::new([0; 2]) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[allow(unsafe_code)]
// SAFETY: each call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let [now, most] = BYTES.get();
        BYTES.set([
            now + layout.size() as isize,
            most.max(now + layout.size() as isize),
        ]);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        let [now, most] = BYTES.get();
        BYTES.set([now - layout.size() as isize, most]);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Below the size at which freed blocks are kept.
type Cells = Tensor<f64, Shape![7000]>;

/// The most tensors of `Cells` that `loss` and its gradient hold at once.
fn peak(loss: impl FnOnce(&mut Cells) -> Tensor<f64, ()>) -> isize {
    let (mut x, [before, _]) = (Cells::ones(), BYTES.get());
    BYTES.set([before; 2]);
    drop(grad(&mut x, loss));
    assert_eq!(BYTES.get()[0] / 1000, before / 1000);
    (BYTES.get()[1] - before) / 56_000
}

#[test]
fn the_tape_keeps_only_what_a_rule_reads_and_frees_it_on_the_way_back() {
    assert!(peak(|x| (0..20).fold(x.clone(), |y, _| -y * 0.5 + 1.0).sum_all()) <= 2);
    assert!((20..=22).contains(&peak(|x| {
        (0..20).fold(x.clone(), |y, _| (y * 0.5).tanh()).sum_all()
    })));

    // By the time of the first operation's rule, the results that the later ones kept are gone.
    peak(|x| {
        let before = BYTES.get()[0];
        let first = tensor::grad::custom(
            (&*x,),
            |(x,)| x.to_dense(),
            move |_, g| {
                assert!(BYTES.get()[0] - before < 2 * 56_000);
                (g,)
            },
        );
        (0..20).fold(first, |y, _| y.tanh()).sum_all()
    });
}

#[test]
fn memory_is_flat_over_10_000_steps() {
    let mut x = tensor![1.0, 2.0];
    let (mut adam, mut held) = (Adam::new(&x, 0.01), [0; 2]);
    for step in 0..10_000 {
        let (_, gradient) = grad(&mut x, |x| (x.view().exp() * &*x).sum_all());
        adam.step(&mut x, &gradient);
        held[usize::from(step > 10)] = BYTES.get()[0];
    }
    // Another thread's call may lengthen the list of tapes.
    assert!((held[1] - held[0]).abs() < 500, "{held:?}");
    x.assert_allclose(-1.0, 1e-2, 0.0);
}

#[derive(Clone, Data, Debug, Params, PartialEq)]
struct Network {
    hidden: Tensor<f32, Shape![3, 5]>,
    output: Tensor<f32, Shape![5, 2]>,
    #[tensor(frozen)]
    dropout: f32,
}

impl Network {
    fn new(rng: &mut Rng) -> Self {
        Self {
            hidden: rng.normal(shape![3, 5]),
            output: rng.normal(shape![5, 2]),
            dropout: 0.25,
        }
    }

    fn losses(
        &self,
        x: View<f32, Shape![_, 3]>,
        kept: impl Operand<bool, Shape = Shape![5]>,
    ) -> Tensor<f32, Shape![_]> {
        let hidden = x.matmul(&self.hidden).tanh() * zip((kept,)).map(f32::from);
        hidden
            .matmul(&self.output)
            .cross_entropy(x.sum_axis::<1>().greater(0.0).astype::<u8>())
    }

    fn gradient(&mut self, rng: &mut Rng) -> Self {
        let (x, kept) = (
            rng.normal(shape![_ = 8, 3]),
            rng.bernoulli(shape![5], 1.0 - f64::from(self.dropout)),
        );
        grad(self, |network| network.losses(x.view(), kept).mean_all()).1
    }
}

fn check_resuming<O: FromData + Clone + PartialEq + std::fmt::Debug>(
    new: fn(&Network) -> O,
    step: fn(&mut O, &mut Network, &Network),
) {
    let train = |(mut network, mut optimiser, mut rng): (Network, O, Rng), steps| {
        for _ in 0..steps {
            let gradient = network.gradient(&mut rng);
            step(&mut optimiser, &mut network, &gradient);
        }
        (network, optimiser, rng)
    };
    let network = Network::new(&mut Rng::new(1));
    let start = (network.clone(), new(&network), Rng::new(2));
    let unbroken = train(start.clone(), 20);
    assert_ne!(unbroken.0, network);
    for first in [0, 7] {
        let file = safetensors::to_vec(&train(start.clone(), first)).unwrap();
        assert_eq!(
            train(safetensors::from_slice(&file).unwrap(), 20 - first),
            unbroken
        );
    }
}

#[test]
fn a_resumed_run_equals_an_unbroken_one() {
    check_resuming(|network| Adam::new(network, 0.01), Adam::step);
    check_resuming(|network| AdamW::new(network, 0.01), AdamW::step);
    let with_momentum = |network: &Network| {
        let mut sgd = Sgd::new(network, 0.01);
        sgd.momentum = 0.9;
        sgd
    };
    check_resuming(with_momentum, Sgd::step);
}

#[test]
fn several_ranks_train_as_one_does() {
    let train = |team: &Team| {
        let mut rng = Rng::new(3);
        let mut network = Network::new(&mut rng);
        let mut adam = Adam::new(&network, 0.01);
        for _ in 0..20 {
            let x = rng.normal(shape![_ = 10, 3]);
            let own = x
                .view()
                .slice::<0>(10 * team.rank() / team.size()..10 * (team.rank() + 1) / team.size());
            let (_, gradient) = grad(&mut network, |network| {
                network
                    .losses(own, Tensor::<bool, Shape![5]>::ones())
                    .sum_all()
                    / 10.0
            });
            adam.step(&mut network, &team.all_sum(gradient));
        }
        network
    };
    let alone = Team::threads(1, train).remove(0);
    for network in Team::threads(3, train) {
        network.hidden.assert_allclose(&alone.hidden, 1e-4, 1e-5);
        network.output.assert_allclose(&alone.output, 1e-4, 1e-5);
        assert_eq!(network.dropout, 0.25);
    }
}
