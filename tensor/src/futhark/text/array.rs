//! One array, from its first token to its last.

use super::lexer::{Lexer, Token};
use super::literal::{Literal, Misfit, Range, scalar_named};
use super::nesting::{Fault, Nesting};
use super::{quick, string};
use crate::data::{DataError, Sizes};
use crate::futhark::layout::Slot;
use crate::futhark::leaf::{Bytes, Incoming, MAX_RANK};
use crate::scalar::ScalarType;
use crate::storage::Buffer;

/// Reads the array that starts with the token `first`.
pub(in crate::futhark) fn read(
    lexer: &mut Lexer,
    first: Token,
    slot: Option<&Slot>,
    wrapping: bool,
) -> Result<Incoming, DataError> {
    let (offset, position) = lexer.start();
    let asked = slot.and_then(Slot::scalar);
    let (nesting, bytes) = (Nesting::default(), Buffer::with_capacity(0)?);
    let mut array = Array {
        lexer,
        nesting,
        bytes,
        asked,
        first: None,
        wrapping,
    };
    array.step(first)?;
    while !array.nesting.is_complete() {
        if let Some(First { scalar, .. }) = array.first {
            let Array {
                lexer,
                nesting,
                bytes,
                ..
            } = &mut array;
            lexer
                .input
                .consume_text(|text| quick::run(text, scalar, nesting, bytes))?;
        }
        if !array.nesting.is_complete() {
            let token = array.lexer.next()?;
            array.step(token)?;
        }
    }

    let mut sizes = array.nesting.sizes();
    let Some(scalar) = array.first.map(|first| first.scalar).or(asked) else {
        let error = DataError::malformed(offset, "an array with a type", "only brackets");
        return Err(error
            .note(format!("write `empty({}i32)` or the like", Sizes(&sizes)))
            .at(offset, position));
    };
    if let Some(slot) = slot {
        // `[]` says nothing of the axes within it.
        if array.first.is_none() {
            let inner = slot.axes.iter().skip(sizes.len());
            sizes.extend(inner.map(|axis| axis.fixed().unwrap_or(0)));
        }
        if !slot.admits(scalar, &sizes) {
            return Err(
                DataError::mismatch(slot, format!("{}{scalar}", Sizes(&sizes)))
                    .at(offset, position),
            );
        }
    }
    Ok(Incoming {
        scalar,
        sizes,
        bytes: Bytes::Read(array.bytes),
    })
}

struct Array<'l, 's, 'r> {
    lexer: &'l mut Lexer<'s, 'r>,
    nesting: Nesting,
    bytes: Buffer<u8>,
    /// The type that the caller expects, which a first item without a suffix takes.
    asked: Option<ScalarType>,
    first: Option<First>,
    wrapping: bool,
}

/// The first item, whose type the others take.
#[derive(Clone, Copy)]
struct First {
    scalar: ScalarType,
    has_suffix: bool,
}

impl Array<'_, '_, '_> {
    fn step(&mut self, token: Token) -> Result<(), DataError> {
        let step = match token {
            Token::Mark(b'[') => self.nesting.open(),
            Token::Mark(b']') => self.nesting.close(),
            Token::Mark(b',') => self.nesting.comma(),
            _ if self.nesting.after_item() => Err(Fault::Syntax),
            Token::Mark(b'"') => return self.block(Self::string),
            Token::Word if self.lexer.word() == "empty" => return self.block(Self::empty),
            Token::Word => return self.scalar(),
            _ => Err(Fault::Syntax),
        };
        step.map_err(|fault| self.explain(fault, token))
    }

    fn explain(&self, fault: Fault, token: Token) -> DataError {
        const REGULAR: &str = "all rows of an array have one shape";
        let lexer = &self.lexer;
        match fault {
            Fault::Syntax if self.nesting.after_item() => lexer.unexpected("`,` or `]`", token),
            Fault::Syntax if self.nesting.depth() > 0 => lexer.unexpected("a value or `]`", token),
            Fault::Syntax => lexer.unexpected("a value", token),
            Fault::TooDeep => lexer.place(DataError::unsupported(
                format!("at most {MAX_RANK} axes"),
                "more",
            )),
            Fault::Rank { expected: 0 } => lexer.malformed("a scalar", "an array").note(REGULAR),
            Fault::Rank { expected } => lexer
                .malformed(format!("an array of rank {expected}"), "another rank")
                .note(REGULAR),
            Fault::Ragged { expected, found } => lexer
                .malformed(
                    format!("a row of length {expected}"),
                    format!("one of length {found}"),
                )
                .note(REGULAR),
        }
    }

    fn scalar(&mut self) -> Result<(), DataError> {
        let Some(literal) = Literal::parse(self.lexer.word()) else {
            return Err(self
                .lexer
                .unexpected("a number, `true` or `false`", Token::Word));
        };
        self.nesting
            .item(&[])
            .map_err(|fault| self.explain(fault, Token::Word))?;
        let has_suffix = literal.suffix.is_some();
        let scalar = literal.suffix.or(self.asked).unwrap_or(literal.own_type());
        let first = *self.first.get_or_insert(First { scalar, has_suffix });
        let range = match has_suffix || first.has_suffix {
            _ if self.wrapping => Range::Any,
            true => Range::EitherSign,
            false => Range::Exact,
        };
        let bits = literal.to_bits(first.scalar, range);
        let mut bytes = bits
            .map_err(|misfit| self.misfit(misfit, first.scalar))?
            .to_le_bytes();
        let low = &mut bytes[..first.scalar.size()];
        first.scalar.swap_if_big_endian(low);
        Ok(self.bytes.extend_from_slice(low)?)
    }

    /// The error for a word that is not a value of the type `scalar`.
    fn misfit(&self, misfit: Misfit, scalar: ScalarType) -> DataError {
        const WIDEN: &str =
            "it is out of range: give it a wider type, or turn on `wrapping` to keep its low bits";
        let found = self.lexer.describe(Token::Word);
        let error = self.lexer.place(DataError::mismatch(scalar, found));
        match misfit {
            Misfit::Range => error.note(WIDEN),
            Misfit::Type if self.asked == Some(scalar) => error,
            Misfit::Type => error.note("an array has the type of its first item"),
        }
    }

    /// An item that has axes of its own, but no brackets.
    fn block(
        &mut self,
        read: fn(&mut Self) -> Result<(ScalarType, Vec<usize>), DataError>,
    ) -> Result<(), DataError> {
        let (offset, position) = self.lexer.start();
        let (scalar, sizes) = read(self)?;
        let first = *self.first.get_or_insert(First {
            scalar,
            has_suffix: false,
        });
        if first.scalar != scalar {
            let error = DataError::mismatch(first.scalar, format!("{}{scalar}", Sizes(&sizes)));
            return Err(error
                .note("an array has the type of its first item")
                .at(offset, position));
        }
        self.nesting
            .item(&sizes)
            .map_err(|fault| self.explain(fault, Token::Word).at(offset, position))
    }

    fn string(&mut self) -> Result<(ScalarType, Vec<usize>), DataError> {
        let before = self.bytes.len();
        string::read(self.lexer, &mut self.bytes)?;
        Ok((ScalarType::U8, vec![self.bytes.len() - before]))
    }

    /// What follows `empty` in `empty([2][0]i32)`.
    fn empty(&mut self) -> Result<(ScalarType, Vec<usize>), DataError> {
        let (offset, position) = self.lexer.start();
        self.expect(b'(')?;
        let (mut sizes, mut token) = (Vec::new(), self.lexer.next()?);
        while token == Token::Mark(b'[') {
            if sizes.len() == MAX_RANK {
                return Err(self.explain(Fault::TooDeep, token));
            }
            token = self.lexer.next()?;
            let length = Literal::parse(self.lexer.word()).and_then(|literal| literal.length());
            sizes
                .push(length.ok_or_else(|| self.lexer.unexpected("the length of an axis", token))?);
            self.expect(b']')?;
            token = self.lexer.next()?;
        }
        let scalar = scalar_named(self.lexer.word())
            .ok_or_else(|| self.lexer.unexpected("`[` or a scalar type", token))?;
        self.expect(b')')?;
        if !sizes.contains(&0) {
            let found = format!("{}{scalar}", Sizes(&sizes));
            return Err(
                DataError::malformed(offset, "an axis of length 0 in `empty`", found)
                    .at(offset, position),
            );
        }
        Ok((scalar, sizes))
    }

    fn expect(&mut self, mark: u8) -> Result<(), DataError> {
        match self.lexer.next()? {
            token if token == Token::Mark(mark) => Ok(()),
            token => Err(self
                .lexer
                .unexpected(format!("`{}`", char::from(mark)), token)),
        }
    }
}
