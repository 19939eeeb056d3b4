//! The Python literals that a header is written in.

use crate::data::DataError;
use std::fmt::{self, Display, Write};

/// The most brackets that may be open at once. Each nested record takes two.
const MAX_DEPTH: usize = 64;

pub(super) enum Literal {
    Bool(bool),
    /// As written, less Python 2's `L`. `None` counts too, since only a title can be one.
    Number(String),
    Text(String),
    Tuple(Vec<Self>),
    List(Vec<Self>),
    Dict(Vec<(Self, Self)>),
}

/// Parses all of `text`: a literal, and the comment after it without its `#`.
///
/// `offset` gives the place in the file of what follows a prefix of the text.
pub(super) fn parse(
    text: &str,
    offset: &dyn Fn(&str) -> u64,
) -> Result<(Literal, String), DataError> {
    let mut parser = Parser {
        text,
        rest: text,
        offset,
    };
    let (literal, mut comment) = (parser.value(0)?, "");
    if parser.eat('#') {
        (comment, parser.rest) = parser.rest.split_once('\n').unwrap_or((parser.rest, ""));
    }
    match parser.peek() {
        None => Ok((literal, comment.trim_ascii().into())),
        Some(_) => Err(parser.unexpected("the end of the header")),
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    offset: &'a dyn Fn(&str) -> u64,
}

impl Parser<'_> {
    fn unexpected(&self, expected: &str) -> DataError {
        let found = match self.rest.chars().next() {
            Some(next) => format!("`{}`", next.escape_debug()),
            None => "the end of the header".into(),
        };
        let before = &self.text[..self.text.len() - self.rest.len()];
        DataError::malformed((self.offset)(before), expected, found)
    }

    /// The next character that is not a space.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_ascii_start();
        self.rest.chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.rest = &self.rest[1..];
        }
        found
    }

    fn value(&mut self, depth: usize) -> Result<Literal, DataError> {
        if depth > MAX_DEPTH {
            let expected = format!("at most {MAX_DEPTH} nested brackets in the header");
            return Err(DataError::unsupported(expected, "more"));
        }
        let item = |parser: &mut Self| parser.value(depth + 1);
        if self.eat('[') {
            Ok(Literal::List(self.items(']', item)?.0))
        } else if self.eat('(') {
            Ok(match self.items(')', item)? {
                (mut items, false) if items.len() == 1 => items.remove(0),
                (items, _) => Literal::Tuple(items),
            })
        } else if self.eat('{') {
            let pair = |parser: &mut Self| match (item(parser)?, parser.eat(':')) {
                (key, true) => Ok((key, item(parser)?)),
                (_, false) => Err(parser.unexpected("`:`")),
            };
            Ok(Literal::Dict(self.items('}', pair)?.0))
        } else {
            self.atom()
        }
    }

    /// The items before `close`, and whether there was any comma.
    fn items<T>(
        &mut self,
        close: char,
        item: impl Fn(&mut Self) -> Result<T, DataError>,
    ) -> Result<(Vec<T>, bool), DataError> {
        let (mut items, mut commas) = (Vec::new(), 0);
        while !self.eat(close) {
            if commas < items.len() {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
            commas += usize::from(self.eat(','));
        }
        Ok((items, commas > 0))
    }

    fn atom(&mut self) -> Result<Literal, DataError> {
        let in_word = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
        let after = self.rest.trim_start_matches(in_word);
        let word = &self.rest[..self.rest.len() - after.len()];
        let literal = match (word, after.chars().next()) {
            ("" | "u" | "b", Some(quote @ ('\'' | '"'))) => {
                self.rest = &after[1..];
                return self.string(quote).map(Literal::Text);
            }
            ("True" | "False", _) => Literal::Bool(word == "True"),
            _ => {
                let number = word.strip_suffix('L').unwrap_or(word);
                if number != "None" && number.parse::<f64>().is_err() {
                    return Err(self.unexpected("a Python literal"));
                }
                Literal::Number(number.into())
            }
        };
        self.rest = after;
        Ok(literal)
    }

    fn string(&mut self, quote: char) -> Result<String, DataError> {
        let mut text = String::new();
        loop {
            let Some(next) = self.rest.chars().next().filter(|&next| next != '\n') else {
                return Err(self.unexpected("a closing quote"));
            };
            self.rest = &self.rest[next.len_utf8()..];
            match next {
                '\\' => text.push(self.escape()?),
                _ if next == quote => return Ok(text),
                _ => text.push(next),
            }
        }
    }

    /// What follows a backslash, in the forms that `repr` writes.
    fn escape(&mut self) -> Result<char, DataError> {
        let code = |digits: usize| {
            let hex = self.rest.get(1..=digits)?;
            let code = hex.chars().try_fold(0, |code, digit| {
                digit.to_digit(16).map(|digit| code << 4 | digit)
            });
            Some((char::from_u32(code?)?, 1 + digits))
        };
        let escape = match self.rest.chars().next() {
            Some(same @ ('\\' | '\'' | '"')) => Some((same, 1)),
            Some('n') => Some(('\n', 1)),
            Some('r') => Some(('\r', 1)),
            Some('t') => Some(('\t', 1)),
            Some('x') => code(2),
            Some('u') => code(4),
            Some('U') => code(8),
            _ => None,
        };
        let (meant, len) = escape.ok_or_else(|| self.unexpected("the escape of a character"))?;
        self.rest = &self.rest[len..];
        Ok(meant)
    }
}

/// The text is for messages, so nested and long parts are left out.
impl Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(true) => f.write_str("True"),
            Self::Bool(false) => f.write_str("False"),
            Self::Number(number) => write!(f, "{number:.40}"),
            Self::Text(text) => write!(f, "{:.80}", Quoted(text).to_string()),
            Self::Tuple(items) => write!(f, "a tuple of {}", items.len()),
            Self::List(items) => write!(f, "a list of {}", items.len()),
            Self::Dict(_) => f.write_str("a dictionary"),
        }
    }
}

/// Prints a string literal in ASCII, which means the same in every version of the format.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('\'')?;
        self.0.chars().try_for_each(|next| match next {
            '\\' | '\'' => write!(f, "\\{next}"),
            ' '..='~' => f.write_char(next),
            '\0'..='\u{ffff}' => write!(f, "\\u{:04x}", u32::from(next)),
            _ => write!(f, "\\U{:08x}", u32::from(next)),
        })?;
        f.write_char('\'')
    }
}

/// Prints lengths as a tuple: `()`, `(2,)`, `(2, 3)`.
pub(super) struct Lengths<'a>(pub(super) &'a [usize]);

impl Display for Lengths<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: Vec<_> = self.0.iter().map(usize::to_string).collect();
        let comma = if sizes.len() == 1 { "," } else { "" };
        write!(f, "({}{comma})", sizes.join(", "))
    }
}
