//! A Futhark server's output. After a NUL comes what it writes for every `store`.
#![no_main]

use fuzz::Figure;
use std::io::{self, Write};
use std::{fs, sync::Arc};
use tensor::futhark::{Dialect, Remote, Server};
use tensor::{Value, prelude::*};

/// Takes the commands, each of which is written at once.
#[derive(Clone)]
struct Storer(Arc<[u8]>);

impl Write for Storer {
    fn write(&mut self, command: &[u8]) -> io::Result<usize> {
        if let ["store", file, ..] = String::from_utf8_lossy(command)
            .split(' ')
            .collect::<Vec<_>>()[..]
        {
            fs::write(file, &self.0)?;
        }
        Ok(command.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let (replies, stored) = (parts.next().unwrap(), parts.next().unwrap_or_default());
    // The first line is skipped as part of the greeting.
    let builder = match replies.first() {
        Some(b'o') => Server::builder("").dialect(Dialect::Before0_26),
        Some(b'n') => Server::builder("").dialect(Dialect::From0_26),
        _ => Server::builder(""),
    };
    let Ok(server) = builder.replay(replies, Storer(stored.into())) else {
        return;
    };
    for entry in server.entry_points().iter().take(4) {
        let name = entry.name();
        assert!(entry.to_string().starts_with(name));
        let Ok(result) = server.call::<Remote<Value>>(name, ()) else {
            _ = server.call::<(Value, Remote<Vec<Figure>>)>(name, (vec![1i32],));
            continue;
        };
        if let Ok(value) = result.get() {
            assert!(!value.type_with_sizes().is_empty());
        }
        _ = result.sizes();
        _ = result.field::<Value>("x");
        _ = server.call::<Tensor<Figure, Shape![_]>>(name, ());
    }
});
