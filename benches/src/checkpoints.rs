//! Both safetensors loaders, beside the `safetensors` crate and a plain read of the file.
#![allow(unsafe_code)]

use crate::harness::{Contender, Suite};
use crate::inputs::vector;
use crate::outcome::Outcome;
use memmap2::Mmap;
use safetensors::SafeTensors;
use std::fs::{self, File};
use std::path::Path;
use tensor::safetensors::{load, load_mapped, save};
use tensor::{Shared, prelude::*};

const CELLS: usize = 125_000_000;

type Weights = Vec<Tensor<f32, Shape![_], Shared>>;

/// Only the last cell of each tensor is compared.
impl Outcome for Weights {
    fn values(&self) -> Vec<f64> {
        self.iter().map(|x| x[[x.len() - 1]].into()).collect()
    }
}

/// The bytes of each tensor.
struct Pieces<B>(Vec<B>);

impl<B: AsRef<[u8]>> Outcome for Pieces<B> {
    fn values(&self) -> Vec<f64> {
        let last = |bytes: &B| f32::from_le_bytes(*bytes.as_ref().last_chunk().unwrap()).into();
        self.0.iter().map(last).collect()
    }
}

/// The bytes of a file.
struct Whole(Vec<u8>);

impl Outcome for Whole {
    fn values(&self) -> Vec<f64> {
        pieces(&self.0, |bytes| bytes).values()
    }
}

/// What `keep` makes of each tensor that the `safetensors` crate finds in `file`.
fn pieces<'a, B>(file: &'a [u8], keep: impl Fn(&'a [u8]) -> B) -> Pieces<B> {
    let all = SafeTensors::deserialize(file).unwrap();
    let piece = |i: usize| keep(all.tensor(&i.to_string()).unwrap().data());
    Pieces((0..all.len()).map(piece).collect())
}

fn map(path: &Path) -> Mmap {
    // SAFETY: the file is in a folder of our own, and is written only before it is timed.
    unsafe { Mmap::map(&File::open(path).unwrap()) }.unwrap()
}

pub fn rows(suite: &mut Suite) {
    for count in [100, 1000] {
        let names = ["load, read", "load, crate", "map"]
            .map(|work| format!("checkpoint of {count}, {work}"));
        if !names.iter().any(|name| suite.wants(name)) {
            continue;
        }
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("model.safetensors");
        let weight = |seed| vector(CELLS / count, seed as u64).0;
        save(path, &Vec::from_iter((0..count).map(weight))).unwrap();

        let [beside_read, beside_crate, mapped] = &names;
        let copying = || Contender::fresh("tensor", || load::<Weights>(path).unwrap());
        if suite.wants(beside_read) {
            let peer = Contender::fresh("fs::read", || Whole(fs::read(path).unwrap()));
            suite.row(beside_read, 0.8, copying(), [peer]);
        }
        if suite.wants(beside_crate) {
            let peer = Contender::fresh("safetensors", || pieces(&map(path), <[u8]>::to_vec));
            suite.row(beside_crate, 0.9, copying(), [peer]);
        }
        if suite.wants(mapped) {
            // SAFETY: as in `map`.
            let open = || unsafe { load_mapped::<Weights>(path) }.unwrap();
            let ours = Contender::fresh("tensor", open);
            let values = pieces(&map(path), |bytes| bytes).values();
            let peer = Contender::timed("safetensors", values, || {
                std::hint::black_box(pieces(&map(path), |bytes| bytes));
            });
            suite.row(mapped, 0.9, ours, [peer]);
        }
    }
}
