//! Lengths that nothing in a value fixes, which Futhark checks all the same.

use super::{assert_error, start};
use tensor::futhark::ServerErrorKind::Failed;
use tensor::prelude::*;

#[derive(Data)]
enum Either<T> {
    Left(T),
    Right(T),
}

#[test]
#[ignore = "needs Futhark"]
fn an_absent_payload_is_blamed_and_a_constant_length_mends_it() {
    let server = start();
    let kept = server.put(&None::<Vec<f32>>).unwrap();
    let note = "argument 1: `some`: an absent payload has length 0";
    let sent = server.call::<f32>("first_or_zero", (None::<Vec<f32>>,));
    assert_error(sent.clone(), Failed, note);
    assert_error(sent, Failed, "`[f32; 2]`, or one `dyn` name");
    // The second call finds the value on the server.
    for _ in 0..2 {
        assert_error(server.call::<f32>("first_or_zero", (&kept,)), Failed, note);
    }
    let mended = server.call::<f32>("first_or_zero", (None::<[f32; 2]>,));
    assert_eq!(mended.unwrap(), 0.0);
}

#[test]
#[ignore = "needs Futhark"]
fn one_dyn_name_mends_payloads_of_one_length() {
    struct N;
    let server = start();
    assert_error(
        server.call::<i32>("either_sum", (true, Either::Right(vec![4, 5, 6]))),
        Failed,
        "argument 2: `left`: an absent payload has length 0",
    );
    let named = Tensor::from_vec_shaped(shape![dyn N = 3], vec![4, 5, 6]).unwrap();
    let mended = server.call::<i32>("either_sum", (true, Either::Right(named)));
    assert_eq!(mended.unwrap(), 15);
}

#[test]
#[ignore = "needs Futhark"]
fn an_empty_list_is_blamed_but_a_wrong_length_is_not() {
    let server = start();
    assert_error(
        server.call::<i64>("rows", (Vec::<Vec<i64>>::new(),)),
        Failed,
        "argument 1: an item of an empty list has length 0",
    );
    let error = server.call::<i64>("rows", (vec![vec![1i64]],)).unwrap_err();
    assert!(error.to_string().ends_with("invalid sizes."), "{error}");
}
