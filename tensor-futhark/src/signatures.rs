//! The sizes of an entry point, from what `futhark dev -w -e` prints. No manifest has them.
//!
//! That format is internal, so what cannot be read here is simply not known:
//!
//! ```text
//! entry_mm (n_1 : i64, m_2 : i64, a_3 : [n_1][m_2]f32) : {i64, [?0][3i64]f32#([3], [0])}
//! ```
//!
//! Both lists are flat: first sizes, then the leaves of each value in turn.

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Size {
    Const(usize),
    /// The compiler's unique name for a size parameter, or for a constant that it did not fold.
    Variable(String),
    /// Existential, or computed by the entry point.
    Unknown,
}

pub(crate) struct Signature {
    pub(crate) parameters: Vec<Leaf>,
    pub(crate) results: Vec<Leaf>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Leaf {
    /// A result has none.
    pub(crate) name: String,
    pub(crate) axes: Vec<Size>,
    /// Integers are all signed here, and `()` is `unit`.
    pub(crate) scalar: String,
}

/// The text of each entry point's signature, on one line that starts with its name.
pub(crate) fn extract(program: &str) -> Vec<String> {
    let signature = |entry: &str| {
        let (_, rest) = entry.split_once("\n  entry_")?;
        let words: Vec<_> = rest.split_once(" = {\n")?.0.split_whitespace().collect();
        Some(words.join(" "))
    };
    program
        .split("\nentry(")
        .skip(1)
        .filter_map(signature)
        .collect()
}

/// The signature of `entry` among those that [`extract`] gave.
pub(crate) fn find(signatures: &[String], entry: &str) -> Option<Signature> {
    let text = signatures
        .iter()
        .find_map(|text| text.strip_prefix(entry)?.strip_prefix(" ("))?;
    let (parameters, rest) = until_closed(text)?;
    let (results, _) = until_closed(rest.strip_prefix(" : {")?)?;
    let parameter = |text: &str| {
        let (name, ty) = text.rsplit_once(" : ")?;
        leaf(name, ty)
    };
    Some(Signature {
        parameters: items(parameters).map(parameter).collect::<Option<_>>()?,
        results: items(results)
            .map(|ty| leaf("", ty))
            .collect::<Option<_>>()?,
    })
}

fn leaf(name: &str, ty: &str) -> Option<Leaf> {
    let (mut rest, mut axes) = (ty.trim_start_matches('*'), Vec::new());
    while let Some(axis) = rest.strip_prefix('[') {
        let size;
        (size, rest) = until_closed(axis)?;
        axes.push(match size.strip_suffix("i64").map(str::parse) {
            Some(Ok(size)) => Size::Const(size),
            _ if size.starts_with(['?', '-']) => Size::Unknown,
            _ => Size::Variable(size.into()),
        });
    }
    let scalar = rest.split('#').next()?.into();
    Some(Leaf {
        name: name.into(),
        axes,
        scalar,
    })
}

/// How much deeper in brackets each character leads.
fn depth(c: char) -> i32 {
    i32::from("([{".contains(c)) - i32::from(")]}".contains(c))
}

/// The text before the bracket that closes one which is already open, and the text after it.
fn until_closed(text: &str) -> Option<(&str, &str)> {
    let mut open = 1;
    text.split_once(|c| {
        open += depth(c);
        open == 0
    })
}

/// The parts between the commas that are outside all brackets.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let mut open = 0;
    let parts = text.split(move |c| {
        open += depth(c);
        open == 0 && c == ','
    });
    parts.map(str::trim).filter(|item| !item.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PRINTED: &str =
        "}\n\nentry(\"mm\",\n      {a: [][]f32},\n      {[][]f32})\n  entry_mm (n_1 : i64,
            d<{(*) n (f (1, 2))}>_2 : i64,
            a_3 : *[n_1][d<{(*) n (f (1, 2))}>_2]f32)
  : {i64,
     [?0][7i64]i8#([3, 4], [1])} = {\n  let";

    #[test]
    fn each_kind_of_size_is_read() {
        let Signature {
            parameters,
            results,
        } = find(&extract(PRINTED), "mm").unwrap();
        let names = [0, 1].map(|at| Size::Variable(parameters[at].name.clone()));
        assert_eq!((parameters.len(), &parameters[2].axes[..]), (3, &names[..]));
        assert_eq!(results[1].axes, [Size::Unknown, Size::Const(7)]);
        assert_eq!(results[1].scalar, "i8");
        assert!(find(&extract(PRINTED), "m").is_none());
    }

    #[test]
    fn a_signature_that_is_cut_short_is_not_known() {
        let whole = extract(PRINTED).remove(0);
        for (end, _) in whole.char_indices() {
            assert!(find(&[whole[..end].into()], "mm").is_none(), "{end}");
        }
    }
}
