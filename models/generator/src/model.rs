//! The network. `Weights` is named as the tensors in `model.safetensors` are, and each shape is a type.

use tensor::nn::{Activation, KeyValueCache, PackedLinear, Weight};
use tensor::prelude::*;

const VOCABULARY: usize = 50257;
/// The most tokens that the model can see.
pub const POSITIONS: usize = 1024;
const WIDTH: usize = 768;
const HEADS: usize = 12;
const DEPTH: usize = WIDTH / HEADS;
const LAYERS: usize = 12;

/// Names the number of tokens that are fed in at once.
pub struct Seq;

/// Text as numbers in the vocabulary.
pub type Tokens = Tensor<u32, Shape![dyn Seq]>;
/// A score for each token that could come next.
pub type Logits = Tensor<f32, Shape![VOCABULARY]>;
type States = Tensor<f32, Shape![dyn Seq, WIDTH]>;

/// What the file holds.
#[derive(Data)]
pub struct Weights {
    #[tensor(rename = "wte.weight")]
    words: Tensor<f32, Shape![VOCABULARY, WIDTH]>,
    #[tensor(rename = "wpe.weight")]
    positions: Tensor<f32, Shape![POSITIONS, WIDTH]>,
    h: [LayerWeights; LAYERS],
    ln_f: LayerNorm,
}

#[derive(Data)]
struct LayerWeights {
    ln_1: LayerNorm,
    ln_2: LayerNorm,
    #[tensor(rename = "attn.c_attn")]
    heads: Linear<WIDTH, { 3 * WIDTH }>,
    #[tensor(rename = "attn.c_proj")]
    mix: Linear<WIDTH, WIDTH>,
    #[tensor(rename = "mlp.c_fc")]
    widen: Linear<WIDTH, { 4 * WIDTH }>,
    #[tensor(rename = "mlp.c_proj")]
    narrow: Linear<{ 4 * WIDTH }, WIDTH>,
}

/// GPT-2 stores its weights with the inputs first.
#[derive(Data)]
struct Linear<const I: usize, const O: usize> {
    weight: Tensor<f32, Shape![I, O]>,
    bias: Tensor<f32, Shape![O]>,
}

type Packed<W, const I: usize, const O: usize> = PackedLinear<W, Const<I>, Const<O>>;

impl<const I: usize, const O: usize> Linear<I, O> {
    fn pack<W: Weight<Input = f32>>(self) -> Packed<W, I, O> {
        PackedLinear::new(self.weight.astype().t()).bias(self.bias)
    }
}

#[derive(Data)]
struct LayerNorm {
    weight: Tensor<f32, Shape![WIDTH]>,
    bias: Tensor<f32, Shape![WIDTH]>,
}

impl LayerNorm {
    fn forward<N: Dim>(&self, x: View<f32, Shape![(N), WIDTH]>) -> Tensor<f32, Shape![(N), WIDTH]> {
        x.layer_norm_affine(&self.weight, &self.bias, 1e-5)
    }
}

/// GPT-2, whose products have weights of `W`. With `bf16` it reads half as much for each token.
pub struct Model<W: Weight> {
    words: Tensor<f32, Shape![VOCABULARY, WIDTH]>,
    positions: Tensor<f32, Shape![POSITIONS, WIDTH]>,
    layers: [Layer<W>; LAYERS],
    norm: LayerNorm,
    scores: Packed<W, WIDTH, VOCABULARY>,
}

struct Layer<W: Weight> {
    norms: [LayerNorm; 2],
    heads: Packed<W, WIDTH, { 3 * WIDTH }>,
    mix: Packed<W, WIDTH, WIDTH>,
    widen: Packed<W, WIDTH, { 4 * WIDTH }>,
    narrow: Packed<W, { 4 * WIDTH }, WIDTH>,
}

type Cache = KeyValueCache<f32, Const<HEADS>, Const<DEPTH>>;

/// What each layer remembers of the tokens so far.
pub struct Context([Cache; LAYERS]);

impl Default for Context {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Cache::new(Const, Const)))
    }
}

impl Context {
    /// The number of tokens.
    pub fn tokens(&self) -> usize {
        self.0[0].len()
    }

    /// Forgets all but the first `tokens`.
    pub fn truncate(&mut self, tokens: usize) {
        self.0.iter_mut().for_each(|cache| cache.truncate(tokens));
    }
}

impl<W: Weight<Input = f32>> Model<W> {
    /// Packs the weights.
    pub fn new(
        Weights {
            words,
            positions,
            h,
            ln_f,
        }: Weights,
    ) -> Self {
        let layers = h.map(|layer| Layer {
            norms: [layer.ln_1, layer.ln_2],
            heads: layer.heads.pack(),
            mix: layer.mix.pack(),
            widen: layer.widen.pack().activation(Activation::GeluTanh),
            narrow: layer.narrow.pack(),
        });
        Self {
            scores: PackedLinear::new(words.astype()),
            words,
            positions,
            layers,
            norm: ln_f,
        }
    }

    /// Adds `tokens` to the context, and scores the token after them.
    ///
    /// # Panics
    ///
    /// If there are no tokens, one is not in the vocabulary, or the context would pass [`POSITIONS`].
    pub fn next(&self, tokens: &Tokens, context: &mut Context) -> Logits {
        let positions = self
            .positions
            .view()
            .narrow::<0>(context.tokens(), tokens.shape().0);
        let first = self.words.take::<0>(tokens) + positions;
        let last = (self.layers.iter().zip(&mut context.0))
            .fold(first, |x, (layer, cache)| layer.forward(x, cache));
        self.scores
            .forward(self.norm.forward(slice!(last.view(), [-1.., ..])))
            .squeeze::<0>()
    }
}

impl<W: Weight<Input = f32>> Layer<W> {
    fn forward(&self, x: States, cache: &mut Cache) -> States {
        let heads = self.heads.forward(self.norms[0].forward(x.view()));
        let heads = rearrange!(
            heads.view(),
            "s (part h d) -> part h s d",
            part = 3,
            h = HEADS
        );
        let [query, key, value] = [0, 1, 2].map(|part| heads.index_axis::<0>(part));
        cache.append(key, value);
        let attended = query.causal_attention(cache.keys(), cache.values());
        let x = self.mix.forward(rearrange!(attended, "h s d -> s (h d)")) + x;
        self.narrow
            .forward(self.widen.forward(self.norms[1].forward(x.view())))
            + x
    }
}
