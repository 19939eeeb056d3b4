//! A stream of bytes that knows where it is.

use crate::data::Position;
use crate::storage::OutOfMemory;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

/// Few enough reads to keep up with the page cache, into a buffer that stays in the processor's.
const READ_BUFFER: usize = 1 << 16;

/// An [`Input`] of any reader, so that parsing is compiled once.
pub(super) type Source<'r> = Input<dyn BufRead + 'r>;

pub(super) struct Input<R: ?Sized> {
    /// The stream is known to be this long. It may be longer.
    known_len: u64,
    offset: u64,
    /// Binary values do not move it.
    position: Position,
    /// A terminal gives more after its end, so the end is remembered.
    ended: bool,
    reader: R,
}

impl<R: BufRead> Input<R> {
    pub(super) fn new(reader: R, known_len: u64) -> Self {
        let position = Position { line: 1, column: 1 };
        Self {
            known_len,
            offset: 0,
            position,
            ended: false,
            reader,
        }
    }
}

impl<R: Read> Input<BufReader<R>> {
    pub(super) fn buffered(reader: R, known_len: u64) -> Self {
        Self::new(BufReader::with_capacity(READ_BUFFER, reader), known_len)
    }
}

impl Source<'_> {
    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    pub(super) fn position(&self) -> Position {
        self.position
    }

    /// How many more bytes are known to be there.
    pub(super) fn known_left(&self) -> u64 {
        self.known_len.saturating_sub(self.offset)
    }

    /// Shows `f` some bytes, none only at the end, and moves past as many as it says.
    pub(super) fn consume(&mut self, f: impl FnOnce(&[u8]) -> usize) -> io::Result<usize> {
        let used = loop {
            if self.ended {
                break f(&[]);
            }
            match self.reader.fill_buf() {
                Ok([]) => self.ended = true,
                Ok(available) => break f(available),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        };
        self.reader.consume(used);
        self.offset += used as u64;
        Ok(used)
    }

    /// [`consume`](Self::consume) for text, which counts lines and columns.
    pub(super) fn consume_text(&mut self, f: impl FnOnce(&[u8]) -> usize) -> io::Result<usize> {
        let mut position = self.position;
        let used = self.consume(|available| {
            let used = f(available);
            advance(&mut position, &available[..used]);
            used
        });
        self.position = position;
        used
    }

    /// Hands `sink` the next `len` bytes, or as many as there are.
    pub(super) fn take(
        &mut self,
        mut len: usize,
        mut sink: impl FnMut(&[u8]) -> Result<(), OutOfMemory>,
    ) -> io::Result<()> {
        while len > 0 && !self.ended {
            let mut stored = Ok(());
            len -= self.consume(|available| {
                let chunk = &available[..len.min(available.len())];
                stored = sink(chunk);
                chunk.len()
            })?;
            stored?;
        }
        Ok(())
    }

    pub(super) fn peek(&mut self) -> io::Result<Option<u8>> {
        let mut next = None;
        self.consume(|available| {
            next = available.first().copied();
            0
        })?;
        Ok(next)
    }

    /// The next byte of text, if it is one that is `wanted`.
    pub(super) fn next_if(&mut self, wanted: impl FnOnce(u8) -> bool) -> io::Result<Option<u8>> {
        let mut next = None;
        self.consume_text(|available| {
            next = available.first().copied().filter(|&byte| wanted(byte));
            usize::from(next.is_some())
        })?;
        Ok(next)
    }

    /// Moves past text for as long as it is `wanted`.
    pub(super) fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<()> {
        let run = |bytes: &[u8]| bytes.iter().take_while(|&&byte| wanted(byte)).count();
        while self.consume_text(run)? > 0 {}
        Ok(())
    }

    /// Makes what has been read so far take up no columns.
    pub(super) fn restart_line(&mut self) {
        self.position.column = 1;
    }
}

fn advance(position: &mut Position, text: &[u8]) {
    // Counting in bytes, a chunk at a time, is what lets the loops vectorise.
    fn count(text: &[u8], wanted: impl Fn(u8) -> bool) -> u64 {
        let chunk = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(wanted(byte))).sum::<u8>();
        text.chunks(128).map(chunk).map(u64::from).sum()
    }
    let (lines, mut last_line) = (count(text, |byte| byte == b'\n'), text);
    if lines > 0 {
        *position = Position {
            line: position.line + lines,
            column: 1,
        };
        last_line = text.rsplit(|&byte| byte == b'\n').next().unwrap_or(text);
    }
    // A column is a character, so UTF-8's continuation bytes take none.
    position.column += count(last_line, |byte| byte & 0xc0 != 0x80);
}
