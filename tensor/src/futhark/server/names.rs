//! What the name of a type reveals. Older servers tell nothing else of arrays and sums.
//!
//! An anonymous sum is called `#a f32 | #b` if it was written, and `a:f32 | b:` if it was inferred.

use super::description::Description;
use super::error::{Result, ServerError};

/// A type nests no deeper than this, or the rest counts as opaque.
pub(super) const MAX_DEPTH: usize = 64;

/// `None` for an abbreviation, and for anything else that is not understood. `named` describes the
/// abbreviations within the name. Their depths count on from the name's own `depth`.
pub(super) fn parse(
    name: &str,
    depth: usize,
    named: &dyn Fn(&str, usize) -> Result<Description>,
) -> Result<Option<Description>> {
    if name.chars().all(in_word) {
        return Ok(None);
    }
    let mut parser = Parser {
        rest: name,
        named,
        error: None,
    };
    let description = parser.ty(depth).filter(|_| parser.rest.trim().is_empty());
    parser.error.map_or(Ok(description), Err)
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || "_.'".contains(c)
}

struct Parser<'a> {
    rest: &'a str,
    named: &'a dyn Fn(&str, usize) -> Result<Description>,
    error: Option<ServerError>,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn word(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let word;
        (word, self.rest) = text.split_at(text.find(|c| !in_word(c)).unwrap_or(text.len()));
        (!word.is_empty()).then_some(word)
    }

    fn ty(&mut self, depth: usize) -> Option<Description> {
        let text = self.rest.trim_start();
        if !text.starts_with('#') && !text.trim_start_matches(in_word).starts_with(':') {
            return self.atom(depth);
        }
        let mut constructors = Vec::new();
        loop {
            let written = self.eat("#");
            let (name, mut payload) = (self.word()?, Vec::new());
            (written || self.eat(":")).then_some(())?;
            while self
                .rest
                .trim_start()
                .starts_with(|c| in_word(c) || "[({".contains(c))
            {
                payload.push(self.atom(depth)?);
            }
            constructors.push((name.to_owned(), payload));
            if !self.eat("|") {
                return Some(Description::Sum(constructors.into()));
            }
        }
    }

    fn atom(&mut self, depth: usize) -> Option<Description> {
        let depth = (depth < MAX_DEPTH).then_some(depth + 1)?;
        if self.eat("[]") {
            Some(self.atom(depth)?.repeated(1))
        } else if self.eat("(") {
            let mut items = self.list(")", |parser| parser.ty(depth))?;
            if items.len() == 1 {
                items.pop()
            } else {
                Some(Description::tuple(items))
            }
        } else if self.eat("{") {
            let field = |parser: &mut Self| {
                let name = parser.word().filter(|_| parser.eat(":"))?;
                Some((name.to_owned(), parser.ty(depth)?))
            };
            Some(Description::Record(self.list("}", field)?.into()))
        } else {
            (self.named)(self.word()?, depth)
                .map_err(|error| self.error = Some(error))
                .ok()
        }
    }

    fn list<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            (items.is_empty() || self.eat(",")).then_some(())?;
            items.push(item(self)?);
        }
        Some(items)
    }
}
