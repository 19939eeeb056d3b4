//! The text of an `einsum!` pattern. It uses nothing but `std`, so a fuzzer can include it.

const MAX_RANK: usize = 8;
/// Choosing the order of the products takes time that grows steeply with their number.
const MAX_OPERANDS: usize = 32;

/// The result has each of its names once, and some operand has it too.
#[derive(Debug, PartialEq)]
pub(crate) struct Subscripts<'a> {
    pub(crate) operands: Vec<Vec<&'a str>>,
    pub(crate) result: Vec<&'a str>,
}

impl<'a> Subscripts<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, String> {
        let Some((operands, result)) = text.split_once("->") else {
            return Err("expected `->` and the axes of the result, as in \"ij,jk->ik\"".into());
        };
        let mut terms = operands.split(',').chain([result]);
        let in_words = terms.any(|term| term.trim().contains(char::is_whitespace));
        let operands = operands.split(',').map(|term| names(term, in_words));
        let (operands, result): (Vec<_>, _) = (
            operands.collect::<Result<_, _>>()?,
            names(result, in_words)?,
        );
        if operands.len() > MAX_OPERANDS {
            return Err(format!(
                "expected at most {MAX_OPERANDS} operands, found {}",
                operands.len()
            ));
        }
        for (at, name) in result.iter().enumerate() {
            if result[..at].contains(name) {
                return Err(format!("the axis `{name}` appears twice in the result"));
            }
            if !operands.iter().any(|names| names.contains(name)) {
                return Err(format!("the axis `{name}` of the result is in no operand"));
            }
        }
        Ok(Self { operands, result })
    }
}

fn names(term: &str, in_words: bool) -> Result<Vec<&str>, String> {
    if term.contains("...") {
        return Err("`...` is not supported: the rank is known, so name each axis".into());
    }
    let names: Vec<_> = match in_words {
        true => term.split_whitespace().collect(),
        false => term.trim().split_inclusive(|_| true).collect(),
    };
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    match names.iter().find(|name| !is_name(name)) {
        Some(other) => Err(format!("expected the name of an axis, found `{other}`")),
        None if names.len() > MAX_RANK => {
            Err(format!("`{}` has more than eight axes", term.trim()))
        }
        None => Ok(names),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_letters_unless_a_space_parts_two() {
        let parse = |text| Subscripts::parse(text).map(|parsed| (parsed.operands, parsed.result));
        assert_eq!(
            parse(" ij, j ,-> i"),
            Ok((vec![vec!["i", "j"], vec!["j"], vec![]], vec!["i"]))
        );
        assert_eq!(
            parse("ij k2, k2 -> ij"),
            Ok((vec![vec!["ij", "k2"], vec!["k2"]], vec!["ij"]))
        );
    }

    #[test]
    fn each_mistake_is_named() {
        for (pattern, message) in [
            ("ij,jk", "expected `->`"),
            ("ij->ii", "`i` appears twice"),
            ("ij->k", "`k` of the result is in no operand"),
            ("...i->i", "`...` is not supported"),
            ("i1->i", "found `1`"),
            ("ij->i,j", "found `,`"),
            ("(a b) -> a", "found `(a`"),
            ("abcdefghi->a", "more than eight"),
        ] {
            let error = Subscripts::parse(pattern).unwrap_err();
            assert!(error.contains(message), "{pattern}: {error}");
        }
    }
}
