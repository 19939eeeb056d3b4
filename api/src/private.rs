//! Takes out of a line what a user cannot name, and so cannot depend on.

/// Stands for the path of a private item, until the line is printed.
pub(crate) const PRIVATE: &str = "§";

/// Drops each private supertrait and `where` bound, and writes any other private item as `_`.
pub(crate) fn leave_out(line: &str) -> String {
    let (head, clause) = line.split_once(" where ").unwrap_or((line, ""));
    let head = match (&split(head, ": ")[..], &split(head, " = ")[..]) {
        ([name, bounds], _) if name.contains(" trait ") => {
            bounded(name, bounds).unwrap_or_else(|| name.to_string())
        }
        (_, [name, value]) if value.contains(PRIVATE) => format!("{name} = _"),
        _ => head.into(),
    };
    let predicates = split(clause, ", ").into_iter();
    let mut predicates: Vec<_> = predicates
        .filter_map(|predicate| match split(predicate, ": ")[..] {
            [subject, bounds] if !subject.contains(PRIVATE) => bounded(subject, bounds),
            _ => None,
        })
        .collect();
    // Those of an automatic trait come in the order of the private fields.
    predicates.sort();
    let line = match predicates.is_empty() {
        true => head,
        false => format!("{head} where {}", predicates.join(", ")),
    };
    line.replace(PRIVATE, "_")
}

/// `subject: bounds` with only the public bounds, sorted, if there are any.
fn bounded(subject: &str, bounds: &str) -> Option<String> {
    let mut bounds = split(bounds, " + ");
    bounds.retain(|bound| !bound.contains(PRIVATE));
    bounds.sort_unstable();
    (!bounds.is_empty()).then(|| format!("{subject}: {}", bounds.join(" + ")))
}

/// Splits at each `separator` that is outside all brackets.
fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in text.char_indices() {
        match c {
            '<' | '(' | '[' | '{' => depth += 1,
            '>' if text[..at].ends_with('-') => {}
            '>' | ')' | ']' | '}' => depth -= 1,
            _ if depth == 0 && at >= start && text[at..].starts_with(separator) => {
                parts.push(&text[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}
