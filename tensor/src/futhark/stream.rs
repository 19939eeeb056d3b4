//! A run of arrays, each of them text or binary.

use super::binary;
use super::input::Source;
use super::layout::Slot;
use super::leaf::Incoming;
use super::text::{self, Lexer, Token};
use crate::data::{DataError, within};

pub(super) struct Stream<'s, 'r> {
    pub(super) input: &'s mut Source<'r>,
    /// Whether an integer in text that is too wide for its type wraps.
    pub(super) wrapping: bool,
}

impl Stream<'_, '_> {
    /// The next array, which must suit `slot` if there is one. It reads no further than it must.
    pub(super) fn next(&mut self, slot: Option<&Slot>) -> Result<Option<Incoming>, DataError> {
        let mut lexer = Lexer::new(self.input);
        match lexer.next_outermost()? {
            Token::End => Ok(None),
            Token::Binary => binary::read(self.input, slot).map(Some),
            first => text::read(&mut lexer, first, slot, self.wrapping).map(Some),
        }
    }

    /// One array for each slot.
    pub(super) fn fill(&mut self, slots: &[Slot]) -> Result<Vec<Incoming>, DataError> {
        let mut leaf = |slot| {
            let missing = || DataError::mismatch(slot, "the end of the data");
            self.next(Some(slot))?.ok_or_else(missing)
        };
        slots
            .iter()
            .map(|slot| within(&slot.path, || leaf(slot)))
            .collect()
    }

    /// Fails if anything but gaps is left.
    pub(super) fn end(&mut self) -> Result<(), DataError> {
        const END: &str = "the end of the data";
        const LEFT_OVER: &str = "a value is left over";
        let mut lexer = Lexer::new(self.input);
        match lexer.next_outermost()? {
            Token::End => Ok(()),
            Token::Binary => {
                Err(DataError::mismatch(END, binary::read_header(self.input)?).note(LEFT_OVER))
            }
            token if lexer.starts_a_value(token) => Err(lexer
                .place(DataError::mismatch(END, lexer.describe(token)))
                .note(LEFT_OVER)),
            token => Err(lexer.unexpected(END, token)),
        }
    }
}
