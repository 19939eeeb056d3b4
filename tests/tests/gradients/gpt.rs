//! A small GPT, which the benchmarks train too. `tests/peers/gpt.py` is its twin in PyTorch.

use super::sizes::{BLOCKS, CONTEXT, HEADS, TOKENS, WIDTH};
use tensor::grad::Params;
use tensor::{prelude::*, random::Rng};

type States<const N: usize> = Tensor<f32, Shape![_, CONTEXT, N]>;

#[derive(Clone, Params)]
struct Linear<const I: usize, const O: usize> {
    weight: Tensor<f32, Shape![O, I]>,
    bias: Tensor<f32, Shape![O]>,
}

impl<const I: usize, const O: usize> Linear<I, O> {
    fn new(rng: &mut Rng) -> Self {
        Self {
            weight: rng.normal(shape![O, I]) * (0.5 / (I as f32).sqrt()),
            bias: Tensor::zeros(),
        }
    }

    fn forward(&self, x: &States<I>) -> States<O> {
        x.matmul(self.weight.t()) + &self.bias
    }
}

#[derive(Clone, Params)]
struct Norm(Tensor<f32, Shape![WIDTH]>, Tensor<f32, Shape![WIDTH]>);

impl Norm {
    fn new() -> Self {
        Self(Tensor::ones(), Tensor::zeros())
    }

    fn forward(&self, x: &States<WIDTH>) -> States<WIDTH> {
        x.layer_norm_affine(&self.0, &self.1, 1e-5)
    }
}

#[derive(Clone, Params)]
struct Block {
    norms: [Norm; 2],
    qkv: Linear<WIDTH, { 3 * WIDTH }>,
    out: Linear<WIDTH, WIDTH>,
    up: Linear<WIDTH, { 4 * WIDTH }>,
    down: Linear<{ 4 * WIDTH }, WIDTH>,
}

impl Block {
    fn forward(&self, x: States<WIDTH>) -> States<WIDTH> {
        let qkv = self.qkv.forward(&self.norms[0].forward(&x));
        let qkv = rearrange!(qkv, "b s (n h d) -> n b h s d", n = 3, h = HEADS);
        let [q, k, v] = [0, 1, 2].map(|n| qkv.view().index_axis::<0>(n));
        let x = x + self.out.forward(&rearrange!(
            q.causal_attention(k, v),
            "b h s d -> b s (h d)"
        ));
        self.down
            .forward(&self.up.forward(&self.norms[1].forward(&x)).gelu())
            + x
    }
}

#[derive(Clone, Params)]
pub struct Gpt {
    tokens: Tensor<f32, Shape![TOKENS, WIDTH]>,
    places: Tensor<f32, Shape![CONTEXT, WIDTH]>,
    blocks: [Block; BLOCKS],
    norm: Norm,
}

impl Gpt {
    pub fn new(rng: &mut Rng) -> Self {
        let (tokens, places) = (
            rng.normal(shape![TOKENS, WIDTH]) * 0.1,
            rng.normal(shape![CONTEXT, WIDTH]) * 0.1,
        );
        let block = |_| Block {
            norms: [Norm::new(), Norm::new()],
            qkv: Linear::new(rng),
            out: Linear::new(rng),
            up: Linear::new(rng),
            down: Linear::new(rng),
        };
        Self {
            tokens,
            places,
            blocks: std::array::from_fn(block),
            norm: Norm::new(),
        }
    }

    /// How badly it guesses each token from those before. The head shares the table of tokens.
    pub fn loss(&self, texts: View<i64, Shape![_, { CONTEXT + 1 }]>) -> Tensor<f32, ()> {
        let x = self.tokens.take::<0>(slice!(texts, [.., ..-1])) + &self.places;
        let x = self.blocks.iter().fold(x, |x, block| block.forward(x));
        self.norm
            .forward(&x)
            .matmul(self.tokens.t())
            .cross_entropy(slice!(texts, [.., 1..]))
            .mean_all()
    }
}
