//! The network. `Weights` is named as the tensors in `model.safetensors` are, and each shape is a type.

use tensor::nn::{Activation, PackedLinear};
use tensor::prelude::*;

const VOCABULARY: usize = 30522;
const POSITIONS: usize = 512;
const WIDTH: usize = 384;
const HEADS: usize = 12;
const HIDDEN: usize = 1536;
const LAYERS: usize = 6;

/// Names the number of tokens in a sentence.
pub struct Seq;

/// A sentence as numbers in the vocabulary.
pub type Tokens = Tensor<u32, Shape![dyn Seq]>;
/// The meaning of a sentence, as a vector of length 1.
pub type Embedding = Tensor<f32, Shape![WIDTH]>;
type States = Tensor<f32, Shape![dyn Seq, WIDTH]>;

/// What the file holds.
#[derive(Data)]
pub struct Weights {
    embeddings: Embeddings,
    #[tensor(rename = "encoder.layer")]
    layers: [LayerWeights; LAYERS],
}

#[derive(Data)]
struct Embeddings {
    #[tensor(rename = "word_embeddings.weight")]
    words: Tensor<f32, Shape![VOCABULARY, WIDTH]>,
    #[tensor(rename = "position_embeddings.weight")]
    positions: Tensor<f32, Shape![POSITIONS, WIDTH]>,
    #[tensor(rename = "token_type_embeddings.weight")]
    token_types: Tensor<f32, Shape![2, WIDTH]>,
    #[tensor(rename = "LayerNorm")]
    norm: LayerNorm,
}

#[derive(Data)]
struct LayerWeights {
    #[tensor(rename = "attention.self.query")]
    query: Linear<WIDTH, WIDTH>,
    #[tensor(rename = "attention.self.key")]
    key: Linear<WIDTH, WIDTH>,
    #[tensor(rename = "attention.self.value")]
    value: Linear<WIDTH, WIDTH>,
    #[tensor(rename = "attention.output")]
    mix: Output<WIDTH>,
    #[tensor(rename = "intermediate.dense")]
    widen: Linear<WIDTH, HIDDEN>,
    output: Output<HIDDEN>,
}

#[derive(Data)]
struct Output<const I: usize> {
    dense: Linear<I, WIDTH>,
    #[tensor(rename = "LayerNorm")]
    norm: LayerNorm,
}

#[derive(Data)]
struct Linear<const I: usize, const O: usize> {
    weight: Tensor<f32, Shape![O, I]>,
    bias: Tensor<f32, Shape![O]>,
}

type Packed<const I: usize, const O: usize> = PackedLinear<f32, Const<I>, Const<O>>;

impl<const I: usize, const O: usize> Linear<I, O> {
    fn pack(self) -> Packed<I, O> {
        PackedLinear::new(self.weight).bias(self.bias)
    }
}

#[derive(Data)]
struct LayerNorm {
    weight: Tensor<f32, Shape![WIDTH]>,
    bias: Tensor<f32, Shape![WIDTH]>,
}

impl LayerNorm {
    fn forward(&self, x: States) -> States {
        x.layer_norm_affine(&self.weight, &self.bias, 1e-12)
    }
}

/// BERT with six layers, followed by the mean over the tokens.
pub struct Model {
    embeddings: Embeddings,
    layers: [Layer; LAYERS],
}

struct Layer {
    /// The query, the key and the value.
    heads: [Packed<WIDTH, WIDTH>; 3],
    mix: Packed<WIDTH, WIDTH>,
    widen: Packed<WIDTH, HIDDEN>,
    narrow: Packed<HIDDEN, WIDTH>,
    norms: [LayerNorm; 2],
}

impl Model {
    /// Packs the weights.
    pub fn new(Weights { embeddings, layers }: Weights) -> Self {
        let layers = layers.map(|layer| Layer {
            heads: [layer.query, layer.key, layer.value].map(Linear::pack),
            mix: layer.mix.dense.pack(),
            widen: layer.widen.pack().activation(Activation::Gelu),
            narrow: layer.output.dense.pack(),
            norms: [layer.mix.norm, layer.output.norm],
        });
        Self { embeddings, layers }
    }

    /// The forward pass.
    ///
    /// # Panics
    ///
    /// If there are more than 512 tokens, or one is not in the vocabulary.
    pub fn embed(&self, tokens: &Tokens) -> Embedding {
        let Embeddings {
            words,
            positions,
            token_types,
            norm,
        } = &self.embeddings;
        let positions = positions.view().narrow::<0>(0, tokens.shape().0);
        let first = norm
            .forward(words.take::<0>(tokens) + positions + token_types.view().index_axis::<0>(0));
        let mean = self
            .layers
            .iter()
            .fold(first, |x, layer| layer.forward(x))
            .mean_axis::<0>();
        &mean / mean.dot(&mean).sqrt()
    }
}

impl Layer {
    fn forward(&self, x: States) -> States {
        let [query, key, value] = self
            .heads
            .each_ref()
            .map(|linear| rearrange!(linear.forward(&x), "s (h d) -> h s d", h = HEADS));
        let attended = rearrange!(query.attention(key, value), "h s d -> s (h d)");
        let x = self.norms[0].forward(self.mix.forward(attended) + x);
        self.norms[1].forward(self.narrow.forward(self.widen.forward(&x)) + x)
    }
}
