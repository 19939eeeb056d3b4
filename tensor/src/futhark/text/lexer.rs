//! Text as tokens. It never reads past the byte that ends one, so a pipe is not waited on.

use super::literal::Literal;
use crate::data::{DataError, Position};
use crate::futhark::{binary, input::Source};
use std::fmt::Display;

/// The most bytes in a number. The exact value of any `f64` takes fewer than 1,100.
pub(super) const MAX_WORD: usize = 4096;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, PartialEq)]
pub(in crate::futhark) enum Token {
    /// A run of letters, digits and `+-._`, which [`Lexer::word`] gives.
    Word,
    /// Any other character. Of one outside ASCII this is the first byte.
    Mark(u8),
    /// The start of a binary value, which is left unread.
    Binary,
    End,
}

pub(in crate::futhark) struct Lexer<'s, 'r> {
    pub(super) input: &'s mut Source<'r>,
    /// The bytes of the last token, and where it started.
    text: Vec<u8>,
    start: (u64, Position),
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+-._".contains(&byte)
}

impl<'s, 'r> Lexer<'s, 'r> {
    pub(in crate::futhark) fn new(input: &'s mut Source<'r>) -> Self {
        let start = (input.offset(), input.position());
        Self {
            input,
            text: Vec::new(),
            start,
        }
    }

    pub(super) fn word(&self) -> &str {
        str::from_utf8(&self.text).unwrap_or_default()
    }

    pub(super) fn next(&mut self) -> Result<Token, DataError> {
        self.token(false)
    }

    /// The next token between values, where a binary one may start. So may a byte order mark,
    /// since files get joined end to end.
    pub(in crate::futhark) fn next_outermost(&mut self) -> Result<Token, DataError> {
        loop {
            let token = self.token(true)?;
            if self.text != BYTE_ORDER_MARK {
                return Ok(token);
            }
            if self.start.1.column == 1 {
                self.input.restart_line();
            }
        }
    }

    fn token(&mut self, outermost: bool) -> Result<Token, DataError> {
        loop {
            self.input.skip_while(is_space)?;
            self.mark();
            match self.input.peek()? {
                None => return Ok(Token::End),
                Some(binary::MARK) if outermost => return Ok(Token::Binary),
                Some(byte) if !in_word(byte) => {
                    return self.character().map(|()| Token::Mark(byte));
                }
                Some(_) => self.read_word()?,
            }
            // Otherwise it was only a comment.
            if !self.text.is_empty() {
                return Ok(Token::Word);
            }
        }
    }

    /// Makes the next byte the place of any error.
    pub(super) fn mark(&mut self) {
        self.text.clear();
        self.start = (self.input.offset(), self.input.position());
    }

    /// A comment may touch a word, and is skipped with it.
    fn read_word(&mut self) -> Result<(), DataError> {
        while let Some(byte) = self.input.next_if(in_word)? {
            if byte == b'-' && self.input.peek()? == Some(b'-') {
                return Ok(self
                    .input
                    .skip_while(|byte| byte != b'\n' && byte != b'\r')?);
            }
            if self.text.len() == MAX_WORD {
                let expected = format!("a number of at most {MAX_WORD} characters");
                return Err(self.place(DataError::unsupported(expected, "a longer one")));
            }
            self.text.push(byte);
        }
        Ok(())
    }

    fn character(&mut self) -> Result<(), DataError> {
        self.text.extend(self.input.next_if(|_| true)?);
        let len = self
            .text
            .first()
            .map_or(0, |first| first.leading_ones().min(4));
        for _ in 1..len {
            self.text
                .extend(self.input.next_if(|byte| byte & 0xc0 == 0x80)?);
        }
        Ok(())
    }

    pub(in crate::futhark) fn starts_a_value(&self, token: Token) -> bool {
        match token {
            Token::Word => self.word() == "empty" || Literal::parse(self.word()).is_some(),
            token => matches!(token, Token::Mark(b'[' | b'"')),
        }
    }

    /// The last token, for a message.
    pub(in crate::futhark) fn describe(&self, token: Token) -> String {
        match (token, str::from_utf8(&self.text)) {
            (Token::End, _) => "the end of the data".into(),
            (Token::Word, Ok(word)) if word.len() > 40 => format!("`{}...`", &word[..40]),
            (Token::Word | Token::Mark(b'!'..=b'~'), Ok(text)) => format!("`{text}`"),
            (_, Ok(text)) => text
                .chars()
                .map(|c| format!("U+{:04X}", u32::from(c)))
                .collect(),
            (_, Err(_)) => format!("the byte 0x{:02x}", self.text[0]),
        }
    }

    /// Where the last token started.
    pub(super) fn start(&self) -> (u64, Position) {
        self.start
    }

    pub(in crate::futhark) fn place(&self, error: DataError) -> DataError {
        error.at(self.start.0, self.start.1)
    }

    pub(super) fn malformed(&self, expected: impl Display, found: impl Display) -> DataError {
        self.place(DataError::malformed(self.start.0, expected, found))
    }

    /// The error for the last token, with the likely cause where there is one.
    pub(in crate::futhark) fn unexpected(&self, expected: impl Display, token: Token) -> DataError {
        let error = self.malformed(expected, self.describe(token));
        let utf16 = matches!(token, Token::Mark(0 | 0xfe | 0xff)) && self.start.0 < 2;
        let note = match token {
            _ if utf16 => "this looks like UTF-16: save it as UTF-8",
            Token::Mark(b',') => "a comma goes after an item, and only inside `[..]`",
            Token::Mark(b'(' | b'{') => {
                "tuples and records have no brackets: write their arrays one after another"
            }
            Token::Mark(b'#' | b'/') => {
                "comments start with `--`, and a sum is written as its tag and slots"
            }
            Token::Mark(0x80..) => "outside strings and comments, the format is plain ASCII",
            Token::End => "the data is cut short",
            _ => return error,
        };
        error.note(note)
    }
}
