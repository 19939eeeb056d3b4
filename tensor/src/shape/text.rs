/// A message put together at compile time, where a constant can panic only with one `&str`.
pub struct Text {
    /// Room for two shapes of eight 20-digit lengths, and the words around them.
    bytes: [u8; 640],
    len: usize,
}

impl Text {
    pub(super) const fn new(text: &str) -> Self {
        Self {
            bytes: [0; 640],
            len: 0,
        }
        .str(text)
    }

    pub(super) const fn str(mut self, text: &str) -> Self {
        let free = self.bytes.split_at_mut(self.len).1;
        free.split_at_mut(text.len())
            .0
            .copy_from_slice(text.as_bytes());
        self.len += text.len();
        self
    }

    pub(super) const fn number(self, number: usize) -> Self {
        let mut text = if number > 9 {
            self.number(number / 10)
        } else {
            self
        };
        text.bytes[text.len] = b'0' + (number % 10) as u8;
        text.len += 1;
        text
    }

    pub(super) const fn shape(mut self, mut lengths: &[Option<usize>]) -> Self {
        self = self.str("[");
        while let [length, rest @ ..] = lengths {
            self = match length {
                Some(length) => self.number(*length),
                None => self.str("_"),
            };
            self = self.str(if rest.is_empty() { "" } else { ", " });
            lengths = rest;
        }
        self.str("]")
    }

    /// The message.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}
