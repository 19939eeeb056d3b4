//! What NumPy wrote.

use crate::types::{Bodies, bodies};
use crate::{array, file, fixture, fixture_bytes, message, texts};
use tensor::{AnyTensor, Value, f16, npy, prelude::*};

fn grid() -> AnyTensor {
    AnyTensor::from_vec(&[2, 3, 4], (0..24).collect()).unwrap()
}

#[test]
fn every_version_and_order() {
    for form in ["", "_big_endian", "_fortran", "_version_2", "_version_3"] {
        let path = fixture(&format!("grid{form}.npy"));
        assert_eq!(npy::load::<AnyTensor>(&path).unwrap(), grid(), "{form}");
        assert_eq!(texts(npy::list(&path)), ["[2][3][4]i32"]);
    }
}

#[test]
fn one_file_serves_each_type_of_its_shape() {
    let path = fixture("grid_fortran.npy");
    let tensor: Tensor<i32, Shape![_, 3, 4]> = npy::load(&path).unwrap();
    let inline: Array<i32, Shape![2, 3, 4]> = npy::load(&path).unwrap();
    let rows: Vec<[[i32; 4]; 3]> = npy::load(&path).unwrap();
    assert_eq!(
        [tensor[[1, 0, 2]], inline[[1, 0, 2]], rows[1][0][2]],
        [14; 3]
    );
    assert_eq!(npy::load::<Value>(&path).unwrap(), Value::Tensor(grid()));
}

#[test]
fn rank_zero_and_empty() {
    assert_eq!(npy::load::<f64>(fixture("scalar.npy")).unwrap(), 2.5);
    let empty: AnyTensor = npy::load(fixture("empty.npy")).unwrap();
    assert_eq!(
        empty,
        AnyTensor::from_vec::<f16>(&[3, 0, 2], Vec::new()).unwrap()
    );
}

#[test]
#[cfg(target_endian = "little")]
fn we_write_the_bytes_that_numpy_does() {
    assert_eq!(npy::to_vec(&grid()).unwrap(), fixture_bytes("grid.npy"));
    assert_eq!(npy::to_vec(&2.5f64).unwrap(), fixture_bytes("scalar.npy"));
    for name in ["empty.npy", "bodies.npy", "nested.npy"] {
        let value: Value = npy::load(fixture(name)).unwrap();
        assert_eq!(npy::to_vec(&value).unwrap(), fixture_bytes(name), "{name}");
    }
}

#[test]
fn headers_as_other_writers_spell_them() {
    for header in [
        "{'descr': '<u2', 'fortran_order': False, 'shape': (2L,), }\n",
        "{u'shape':(2,),u'fortran_order':True,u'descr':u'<u2'}",
        " { \"descr\" : \"<u2\",\r\n\t\"fortran_order\" : (False), \"shape\" : ( 2 , ) }  ",
        "{'descr': ('<u2', {'unit': 'm'}), 'fortran_order': False, 'shape': (2,)}",
        "{'descr': ('<u2', (2,)), 'fortran_order': False, 'shape': ()}",
    ] {
        let read = npy::from_slice::<Vec<u16>>(&file(header, &[1, 0, 0, 1]));
        assert_eq!(read.unwrap(), [1, 256], "{header}");
    }
}

#[test]
fn any_byte_but_zero_is_true() {
    let read = npy::from_slice::<Vec<bool>>(&array("'|b1'", "(3,)", &[0, 1, 200]));
    assert_eq!(read.unwrap(), [false, true, true]);
}

#[test]
fn fields_are_found_by_name() {
    for name in ["bodies.npy", "bodies_scattered.npy"] {
        assert_eq!(
            npy::load::<Bodies>(fixture(name)).unwrap(),
            bodies(),
            "{name}"
        );
    }
    assert_eq!(
        texts(npy::list(fixture("bodies_scattered.npy"))),
        [
            "id: [2][3]u16",
            "label: [2][3]<U3 (strings)",
            "mass: [2][3]f64",
            "born: [2][3]<M8[ns] (dates)",
            "position: [2][3][3]f32"
        ]
    );
    assert_eq!(
        message(npy::from_slice::<Value>(&fixture_bytes(
            "bodies_scattered.npy"
        ))),
        "label: expected one of the scalar types, found [2][3]<U3 (strings)"
    );
}

#[test]
fn records_within_arrays_within_records() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Corner {
        uv: [u8; 2],
        x: i16,
    }
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Mesh {
        corners: [Corner; 3],
    }
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Face {
        open: bool,
        mesh: Mesh,
    }
    let corner = |x: i16| Corner {
        x,
        uv: [8, 9].map(|start| start + 2 * x as u8),
    };
    let face = |open, xs: [i16; 3]| Face {
        open,
        mesh: Mesh {
            corners: xs.map(corner),
        },
    };
    let faces: Vec<Face> = npy::load(fixture("nested.npy")).unwrap();
    assert_eq!(faces, [face(true, [1, 2, 3]), face(false, [4, 5, 6])]);

    let value: Value = npy::load(fixture("nested.npy")).unwrap();
    assert_eq!(
        value.type_with_sizes(),
        "[2]{mesh: {corners: [3]{x: i16, uv: [2]u8}}, open: bool}"
    );
    assert_eq!(value.into_typed::<Vec<Face>>().unwrap(), faces);
}

#[test]
fn names_are_decoded() {
    let names = |name| texts(npy::list(fixture(name)));
    assert_eq!(
        names("names_latin1.npy"),
        ["é'\"\\\n: [1]u8", "a/../b: [1]u8"]
    );
    assert_eq!(
        names("names_utf8.npy"),
        ["質量: [1]u8", "🚀\u{200b}: [1]u8"]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_pipe_is_read_to_its_end() {
    use std::{io::Write, os::fd::AsRawFd};
    let through_a_pipe = |bytes: &[u8]| {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(bytes).unwrap();
        drop(writer);
        npy::load::<AnyTensor>(format!("/dev/fd/{}", reader.as_raw_fd()))
    };
    let bytes = fixture_bytes("grid_fortran.npy");
    assert_eq!(through_a_pipe(&bytes).unwrap(), grid());
    let cut = through_a_pipe(&bytes[..bytes.len() - 1]).unwrap_err();
    assert_eq!(cut.found(), Some("only 95"));
    let longer = through_a_pipe(&[&bytes[..], b"!"].concat()).unwrap_err();
    assert_eq!(longer.found(), Some("more"));
}
