//! Futhark's arrays into sums. The first types are those of `tests/tests/futhark/layouts`.
#![no_main]

use fuzz::{Figure, Mixed, Tree};
use std::{any::type_name, collections::BTreeMap, sync::Mutex};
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

/// The scalar type of an array, and its lengths where the type gives them.
type Header = (String, Vec<Option<u64>>);

fn append(bytes: &mut Vec<u8>, (scalar, axes): &Header, usual: u64, next: &mut impl FnMut() -> u8) {
    let length = |axis: &Option<u64>| match next() {
        rare @ 252.. => u64::from(rare % 4),
        _ => axis.unwrap_or(usual),
    };
    let sizes: Vec<u64> = axes.iter().map(length).collect();
    bytes.extend([b'b', 2, sizes.len() as u8]);
    bytes.extend(format!("{scalar:>4}").bytes());
    bytes.extend(sizes.iter().flat_map(|size| size.to_le_bytes()));
    let width = scalar[1..].parse().unwrap_or(8) / 8;
    bytes.extend((0..sizes.iter().product::<u64>() * width).map(|_| next()));
}

/// The arrays that `T` asks for in its errors, if each length that is free is `usual`.
fn headers<T: FromData>(usual: u64, options: Options) -> Vec<Header> {
    let (mut headers, mut bytes) = (Vec::new(), Vec::new());
    while let Err(error) = options.from_slice::<T>(&bytes)
        && error.found() == Some("the end of the data")
    {
        let mut axes: Vec<_> = error.expected().unwrap().split(']').collect();
        let header = (
            axes.pop().unwrap().into(),
            axes.iter().map(|axis| axis[1..].parse().ok()).collect(),
        );
        append(&mut bytes, &header, usual, &mut || 0);
        headers.push(header);
    }
    headers
}

/// Those arrays, with lengths and cells from `noise`.
///
/// Random changes to a file seldom keep all its headers right, and so seldom reach the decoder.
fn grown<T: FromData>(noise: &[u8], options: Options) -> Vec<u8> {
    // Asking takes a read for each array, so the answers are kept.
    static ASKED: Mutex<BTreeMap<(&str, u64), Vec<Header>>> = Mutex::new(BTreeMap::new());
    let mut noise = noise.iter().copied();
    let mut next = || noise.next().unwrap_or(0);
    let (usual, mut bytes, mut asked) = (u64::from(next() % 4), Vec::new(), ASKED.lock().unwrap());
    for header in &*asked
        .entry((type_name::<T>(), usual))
        .or_insert_with(|| headers::<T>(usual, options))
    {
        append(&mut bytes, header, usual, &mut next);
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

// The last byte picks the type.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (options, Some((kind, bytes))) = (Options::new(), bytes.split_last()) else {
        return;
    };
    match kind % 8 {
        0 => check::<Tensor<Figure, Shape![_]>>(bytes, options),
        1 => check::<Vec<Mixed>>(bytes, options),
        2 => check::<(Wrapper, Wrapper)>(bytes, options),
        3 => check::<(Payloads, Payloads, Payloads)>(bytes, options),
        4 => check::<Single>(bytes, options.single_constructor_tags(true)),
        5 => check::<Tensor<Option<[Option<bool>; 2]>, Shape![_, _]>>(bytes, options),
        6 => check::<Tree>(bytes, options),
        _ => check::<Vec<Tree>>(bytes, options),
    }
});
