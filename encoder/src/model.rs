//! The network. Fields are named as the tensors in `model.safetensors` are, and each shape is a type.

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
type States<const N: usize = WIDTH> = Tensor<f32, Shape![dyn Seq, N]>;

/// BERT with six layers, followed by the mean over the tokens.
#[derive(Data)]
pub struct Model {
    embeddings: Embeddings,
    #[tensor(rename = "encoder.layer")]
    layers: [Layer; LAYERS],
}

impl Model {
    /// The forward pass.
    ///
    /// # Panics
    ///
    /// If there are more than 512 tokens, or one is not in the vocabulary.
    pub fn embed(&self, tokens: &Tokens) -> Embedding {
        let first = self.embeddings.forward(tokens);
        let last = self.layers.iter().fold(first, |x, layer| layer.forward(x));
        let mean = last.mean_axis::<0>();
        &mean / mean.dot(&mean).sqrt()
    }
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

impl Embeddings {
    fn forward(&self, tokens: &Tokens) -> States {
        let (seq,) = tokens.shape();
        let positions = self.positions.view().narrow::<0>(0, seq);
        let token_type = self.token_types.view().index_axis::<0>(0);
        let words = self.words.take::<0>(tokens);
        self.norm.forward(words + positions + token_type)
    }
}

#[derive(Data)]
struct Layer {
    #[tensor(rename = "attention.self")]
    attention: Attention,
    #[tensor(rename = "attention.output")]
    attention_output: Residual<WIDTH>,
    #[tensor(rename = "intermediate.dense")]
    intermediate: Linear<WIDTH, HIDDEN>,
    output: Residual<HIDDEN>,
}

impl Layer {
    fn forward(&self, x: States) -> States {
        let attended = self.attention.forward(&x);
        let x = self.attention_output.forward(&attended, x);
        let hidden = self.intermediate.forward(&x).gelu();
        self.output.forward(&hidden, x)
    }
}

#[derive(Data)]
struct Attention {
    query: Linear<WIDTH, WIDTH>,
    key: Linear<WIDTH, WIDTH>,
    value: Linear<WIDTH, WIDTH>,
}

impl Attention {
    fn forward(&self, x: &States) -> States {
        let [query, key, value] = [&self.query, &self.key, &self.value]
            .map(|linear| rearrange!(linear.forward(x), "s (h d) -> h s d", h = HEADS));
        let scores = (query / ((WIDTH / HEADS) as f32).sqrt()).matmul(key.t());
        rearrange!(scores.softmax::<-1>().matmul(value), "h s d -> s (h d)")
    }
}

#[derive(Data)]
struct Residual<const I: usize> {
    dense: Linear<I, WIDTH>,
    #[tensor(rename = "LayerNorm")]
    norm: LayerNorm,
}

impl<const I: usize> Residual<I> {
    fn forward(&self, x: &States<I>, skipped: States) -> States {
        self.norm.forward(self.dense.forward(x) + skipped)
    }
}

#[derive(Data)]
struct Linear<const I: usize, const O: usize> {
    weight: Tensor<f32, Shape![O, I]>,
    bias: Tensor<f32, Shape![O]>,
}

impl<const I: usize, const O: usize> Linear<I, O> {
    fn forward(&self, x: &States<I>) -> States<O> {
        x.matmul(self.weight.t()) + &self.bias
    }
}

#[derive(Data)]
struct LayerNorm {
    weight: Tensor<f32, Shape![WIDTH]>,
    bias: Tensor<f32, Shape![WIDTH]>,
}

impl LayerNorm {
    fn forward(&self, x: States) -> States {
        x.layer_norm::<-1>(1e-12) * &self.weight + &self.bias
    }
}
