//! The text that goes to a server's standard input, and comes from its two outputs.

use super::error::{Result, ServerError};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::mem;
use std::sync::mpsc::SyncSender;
use std::sync::{Mutex, PoisonError};

/// The server exits on a line of more words.
const MAX_WORDS: usize = 999;
/// A longer line of output is cut into pieces.
const MAX_LINE: u64 = 1 << 20;
/// How much of the end of standard error is kept.
const STDERR_TAIL: usize = 4096;

/// Whether `word` can be one word of a command. The protocol has quotes, but no escapes.
pub(super) fn is_sendable(word: &str) -> bool {
    !word.is_empty() && !word.contains(|c: char| c == '"' || c.is_control())
}

pub(super) fn command_line(words: &[&str]) -> Result<String> {
    if words.len() > MAX_WORDS {
        return Err(ServerError::mismatch(
            format!("a command of at most {MAX_WORDS} words"),
            words.len(),
        ));
    }
    let mut line = String::new();
    for word in words {
        if !is_sendable(word) {
            let expected = "a name without quotes or line breaks";
            return Err(ServerError::mismatch(expected, format!("{word:?}")));
        }
        if word.is_ascii() && !word.contains(' ') {
            line += word;
        } else {
            line.extend(["\"", word, "\""]);
        }
        line.push(' ');
    }
    line.pop();
    line.push('\n');
    Ok(line)
}

/// Sends the lines of one read together, since waking another thread costs more than a line does.
pub(super) fn forward_lines(stdout: impl Read, batches: &SyncSender<Vec<String>>) {
    let (mut stdout, mut line, mut batch) = (BufReader::new(stdout), Vec::new(), Vec::new());
    while let Ok(1..) = (&mut stdout).take(MAX_LINE).read_until(b'\n', &mut line) {
        let mut text = String::from_utf8_lossy(line.trim_ascii_end()).into_owned();
        // Mending bad UTF-8 leaves room to spare, which a reply's limit would not count.
        text.shrink_to_fit();
        batch.push(text);
        if !stdout.buffer().contains(&b'\n') && batches.send(mem::take(&mut batch)).is_err() {
            return;
        }
        line.clear();
    }
}

/// Reads all of `stderr`, so that the server never waits on a full pipe.
pub(super) fn keep_tail(mut stderr: impl Read, tail: &Mutex<VecDeque<u8>>) {
    struct Tail<'a>(&'a Mutex<VecDeque<u8>>);

    impl Write for Tail<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let mut tail = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            tail.extend(bytes);
            let excess = tail.len().saturating_sub(STDERR_TAIL);
            tail.drain(..excess);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    _ = io::copy(&mut stderr, &mut Tail(tail));
}
