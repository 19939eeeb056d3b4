//! Image classes from timm/resnet18.a1_in1k. `model.rs` has the network.

mod model;

pub use model::{CLASSES, Images, Model, Weights};

use image::{DynamicImage, ImageDecoder, ImageReader, imageops::FilterType};
use std::{error::Error, fs, path::Path};
use tensor::{prelude::*, safetensors};

/// A result whose error is a message for the user.
pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Puts the name of a file before the errors of `read`.
fn reading<T>(path: &Path, read: impl FnOnce() -> Result<T>) -> Result<T> {
    read().map_err(|error| format!("{}: {error}", path.display()).into())
}

/// Reads `model.safetensors` in `folder`.
pub fn load_model(folder: &Path) -> Result<Model> {
    let path = folder.join("model.safetensors");
    let model = Model::new(safetensors::load(&path)?);
    reading(&path, || {
        Ok(model.ok_or("expected a `downsample` in layers 2 to 4")?)
    })
}

/// The name of each class, from the `id2label` of `config.json` in `folder`.
pub fn load_labels(folder: &Path) -> Result<Vec<String>> {
    let path = folder.join("config.json");
    reading(&path, || {
        let config: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
        let label = |class: usize| {
            config["id2label"][class.to_string()]
                .as_str()
                .map(String::from)
        };
        Ok((0..CLASSES)
            .map(label)
            .collect::<Option<_>>()
            .ok_or("expected an `id2label` with 1000 classes")?)
    })
}

/// The middle of a JPEG or PNG file, upright, and scaled and normalised as the model was trained.
pub fn load_photograph(path: &Path) -> Result<Images<One>> {
    const SIDE: usize = 224;
    let image = reading(path, || {
        let mut decoder = ImageReader::open(path)?
            .with_guessed_format()?
            .into_decoder()?;
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(image)
    })?;
    let side = (image.width().min(image.height()) as f32 * 0.95).ceil() as u32;
    let middle = image.crop_imm(
        (image.width() - side) / 2,
        (image.height() - side) / 2,
        side,
        side,
    );
    let bytes = middle
        .resize_exact(SIDE as u32, SIDE as u32, FilterType::CatmullRom)
        .into_rgb8()
        .into_raw();
    let pixels =
        View::from_slice_shaped(shape![_ = SIDE, _ = SIDE, 3], &bytes)?.astype::<f32>() / 255.0;
    let normalised = (pixels - tensor![0.485, 0.456, 0.406]) / tensor![0.229, 0.224, 0.225];
    Ok(rearrange!(normalised, "h w c -> 1 c h w").into_dense())
}
