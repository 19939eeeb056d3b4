//! A server ignores a write that fails, and says that it has stored the value.

use crate::harness::{Log, PATIENCE, assert_error, compile, echo, entries, script, scripted};
use tensor::futhark::ServerErrorKind::Data;
use tensor::futhark::{Dialect, Remote};
use tensor::{Value, prelude::*};

#[test]
fn a_short_file_is_an_error_and_the_server_goes_on() {
    for fault in [
        "stores-half-once",
        "stores-no-bytes-once",
        "cannot-open-once",
    ] {
        let (server, log) = Log::start(scripted(fault));
        let kept: Remote<Vec<i32>> = server.call("echo", (vec![7; 100],)).unwrap();
        let folder = log.folder();
        assert_error(&kept.get().unwrap_err(), Data, &[folder.to_str().unwrap()]);
        assert_eq!((kept.get().unwrap(), entries(&folder)), (vec![7; 100], 0));
        assert_eq!(echo(&server, &[1]).unwrap(), [1]);
    }
}

#[test]
fn a_short_copy_is_never_restored() {
    for fault in [
        "stores-half-once",
        "stores-no-bytes-once",
        "cannot-open-once",
    ] {
        let (server, log) = Log::start(scripted(fault));
        let kept: Remote<Vec<i32>> = server.call("echo", (vec![7; 100],)).unwrap();
        let consume = || server.call::<Vec<i32>>("consume", (&kept,));
        assert_error(&consume().unwrap_err(), Data, &["argument 1"]);
        assert_eq!(log.count("restore"), 1);
        assert_eq!(consume().unwrap(), [7; 100]);
    }
}

/// Past a limit on the size of files, the server's writes fail as they do on a full disk.
#[test]
#[ignore = "needs Futhark"]
fn a_real_server_goes_on_after_a_write_fails() {
    #[derive(Data, Debug)]
    struct Two {
        a: Vec<i32>,
        b: Vec<i32>,
    }
    let builder = script(r#"trap '' XFSZ; ulimit -f 8; exec "$0""#).arg(compile("large"));
    let builder = builder.dialect(Dialect::Before0_26).timeout(PATIENCE);
    let server = builder.start().unwrap();
    let array: Remote<Vec<i32>> = server.call("count", (10_000i64,)).unwrap();
    let record: Remote<Two> = server.call("both", (&array,)).unwrap();
    for error in [
        array.get().unwrap_err(),
        record.get().unwrap_err(),
        server.call::<Value>("both", (&array,)).unwrap_err(),
        server.call::<i32>("consume_array", (&array,)).unwrap_err(),
        server
            .call::<i32>("consume_record", (&record,))
            .unwrap_err(),
    ] {
        assert_error(&error, Data, &["the disk is full"]);
    }
    assert_eq!(array.sizes().unwrap(), [10_000]);
    assert_eq!(
        server.call::<[i32; 3]>("count", (3i64,)).unwrap(),
        [0, 1, 2]
    );
}
