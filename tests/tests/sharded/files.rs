//! Files that all ranks read and write together.

use crate::{Cell, Cube, random_cube, split};
use fastrand::Rng;
use std::fs;
use std::path::Path;
use tensor::prelude::*;
use tensor::sharded::{Sharded, Team};
use tensor::{DataErrorKind, futhark};

pub fn check<T: Cell>(team: &Team, rng: &mut Rng, folder: &Path) {
    let (whole, path) = (random_cube::<T>(rng), folder.join("cube"));
    let x = split::<1, _, _>(team, &whole);
    x.save_futhark(&path).unwrap();
    assert!(fs::read(&path).unwrap() == futhark::to_binary(&whole).unwrap());
    assert_eq!(
        Sharded::<T, Cube, 2>::load_futhark(team, &path)
            .unwrap()
            .all_gather(),
        whole
    );
    #[cfg(feature = "npy")]
    {
        x.save_npy(&path).unwrap();
        assert!(fs::read(&path).unwrap() == tensor::npy::to_vec(&whole).unwrap());
        assert_eq!(
            Sharded::<T, Cube, 2>::load_npy(team, &path)
                .unwrap()
                .all_gather(),
            whole
        );
    }
}

#[test]
fn a_bad_file_is_an_error_on_every_rank() {
    let folder = tempfile::tempdir().unwrap();
    let good = futhark::to_binary(&tensor![1, 2, 3]).unwrap();
    let cases = [
        (good[..good.len() - 1].to_vec(), DataErrorKind::Malformed),
        (
            futhark::to_binary(&tensor![1, 2]).unwrap(),
            DataErrorKind::Mismatch,
        ),
        (
            futhark::to_binary(&tensor![1u8, 2, 3]).unwrap(),
            DataErrorKind::Mismatch,
        ),
        (b"[1, 2, 3]".to_vec(), DataErrorKind::Unsupported),
    ];
    let check = |name: &str, kind| {
        Team::threads(3, |team| {
            let error = Sharded::<i32, Shape![3], 0>::load_futhark(team, folder.path().join(name))
                .unwrap_err();
            assert_eq!(error.kind(), kind, "{error}");
            assert!(error.to_string().contains(name), "{error}");
        })
    };
    check("absent", DataErrorKind::Io);
    for (bytes, kind) in cases {
        fs::write(folder.path().join("damaged"), bytes).unwrap();
        check("damaged", kind);
    }
}

#[cfg(feature = "npy")]
#[test]
fn a_column_major_big_endian_file_loads() {
    let header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n";
    let data = [1i16, 4, 2, 5, 3, 6].map(i16::to_be_bytes);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(
        &file,
        [
            b"\x93NUMPY\x01\x00",
            &[header.len() as u8, 0][..],
            header.as_bytes(),
            data.as_flattened(),
        ]
        .concat(),
    )
    .unwrap();
    Team::threads(2, |team| {
        let expected = tensor![[1, 2, 3], [4, 5, 6]];
        assert_eq!(
            Sharded::<i16, Shape![2, 3], 0>::load_npy(team, &file)
                .unwrap()
                .all_gather(),
            expected
        );
        assert_eq!(
            Sharded::<i16, Shape![2, 3], 1>::load_npy(team, &file)
                .unwrap()
                .all_gather(),
            expected
        );
    });
}

/// A child process has a limit on the size of files, which the new file is past.
#[cfg(unix)]
#[test]
fn a_failed_save_leaves_the_old_file() {
    const NAME: &str = "files::a_failed_save_leaves_the_old_file";
    if let Some(path) = std::env::var_os("LIMITED_FILE") {
        Team::threads(2, |team| {
            let error = Sharded::<u8, Shape![6000], 0>::zeros(team)
                .save_futhark(&path)
                .unwrap_err();
            assert_eq!(error.kind(), DataErrorKind::Io, "{error}");
        });
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old");
    fs::write(&path, "old").unwrap();
    let child = std::process::Command::new("sh")
        .args([
            "-c",
            "trap '' XFSZ; ulimit -f 8; exec \"$0\" --exact \"$1\"",
        ])
        .args([std::env::current_exe().unwrap(), NAME.into()])
        .env("LIMITED_FILE", &path)
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&child.stdout).contains("1 passed"),
        "{child:?}"
    );
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
