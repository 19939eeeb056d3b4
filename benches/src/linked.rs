//! Calls to a linked Futhark program, beside the bare C function, futhark-bindgen and a server.
#![allow(unsafe_code)]

use crate::harness::{Contender, Suite};
use ours::{Body, Figure, Program};
use std::cell::LazyCell;
use std::ffi::{c_int, c_void};
use std::hint::black_box;
use tensor::futhark::Server;
use tensor::prelude::*;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/programs/linked.fut");

mod ours {
    tensor::futhark::include_program!("linked");
}

#[allow(warnings, clippy::all, clippy::undocumented_unsafe_blocks)]
mod bindgen {
    include!(concat!(env!("OUT_DIR"), "/bindgen.rs"));
}

// The output of `futhark c --library`, which futhark-bindgen compiles unchanged.
#[allow(clashing_extern_declarations, reason = "its pointers have types")]
unsafe extern "C" {
    fn futhark_context_config_new() -> *mut c_void;
    fn futhark_context_config_free(config: *mut c_void);
    fn futhark_context_new(config: *mut c_void) -> *mut c_void;
    fn futhark_context_free(context: *mut c_void);
    fn futhark_entry_add(context: *mut c_void, sum: *mut f32, a: f32, b: f32) -> c_int;
}

/// Futhark's C interface, with no binding.
struct Bare {
    config: *mut c_void,
    context: *mut c_void,
}

impl Bare {
    fn new() -> Self {
        // SAFETY: the configuration serves one context, and outlives it.
        unsafe {
            let config = futhark_context_config_new();
            assert!(!config.is_null());
            let context = futhark_context_new(config);
            assert!(!context.is_null());
            Self { config, context }
        }
    }

    fn add(&self, a: f32, b: f32) -> f32 {
        let mut sum = 0.0;
        // SAFETY: the context is alive, and this is the signature in Futhark's header.
        let status = unsafe { futhark_entry_add(self.context, &mut sum, a, b) };
        assert_eq!(status, 0);
        sum
    }
}

impl Drop for Bare {
    fn drop(&mut self) {
        // SAFETY: neither is used again.
        unsafe {
            futhark_context_free(self.context);
            futhark_context_config_free(self.config);
        }
    }
}

/// A server, which starts when a row first needs it.
type LazyServer = LazyCell<Server>;

pub fn rows(suite: &mut Suite) {
    let program = Program::new().unwrap();
    let server = LazyServer::new(|| Server::source(SOURCE).start().unwrap());
    scalars(suite, &program, &server);
    arrays(suite, &program, &server, "4 KB", 1_000);
    arrays(suite, &program, &server, "100 MB", 25_000_000);
    records(suite, &program, &server);
}

/// Runs a row, if it is wanted. `both` makes our contender and the peer.
fn row<'a>(suite: &mut Suite, name: &str, target: f64, both: impl FnOnce() -> [Contender<'a>; 2]) {
    if suite.wants(name) {
        let [ours, peer] = both();
        suite.row(name, target, ours, [peer]);
    }
}

fn scalars(suite: &mut Suite, program: &Program, server: &LazyServer) {
    let (bare, context) = (Bare::new(), bindgen::Context::new().unwrap());
    let (a, b) = black_box((1.5f32, 2.25f32));
    let ours = || Contender::fresh("tensor", || program.add(a, b).unwrap());
    row(suite, "linked, a scalar call, C", 0.5, || {
        [ours(), Contender::fresh("bare C", || bare.add(a, b))]
    });
    row(suite, "linked, a scalar call, bindgen", 0.5, || {
        let theirs = || context.add(a, b).unwrap();
        [ours(), Contender::fresh("bindgen", theirs)]
    });
    row(suite, "linked, a scalar call, server", 1000.0, || {
        let theirs = || server.call::<f32>("add", (a, b)).unwrap();
        [ours(), Contender::fresh("Server", theirs)]
    });
}

fn arrays(suite: &mut Suite, program: &Program, server: &LazyServer, size: &str, len: usize) {
    type Vector = Tensor<f32, Shape![_]>;
    let xs = LazyCell::new(|| Vector::arange_shaped(shape![_ = len]));
    let context = bindgen::Context::new().unwrap();
    let twice = || program.twice(&*xs).unwrap();
    let ours = || Contender::timed("tensor", vec![], || drop(black_box(twice())));
    let name = |peer| format!("linked, {size} both ways, {peer}");
    row(suite, &name("bindgen"), 1.0, || {
        let theirs = || {
            let input = bindgen::ArrayF32D1::new(&context, [len as i64], xs.as_slice());
            context.twice(&input.unwrap()).unwrap().get().unwrap()
        };
        assert!(twice().as_slice() == theirs());
        let theirs = move || drop(black_box(theirs()));
        [ours(), Contender::timed("bindgen", vec![], theirs)]
    });
    row(suite, &name("server"), 10.0, || {
        let theirs = || server.call::<Vector>("twice", (&*xs,)).unwrap();
        assert!(twice() == theirs());
        let theirs = move || drop(theirs());
        [ours(), Contender::timed("Server", vec![], theirs)]
    });
}

fn records(suite: &mut Suite, program: &Program, server: &LazyServer) {
    let body = |[i]: [usize; 1]| Body {
        pos: [i as f32; 3],
        figure: match i % 3 {
            0 => Figure::Circle(i as f32),
            _ => Figure::Rect(i as f32, 1.0),
        },
    };
    type Bodies = Tensor<Body, Shape![_]>;
    let bodies = LazyCell::new(|| Bodies::from_fn_shaped(shape![_ = 1_000_000], body));
    row(suite, "linked, 1M records with sums, server", 1.0, || {
        let ours = || program.grow(&*bodies).unwrap();
        let theirs = || server.call::<Bodies>("grow", (&*bodies,)).unwrap();
        assert!(ours() == theirs());
        [
            Contender::timed("tensor", vec![], move || drop(black_box(ours()))),
            Contender::timed("Server", vec![], move || drop(theirs())),
        ]
    });
}
