//! The text of a `rearrange!` pattern. It uses nothing but `std`, so a fuzzer can include it.

const MAX_RANK: usize = 8;

/// One axis: the names that it is made of. An axis of length 1 has none.
pub(crate) type Group<'a> = Vec<&'a str>;

/// The right side has only names of the left, each side has each once, and neither has more than
/// eight axes.
#[derive(Debug, PartialEq)]
pub(crate) struct Pattern<'a> {
    pub(crate) from: Vec<Group<'a>>,
    pub(crate) to: Vec<Group<'a>>,
}

impl<'a> Pattern<'a> {
    pub(crate) fn parse(text: &'a str, may_drop: bool) -> Result<Self, String> {
        let Some((from, to)) = text.split_once("->") else {
            return Err("expected two sides around `->`, as in \"h w c -> c h w\"".into());
        };
        let (from, to) = (side(from, "left")?, side(to, "right")?);
        let (before, after) = (from.concat(), to.concat());
        if let Some(name) = before
            .iter()
            .find(|name| !may_drop && !after.contains(name))
        {
            return Err(format!(
                "the pattern drops the axis `{name}`: name it on the right too, or remove it \
                 first with `index_axis` or a reduction"
            ));
        }
        if let Some(name) = after.iter().find(|name| !before.contains(name)) {
            return Err(format!(
                "the axis `{name}` is not on the left: write `1` for a new axis of length 1, \
                 which `broadcast_to` can stretch"
            ));
        }
        Ok(Self { from, to })
    }
}

fn side<'a>(text: &'a str, which: &str) -> Result<Vec<Group<'a>>, String> {
    let (mut axes, mut open) = (Vec::<Group>::new(), false);
    for word in words(text) {
        let is_name = word.starts_with(|first: char| first.is_alphabetic() || first == '_');
        match word {
            "(" if !open => {
                axes.push(Vec::new());
                open = true;
            }
            ")" if open => open = false,
            "1" if open => {}
            "1" => axes.push(Vec::new()),
            _ if !is_name => {
                let expected = if open {
                    "a name or `)`"
                } else {
                    "a name, `1` or `(`"
                };
                return Err(format!(
                    "expected {expected} on the {which}, found `{word}`"
                ));
            }
            _ if axes.iter().flatten().any(|name| *name == word) => {
                return Err(format!("the axis `{word}` appears twice on the {which}"));
            }
            _ => match axes.last_mut() {
                Some(group) if open => group.push(word),
                _ => axes.push(vec![word]),
            },
        }
        if axes.iter().map(|group| group.len().max(1)).sum::<usize>() > MAX_RANK {
            return Err(format!(
                "the {which} side has more than eight axes, once split"
            ));
        }
    }
    match open {
        true => Err(format!("a `(` on the {which} is never closed")),
        false => Ok(axes),
    }
}

/// Runs of letters and digits, `...`, and any other character alone.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let len = match text.find(|c: char| !c.is_alphanumeric() && c != '_') {
            Some(0) if text.starts_with("...") => 3,
            Some(0) => text.chars().next()?.len_utf8(),
            end => end.unwrap_or(text.len()),
        };
        let word;
        (word, text) = text.split_at(len);
        (len > 0).then_some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_and_units_are_axes() {
        let from = vec![vec!["b"], vec!["h", "p"], vec![]];
        let to = vec![vec![], vec!["p", "b"], vec!["h"]];
        assert_eq!(
            Pattern::parse(" b(h 1 p) 1->()(p b)h", false),
            Ok(Pattern { from, to })
        );
    }

    #[test]
    fn each_mistake_is_named() {
        for (pattern, message) in [
            ("a b", "expected two sides"),
            ("a b -> a", "drops the axis `b`"),
            ("a -> a b", "`b` is not on the left"),
            ("a a -> a", "`a` appears twice on the left"),
            (
                "(a (b)) -> a b",
                "expected a name or `)` on the left, found `(`",
            ),
            ("a -> (a", "never closed"),
            ("a) -> a", "found `)`"),
            ("... a -> a ...", "found `...`"),
            ("a 2 -> a", "found `2`"),
            ("a -> a -> a", "on the right, found `-`"),
            ("a € -> a", "found `€`"),
            ("(a b c d e) f g h i -> a", "more than eight"),
        ] {
            let error = Pattern::parse(pattern, false).unwrap_err();
            assert!(error.contains(message), "{pattern}: {error}");
        }
    }
}
