//! Text from openai-community/gpt2. `model.rs` has the network.

mod model;

pub use model::{Context, Logits, Model, POSITIONS, Seq, Tokens, Weights};

use std::{fs, io::Write, path::Path};
use tensor::{prelude::*, random::Rng, safetensors};
use tokenizers::{Result, Tokenizer};

/// The token that stands between two documents.
const END_OF_TEXT: u32 = 50256;

/// The model and its tokeniser.
pub struct Generator {
    /// The network.
    pub model: Model<f32>,
    tokenizer: Tokenizer,
}

fn as_tensor(ids: &[u32]) -> Tokens {
    Tensor::<u32, Shape![_]>::from(ids).into_dyn::<0, Seq>()
}

impl Generator {
    /// Reads `model.safetensors` and `tokenizer.json` in `folder`.
    pub fn load(folder: &Path) -> Result<Self> {
        let model = Model::new(safetensors::load(folder.join("model.safetensors"))?);
        let path = folder.join("tokenizer.json");
        let tokenizer = (fs::read_to_string(&path).map_err(Into::into))
            .and_then(|text| text.parse::<Tokenizer>())
            .map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(Self { model, tokenizer })
    }

    /// The tokens of `prompt`. An empty one starts a new document.
    pub fn tokenise(&self, prompt: &str) -> Result<Tokens> {
        match self.tokenizer.encode(prompt, false)?.get_ids() {
            [] => Ok(as_tensor(&[END_OF_TEXT])),
            ids if ids.len() <= POSITIONS => Ok(as_tensor(ids)),
            ids => Err(format!(
                "expected a prompt of at most {POSITIONS} tokens, found {}",
                ids.len()
            )
            .into()),
        }
    }

    /// Writes up to `count` tokens after `prompt`, each as soon as it is known. It stops early at the end
    /// of a document, or of the model's context.
    ///
    /// With a generator it draws each from the 40 likeliest, and without one it takes the likeliest.
    pub fn write(
        &self,
        prompt: &str,
        count: usize,
        mut rng: Option<Rng>,
        output: &mut dyn Write,
    ) -> Result<()> {
        let (mut tokens, mut context) = (self.tokenise(prompt)?, Context::default());
        let mut text = self.tokenizer.decode_stream(false);
        for _ in 0..count.min(POSITIONS + 1 - tokens.len()) {
            let (scores, likeliest) = self.model.next(&tokens, &mut context).top_k::<0, 40>();
            let rank = match &mut rng {
                Some(rng) => rng.weighted((), scores.softmax::<0>())?.item(),
                None => 0,
            };
            let token = likeliest[[rank as usize]] as u32;
            if token == END_OF_TEXT {
                break;
            }
            // A character can take several tokens.
            if let Some(piece) = text.step(token)? {
                output.write_all(piece.as_bytes())?;
                output.flush()?;
            }
            tokens = as_tensor(&[token]);
        }
        Ok(())
    }
}
