//! Futhark's arrays into sums. The first types are those of `tests/tests/futhark/layouts`.
#![no_main]

use fuzz::{Figure, Mixed, Tree};
use tensor::futhark::Options;
use tensor::{Value, prelude::*};

#[derive(Element, Clone, Copy)]
enum Wrapper {
    Outer(Option<f32>),
    Byte(u8, f32),
}

#[derive(Element, Clone, Copy)]
enum Payloads {
    B([i32; 2], i32),
    A([i32; 2]),
    C(i32, [u8; 3]),
}

#[derive(Element, Clone, Copy)]
enum Single {
    Only(u16, f64),
}

/// Arrays of the types that `T` asks for in its errors, with lengths and cells from `noise`.
///
/// Random changes to a file seldom keep all its headers right, and so seldom reach the decoder.
fn grown<T: FromData>(noise: &[u8], options: Options) -> Vec<u8> {
    let mut noise = noise.iter().copied();
    let mut next = || noise.next().unwrap_or(0);
    let (usual, mut bytes) = (u64::from(next() % 4), Vec::new());
    while let Err(error) = options.from_slice::<T>(&bytes)
        && error.found() == Some("the end of the data")
    {
        let mut axes: Vec<_> = error.expected().unwrap().split(']').collect();
        let scalar = axes.pop().unwrap();
        let length = |axis: &&str| {
            axis[1..].parse().unwrap_or_else(|_| match next() {
                rare @ 252.. => u64::from(rare % 4),
                _ => usual,
            })
        };
        let sizes: Vec<u64> = axes.iter().map(length).collect();
        bytes.extend([b'b', 2, sizes.len() as u8]);
        bytes.extend(format!("{scalar:>4}").bytes());
        bytes.extend(sizes.iter().flat_map(|size| size.to_le_bytes()));
        let width = scalar[1..].parse().unwrap_or(8) / 8;
        bytes.extend((0..sizes.iter().product::<u64>() * width).map(|_| next()));
    }
    bytes
}

fn check<T: Data + FromData>(input: &[u8], options: Options) {
    let bytes = match input {
        [b'b', ..] => input,
        _ => &grown::<T>(input, options),
    };
    let write = |value: &T| options.to_binary(value);
    if let Some(typed) = fuzz::check(bytes, |bytes| options.from_slice(bytes), write) {
        let (value, expected) = (Value::of(&typed).unwrap(), write(&typed).unwrap());
        assert_eq!(options.to_binary(&value).unwrap(), expected);
        assert_eq!(write(&value.into_typed().unwrap()).unwrap(), expected);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::new();
    check::<Tensor<Figure, Shape![_]>>(bytes, options);
    check::<Vec<Mixed>>(bytes, options);
    check::<(Wrapper, Wrapper)>(bytes, options);
    check::<(Payloads, Payloads, Payloads)>(bytes, options);
    check::<Single>(bytes, options.single_constructor_tags(true));
    check::<Tensor<Option<[Option<bool>; 2]>, Shape![_, _]>>(bytes, options);
    check::<Tree>(bytes, options);
    check::<Vec<Tree>>(bytes, options);
});
