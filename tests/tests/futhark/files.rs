//! Files, readers and writers.

use crate::leaf;
use crate::values::{Row, row};
use std::fs;
use std::io::{self, ErrorKind, Read};
use tensor::{DataErrorKind, futhark};

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.data");
    let error = futhark::load::<u8>(&path).unwrap_err();
    assert_eq!(error.io_error().unwrap().kind(), ErrorKind::NotFound);
    assert_eq!(error.file(), Some(&*path));

    futhark::save(&path, &(1u8, 2i32)).unwrap();
    let error = futhark::load::<(u8, f32)>(&path).unwrap_err();
    assert_eq!(
        error.to_string(),
        format!("{}: 1: expected f32, found i32", path.display())
    );

    let nowhere = folder.path().join("missing/model.data");
    assert_eq!(
        futhark::save(&nowhere, &1u8).unwrap_err().file(),
        Some(&*nowhere)
    );
}

#[test]
fn a_refused_value_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.data");
    fs::write(&path, "old").unwrap();
    futhark::save(&path, &[row(&[1]), row(&[1, 2])]).unwrap_err();
    assert_eq!(fs::read(&path).unwrap(), b"old");

    futhark::save(&path, &row(&[1])).unwrap();
    assert_eq!(fs::read(&path).unwrap(), leaf("u8", &[1], &[1]));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_reader_may_trickle_and_be_interrupted() {
    struct Trickle<'a>(&'a [u8], bool);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.1 = !self.1;
            if self.1 {
                Err(ErrorKind::Interrupted.into())
            } else {
                self.0.read(&mut buffer[..1])
            }
        }
    }

    let bytes = [
        leaf("u8", &[3], &[1, 2, 3]),
        b"\n\n".into(),
        leaf("i16", &[], &[1, 1]),
    ]
    .concat();
    let value: (Row, i16) = futhark::from_reader(Trickle(&bytes, false)).unwrap();
    assert_eq!(value, (row(&[1, 2, 3]), 257));
}

#[test]
fn a_full_writer_is_an_error() {
    let error = futhark::write_binary(&mut [0u8; 7][..], &1u8).unwrap_err();
    assert_eq!(error.kind(), DataErrorKind::Io);
}

#[cfg(unix)]
mod unix {
    use super::*;
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::path::Path;
    use std::process::Command;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn permissions_are_those_of_a_plain_write() {
        let folder = tempfile::tempdir().unwrap();
        let (plain, saved) = (folder.path().join("plain"), folder.path().join("saved"));
        fs::write(&plain, "").unwrap();
        futhark::save(&saved, &1u8).unwrap();
        assert_eq!(mode(&saved), mode(&plain));

        fs::set_permissions(&saved, PermissionsExt::from_mode(0o640)).unwrap();
        futhark::save(&saved, &2u8).unwrap();
        assert_eq!(mode(&saved), 0o640);

        // The superuser may write a read-only file, and nobody else may.
        fs::set_permissions(&saved, PermissionsExt::from_mode(0o444)).unwrap();
        assert_eq!(
            futhark::save(&saved, &3u8).is_ok(),
            fs::write(&saved, "").is_ok()
        );
    }

    #[test]
    fn links_are_followed() {
        let folder = tempfile::tempdir().unwrap();
        let [latest, best, target] =
            ["latest", "best", "runs/1"].map(|name| folder.path().join(name));
        fs::create_dir(folder.path().join("runs")).unwrap();
        symlink(&best, &latest).unwrap();
        symlink("runs/1", &best).unwrap();
        // The first save goes through links that lead nowhere yet.
        for value in [1u8, 2] {
            futhark::save(&latest, &value).unwrap();
            assert!(latest.is_symlink() && best.is_symlink());
            assert_eq!(futhark::load::<u8>(&target).unwrap(), value);
        }
    }

    #[test]
    fn a_pipe_is_written_to() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(
            Command::new("mkfifo")
                .arg(&pipe)
                .status()
                .unwrap()
                .success()
        );
        let reader = std::thread::spawn({
            let pipe = pipe.clone();
            move || futhark::load::<u8>(pipe)
        });
        futhark::save(&pipe, &7u8).unwrap();
        assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap().unwrap(), 7);
    }

    /// Runs itself again under a limit on the size of files, which stands in for a full disk.
    #[test]
    fn a_write_that_fails_halfway_leaves_the_old_file_whole() {
        const TARGET: &str = "TENSOR_TEST_SAVE_TO";
        if let Some(path) = std::env::var_os(TARGET) {
            let error = futhark::save(path, &vec![1u8; 1 << 20]).unwrap_err();
            return assert_eq!(error.io_error().unwrap().kind(), ErrorKind::FileTooLarge);
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.data");
        fs::write(&path, "old").unwrap();
        let child = Command::new("sh")
            .args([
                "-c",
                r#"trap '' XFSZ; ulimit -f 8; exec "$0" a_write_that_fails_halfway"#,
            ])
            .arg(std::env::current_exe().unwrap())
            .env(TARGET, &path)
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&child.stdout);
        assert!(report.contains("ok. 1 passed"), "{report}");
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
