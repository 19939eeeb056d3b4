//! Fourier transforms beside RustFFT and PyTorch. Every contender keeps its input, and makes a new output.

use crate::harness::{Contender, Suite};
use crate::outcome::Outcome;
use crate::python;
use rustfft::FftPlanner;
use tensor::{Complex, fft::Norm, prelude::*, random::Rng};

type Signal = Tensor<Complex<f32>, Shape![_]>;

struct Columns(Signal);

impl Outcome for Columns {
    fn values(&self) -> Vec<f64> {
        self.0
            .iter()
            .flat_map(|z| [z.re.into(), z.im.into()])
            .collect()
    }
}

struct Pairs(Vec<Complex<f32>>);

impl Outcome for Pairs {
    fn values(&self) -> Vec<f64> {
        Columns(Signal::from(&self.0)).values()
    }
}

pub fn rows(suite: &mut Suite) {
    for (name, len, target) in [
        ("FFT of 1024", 1024, 0.8),
        ("FFT of 2^20, RustFFT", 1 << 20, 0.8),
        ("FFT of 2^20, PyTorch", 1 << 20, 0.9),
    ] {
        if !suite.wants(name) {
            continue;
        }
        let parts = Rng::new(1).normal::<f32, _>(shape![_ = len, 2]);
        let pairs = Vec::from_iter(parts.as_slice().chunks(2).map(|z| Complex::new(z[0], z[1])));
        let (x, plan) = (
            Signal::from(&pairs),
            FftPlanner::new().plan_fft_forward(len),
        );
        let mut scratch = vec![Complex::ZERO; plan.get_inplace_scratch_len()];
        let peers = if name.ends_with("PyTorch") {
            python::contenders(
                &parts,
                "",
                "torch.view_as_real(torch.fft.fft(torch.view_as_complex(a)))",
            )
        } else {
            vec![Contender::fresh("RustFFT", move || {
                let mut copy = pairs.clone();
                plan.process_with_scratch(&mut copy, &mut scratch);
                Pairs(copy)
            })]
        };
        suite.row(
            name,
            target,
            Contender::fresh("tensor", || Columns(x.fft::<0>(Norm::Backward))),
            peers,
        );
    }
}
