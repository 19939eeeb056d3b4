//! What is measured. Every result is also checked, outside the measurement.

use crate::{Result, measure, stand_in};
use std::fs::{self, File};
use std::path::Path;
use tensor::npy::{self, npz};
use tensor::{AnyTensor, DataError, Value, futhark, prelude::*, safetensors};

/// A name, and either one step or a save and a load. Each gets a size and a file.
pub type Case = (&'static str, &'static [fn(usize, &Path) -> Result]);

type Grid = Tensor<f32, Shape![_, _]>;

#[derive(Element, Clone, Copy, PartialEq)]
enum Figure {
    Circle(f32),
    Rect(f32, [u8; 7]),
}

const WIDTH: usize = 1000;

macro_rules! format_case {
    ($name:literal, $make:expr, $save:expr, $load:expr) => {
        (
            $name,
            &[
                |size, file| {
                    let value = $make(size);
                    Ok(measure(|| $save(file, &value))??)
                },
                |size, file| same(measure(|| $load(file))??, $make(size)),
            ],
        )
    };
}

/// The copy has the grid's cell `[1, 2]` at `$index`.
macro_rules! copy_case {
    ($name:literal, |$x:ident| $copy:expr, $index:expr) => {
        (
            $name,
            &[|size, _| {
                let $x = grid(size);
                same(measure(|| $copy)?[$index], cell([1, 2]).into())
            }],
        )
    };
}

/// The size is that of the cells, in bytes.
pub const BYTES: &[Case] = &[
    format_case!("Futhark text", grid, save_text, futhark::load),
    format_case!("Futhark binary", grid, futhark::save, futhark::load),
    format_case!(
        "Futhark binary, enums",
        figures,
        futhark::save,
        futhark::load
    ),
    format_case!("npy", grid, npy::save, npy::load),
    format_case!("npy, enums", figures, npy::save, npy::load),
    format_case!("npy, a `Vec`", floats, npy::save, npy::load),
    (
        "npy, Fortran order, load",
        &[|size, file| {
            let x = grid(size);
            let shape = format!("({WIDTH},{})", x.sizes()[0]);
            let mut bytes = npy_header("'=f4'", "True", &shape);
            bytes.extend(x.as_slice().iter().flat_map(|cell| cell.to_ne_bytes()));
            fs::write(file, bytes)?;
            same(measure(|| npy::load::<Grid>(file))??[[1, 2]], cell([2, 1]))
        }],
    ),
    format_case!("npz", grid, npz::save, npz::load),
    format_case!("npz deflated", grid, npz::save_compressed, npz::load),
    format_case!("safetensors", grid, safetensors::save, safetensors::load),
    (
        "serde, postcard",
        &[
            |size, file| {
                let x = grid(size);
                Ok(fs::write(file, measure(|| postcard::to_allocvec(&x))??)?)
            },
            |size, file| {
                let bytes = fs::read(file)?;
                same(measure(|| postcard::from_bytes(&bytes))??, grid(size))
            },
        ],
    ),
    (
        "to a server and back",
        &[|size, _| {
            let (server, x) = (
                stand_in("")?,
                Tensor::<i32, Shape![_]>::arange_shaped(shape![_ = size / 4]),
            );
            same(measure(|| server.call("echo", (&x,)))??, x)
        }],
    ),
    copy_case!("`clone`", |x| x.clone(), [1, 2]),
    copy_case!("`astype::<f64>`", |x| x.astype::<f64>(), [1, 2]),
    copy_case!(
        "to `ndarray::Array`",
        |x| ndarray::Array2::from(x.view()),
        [1, 2]
    ),
    copy_case!("`stack`", |x| [&x].stack::<1>(), [1, 0, 2]),
    (
        "`take`, rows",
        &[|size, _| {
            let x = grid(size);
            let rows = Tensor::from_fn_shaped(shape![_ = x.sizes()[0]], |[row]| -(row as i64));
            same(
                measure(|| x.take::<0>(&rows))?[[x.sizes()[0] - 1, 2]],
                cell([1, 2]),
            )
        }],
    ),
    (
        "`to_dense`, flipped",
        &[|size, _| {
            let x = grid(size).flip::<1>();
            same(measure(|| x.to_dense())?[[1, 0]], cell([1, WIDTH - 1]))
        }],
    ),
    (
        "`to_dense`, transposed",
        &[|size, _| {
            let x = grid(size).transpose();
            same(measure(|| x.to_dense())?[[1, 2]], cell([2, 1]))
        }],
    ),
    (
        "DLPack import, transposed",
        &[|size, _| {
            let managed = grid(size).transpose().into_dlpack();
            same(measure(|| Grid::try_from(managed))??[[1, 2]], cell([2, 1]))
        }],
    ),
    (
        "`concat`",
        &[|size, _| {
            let half = grid(size / 2);
            let both = measure(|| half.concat::<0>(&half))?;
            same(both[[half.sizes()[0] + 1, 2]], cell([1, 2]))
        }],
    ),
];

/// The size is the number of small parts.
pub const PARTS: &[Case] = &[
    format_case!("Futhark text, arrays", record, save_text, futhark::load),
    format_case!(
        "Futhark binary, arrays",
        record,
        futhark::save,
        futhark::load
    ),
    format_case!(
        "Futhark binary, list items",
        list,
        futhark::save,
        futhark::load
    ),
    format_case!("npz, list items", list, npz::save, npz::load),
    format_case!(
        "safetensors, list items",
        list,
        safetensors::save,
        safetensors::load
    ),
    (
        "npy, a tenth as many fields",
        &[
            |size, file| {
                let value = npy::from_slice::<Value>(&fields(size / 10))?;
                Ok(measure(|| npy::save(file, &value))??)
            },
            |size, file| {
                same(
                    measure(|| npy::load(file))??,
                    npy::from_slice::<Value>(&fields(size / 10))?,
                )
            },
        ],
    ),
    (
        "`Value::into_typed`, list items",
        &[|size, _| {
            let value = Value::of(&list(size))?;
            same(measure(|| value.into_typed())??, list(size))
        }],
    ),
];

pub fn same<T: PartialEq>(found: T, expected: T) -> Result {
    Ok((found == expected).then_some(()).ok_or("a wrong result")?)
}

/// One of 4,096 quarters, in no order that deflating can use.
fn cell([row, column]: [usize; 2]) -> f32 {
    let mixed = ((row * WIDTH + column) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 52) as f32 / 4.0
}

fn grid(bytes: usize) -> Grid {
    Tensor::from_fn_shaped(shape![_ = bytes / 4 / WIDTH, _ = WIDTH], cell)
}

fn floats(bytes: usize) -> Vec<f32> {
    (0..bytes / 4).map(|index| cell([0, index])).collect()
}

/// A tag and the columns of both variants take 16 bytes.
fn figures(bytes: usize) -> Tensor<Figure, Shape![_]> {
    Tensor::from_fn_shaped(shape![_ = bytes / 16], |[index]| match cell([0, index]) {
        small @ ..512.0 => Figure::Circle(small),
        large => Figure::Rect(large, [index as u8; 7]),
    })
}

fn save_text(file: &Path, value: &impl Data) -> std::result::Result<(), DataError> {
    futhark::write_text(File::create(file)?, value)
}

fn list(len: usize) -> Vec<Vec<u32>> {
    (0..len as u32).map(|index| vec![index, 1]).collect()
}

fn record(len: usize) -> Value {
    let array = |cells| {
        AnyTensor::from_vec(&[2], cells)
            .expect("there are two")
            .into()
    };
    let names = (0..len).map(|index| index.to_string());
    Value::record(names.zip(list(len).into_iter().map(array))).expect("the names differ")
}

/// An npy file of one record.
fn fields(len: usize) -> Vec<u8> {
    let descr: String = (0..len).map(|index| format!("('{index}','u1'),")).collect();
    [
        npy_header(&format!("[{descr}]"), "False", "(1,)"),
        vec![7; len],
    ]
    .concat()
}

pub fn npy_header(descr: &str, fortran: &str, shape: &str) -> Vec<u8> {
    let text = format!("{{'descr':{descr},'fortran_order':{fortran},'shape':{shape}}}");
    let len = (text.len() as u32).to_le_bytes();
    [b"\x93NUMPY\x02\x00", &len[..], text.as_bytes()].concat()
}
