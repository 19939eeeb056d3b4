//! Exchange through DLPack, whose cost does not depend on the size.
#![allow(unsafe_code)]

use crate::harness::{Contender, Suite};
use tensor::{dlpack::Managed, prelude::*};

/// Exports a tensor of `bytes` to a C pointer, imports it as a static type, and drops both.
fn round_trip<'a>(name: &'static str, bytes: usize) -> Contender<'a> {
    let x = Tensor::<f32, _>::ones_shaped(shape![_ = bytes / 16, 4]).into_shared();
    Contender::fresh(name, move || {
        // SAFETY: the export is ours, and nobody writes a shared tensor.
        let managed = unsafe { Managed::from_raw(x.clone().into_dlpack().into_raw()) };
        let back: Tensor<f32, Shape![_, 4], Shared> = managed.unwrap().try_into().unwrap();
        back[[0, 3]]
    })
}

pub fn rows(suite: &mut Suite) {
    let name = "DLPack export and import, 1 GB";
    if suite.wants(name) {
        suite.row(
            name,
            0.9,
            round_trip("tensor", 1 << 30),
            [round_trip("1 KB", 1 << 10)],
        );
    }
}
