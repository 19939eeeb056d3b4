//! Calls with more arguments than Rust's own traits allow in a tuple.

use std::fs;
use tensor::futhark::Server;

/// The program and the call, for an array and then these numbers.
macro_rules! assert_arrive_in_order {
    ($($number:literal)*) => {
        let names = [$(concat!("x", $number)),*];
        let (parameters, items) = (names.join(": i32) ("), names.join(", "));
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("many.fut");
        let program = format!("entry many (xs: []i32) ({parameters}: i32) = xs ++ [{items}]");
        fs::write(&source, program).unwrap();

        let server = Server::source(&source).start().unwrap();
        let first = server.put(&vec![-1, 0]).unwrap();
        let found: Vec<i32> = server.call("many", (&first, $($number,)*)).unwrap();
        assert_eq!(found, [-1, 0, $($number),*]);
    };
}

#[test]
#[ignore = "needs futhark"]
fn thirteen_arrive_in_order() {
    assert_arrive_in_order!(1 2 3 4 5 6 7 8 9 10 11 12);
}

#[test]
#[ignore = "needs futhark"]
fn sixty_four_arrive_in_order() {
    assert_arrive_in_order!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63
    );
}
