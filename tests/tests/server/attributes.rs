//! What the attributes of the derives mean to a server.

use crate::harness::scripted;
use tensor::prelude::*;

#[derive(Element, Clone, Copy, Debug, PartialEq)]
#[tensor(discriminants)]
#[repr(i32)]
enum Status {
    Fine = 200,
    Missing = 404,
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Reply(Status, #[tensor(skip)] u8);

#[test]
fn codes_are_sent_and_skipped_fields_are_not() {
    let server = scripted("none").start().unwrap();
    let replies = |seen| vec![Reply(Status::Missing, seen), Reply(Status::Fine, seen)];
    let codes: Vec<i32> = server.call("echo", (replies(9),)).unwrap();
    assert_eq!(codes, [404, 200]);
    let back: Vec<Reply> = server.call("echo", (codes,)).unwrap();
    assert_eq!(back, replies(0));
}

#[test]
fn an_optional_field_is_refused() {
    #[derive(Data, Debug)]
    struct Layer {
        #[tensor(optional)]
        bias: Option<i32>,
    }

    let server = scripted("none").start().unwrap();
    let errors = [
        server.put(&Layer { bias: None }).unwrap_err(),
        (server.call::<Vec<i32>>("echo", (Layer { bias: Some(1) },))).unwrap_err(),
        server.call::<Layer>("echo", (vec![1i32],)).unwrap_err(),
    ];
    for error in errors {
        assert!(error.to_string().contains("#[tensor(optional)]"), "{error}");
    }
}
