//! Sentence embeddings from sentence-transformers/all-MiniLM-L6-v2. `model.rs` has the network.

mod model;

pub use model::{Embedding, Model, Seq, Tokens, Weights};

use std::{fs, path::Path};
use tensor::{prelude::*, safetensors};
use tokenizers::{Result, Tokenizer, TruncationParams};

/// Where the model's authors cut a long text.
pub const MAX_TOKENS: usize = 256;

/// The model and its tokeniser.
pub struct Encoder {
    /// The network.
    pub model: Model,
    tokenizer: Tokenizer,
}

impl Encoder {
    /// Reads `model.safetensors` and `tokenizer.json` in `folder`.
    pub fn load(folder: &Path) -> Result<Self> {
        let model = Model::new(safetensors::load(folder.join("model.safetensors"))?);
        let path = folder.join("tokenizer.json");
        // `Tokenizer::from_file` is generic, so its parser would be compiled again at each edit here.
        let mut tokenizer = (fs::read_to_string(&path).map_err(Into::into))
            .and_then(|text| text.parse::<Tokenizer>())
            .map_err(|error| format!("{}: {error}", path.display()))?;
        let truncation = TruncationParams {
            max_length: MAX_TOKENS,
            ..TruncationParams::default()
        };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))?;
        Ok(Self { model, tokenizer })
    }

    /// The tokens of `sentence`, up to [`MAX_TOKENS`].
    pub fn tokenise(&self, sentence: &str) -> Result<Tokens> {
        let encoding = self.tokenizer.encode(sentence, true)?;
        let shape = shape![dyn Seq = encoding.len()];
        Ok(Tensor::from_vec_shaped(shape, encoding.get_ids().to_vec())?)
    }
}
