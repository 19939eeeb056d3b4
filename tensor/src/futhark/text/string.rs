//! A string, which is an array of its UTF-8 bytes. The escapes are Haskell's.

use super::lexer::Lexer;
use crate::data::DataError;
use crate::storage::Buffer;

/// The names of the characters 0 to 32.
const CONTROLS: &str = "NUL SOH STX ETX EOT ENQ ACK BEL BS HT LF VT FF CR SO SI DLE DC1 DC2 DC3 DC4 \
                        NAK SYN ETB CAN EM SUB ESC FS GS RS US SP";

/// Reads from after the opening quote to after the closing one.
pub(super) fn read(lexer: &mut Lexer, out: &mut Buffer<u8>) -> Result<(), DataError> {
    let (offset, position) = lexer.start();
    loop {
        let mut stored = Ok(());
        let plain = |text: &[u8]| {
            let len = text
                .iter()
                .take_while(|byte| !b"\"\\".contains(byte))
                .count();
            stored = out.extend_from_slice(&text[..len]);
            len
        };
        if lexer.input.consume_text(plain)? > 0 {
            stored?;
            continue;
        }
        lexer.mark();
        match lexer.input.next_if(|_| true)? {
            Some(b'"') => return Ok(()),
            Some(_) => {
                if let Some(character) = escape(lexer)? {
                    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes())?;
                }
            }
            None => {
                let error = DataError::malformed(
                    offset,
                    "a closing `\"`",
                    "the end of the data in the string",
                );
                return Err(error.at(offset, position));
            }
        }
    }
}

/// What follows a backslash. `\&` is no character: it only ends the escape before it.
fn escape(lexer: &mut Lexer) -> Result<Option<char>, DataError> {
    let mut spelled = String::new();
    let code = match lexer.input.next_if(|byte| !byte.is_ascii_digit())? {
        None => number(lexer, 10, &mut spelled)?,
        Some(b'&') => return Ok(None),
        Some(first) => {
            spelled.extend(first.escape_ascii().map(char::from));
            match first {
                b'x' | b'X' => number(lexer, 16, &mut spelled)?,
                b'o' | b'O' => number(lexer, 8, &mut spelled)?,
                b'^' => lexer
                    .input
                    .next_if(|byte| (b'@'..=b'_').contains(&byte))?
                    .map(|byte| u32::from(byte - b'@')),
                b'A'..=b'Z' => name(lexer, &mut spelled)?,
                b'"' | b'\'' | b'\\' => Some(first.into()),
                _ => (7..)
                    .zip(b"abtnvfr")
                    .find(|(_, letter)| **letter == first)
                    .map(|(code, _)| code),
            }
        }
    };
    let unknown = || {
        lexer.malformed(
            r"an escape such as `\n`, `\\`, `\65` or `\x41`",
            format!("`\\{spelled}`"),
        )
    };
    code.and_then(char::from_u32).map(Some).ok_or_else(unknown)
}

fn number(lexer: &mut Lexer, radix: u32, spelled: &mut String) -> Result<Option<u32>, DataError> {
    let mut code = None::<u32>;
    while let Some(byte) = lexer
        .input
        .next_if(|byte| char::from(byte).is_digit(radix))?
    {
        let digit = char::from(byte).to_digit(radix).unwrap_or(0);
        code = Some(
            code.unwrap_or(0)
                .saturating_mul(radix)
                .saturating_add(digit),
        );
        if spelled.len() < 16 {
            spelled.push(byte.into());
        }
    }
    Ok(code)
}

/// The longest name that goes on from `spelled`.
fn name(lexer: &mut Lexer, spelled: &mut String) -> Result<Option<u32>, DataError> {
    let names = || (0..).zip(CONTROLS.split(' ')).chain([(127, "DEL")]);
    let goes_on = |start: &str, byte: u8| {
        names().any(|(_, name)| {
            name.strip_prefix(start)
                .is_some_and(|rest| rest.starts_with(char::from(byte)))
        })
    };
    while let Some(byte) = lexer.input.next_if(|byte| goes_on(spelled, byte))? {
        spelled.push(byte.into());
    }
    Ok(names()
        .find(|(_, name)| name == spelled)
        .map(|(code, _)| code))
}
