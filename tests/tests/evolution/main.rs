//! Files that are read as another type than the one that wrote them.

mod damage;
mod fields;
mod lists;
mod options;
mod peer;
mod table;
mod values;
mod variants;

use tensor::npy::{self, npz};
use tensor::{AnyTensor, DataError, Value, prelude::*, safetensors};

/// A format with names.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Npy,
    Npz,
    Safetensors,
}

const ALL: [Format; 3] = [Format::Npy, Format::Npz, Format::Safetensors];
/// Those that hold any `Data`.
const ARCHIVES: [Format; 2] = [Format::Npz, Format::Safetensors];

#[derive(Clone, Copy, Default)]
struct Settings {
    prefix: &'static str,
    strict: bool,
    widen: bool,
}

impl Format {
    fn write(self, value: &impl Data) -> Vec<u8> {
        match self {
            Self::Npy => npy::to_vec(value),
            Self::Npz => npz::to_vec(value),
            Self::Safetensors => safetensors::to_vec(value),
        }
        .unwrap()
    }

    fn read_with<T: FromData>(self, bytes: &[u8], settings: Settings) -> Result<T, DataError> {
        macro_rules! read {
            ($module:ident) => {
                ($module::Options::new().prefix(settings.prefix))
                    .strict(settings.strict)
                    .widen(settings.widen)
                    .from_slice(bytes)
            };
        }
        match self {
            Self::Npy => read!(npy),
            Self::Npz => read!(npz),
            Self::Safetensors => read!(safetensors),
        }
    }

    fn read<T: FromData>(self, bytes: &[u8]) -> Result<T, DataError> {
        self.read_with(bytes, Settings::default())
    }

    /// Saves `value`, and loads it as a `T`.
    fn reload<T: FromData>(self, value: &impl Data) -> Result<T, DataError> {
        self.read(&self.write(value))
    }

    fn refusal<T: FromData>(self, value: &impl Data) -> String {
        self.reload::<T>(value).err().unwrap().to_string()
    }
}

const STRICT: Settings = Settings {
    prefix: "",
    strict: true,
    widen: false,
};

/// A flat record in which each name has two `f32`, which are its position.
fn arrays(names: &[&str]) -> Value {
    let array = |at: usize| {
        AnyTensor::from_vec(&[2], vec![at as f32; 2])
            .unwrap()
            .into()
    };
    Value::record((names.iter().enumerate()).map(|(at, &name)| (name, array(at)))).unwrap()
}

type Pair = Tensor<f32, Shape![2]>;

#[derive(Element, Clone, Copy, Debug, PartialEq)]
enum Old {
    Idle,
    Moving { speed: f32 },
    Lost,
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
enum New {
    Lost,
    Charging { level: [u8; 2], plug: Option<i16> },
    Idle,
    Moving { speed: f32 },
}

const OLD: [Old; 3] = [Old::Idle, Old::Moving { speed: 2.5 }, Old::Lost];
const NEW: [New; 3] = [New::Idle, New::Moving { speed: 2.5 }, New::Lost];
