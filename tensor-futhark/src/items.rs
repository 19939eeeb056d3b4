//! Writes the structs and enums, and the checks on a user's own.

use crate::definitions::{Definitions, angled, dimension};
use crate::names::Names;
use crate::signatures::Size;
use crate::types::{Compound, Type, constant};

/// Doc comments that show `text` as it is. No part of it can become a link, or a doctest.
pub(crate) fn quoted_doc(text: &str, indent: &str) -> String {
    let fence = "`".repeat(3 + text.matches('`').count());
    let lines = [format!("{fence}text")]
        .into_iter()
        .chain(text.lines().map(Into::into))
        .chain([fence]);
    lines
        .map(|line| format!("{indent}#[doc = {:?}]\n", format!(" {line}")))
        .collect()
}

/// The items that the signatures need, and the statements that check the user's types at run time.
pub(crate) fn write(definitions: &mut Definitions<'_>) -> (String, String) {
    let (mut items, mut checks) = (Vec::new(), String::new());
    // Writing a type shows which of the earlier ones it needs.
    for at in (0..definitions.all.len()).rev() {
        let definition = &definitions.all[at];
        let (true, Type::Compound(compound)) = (definition.is_needed, definition.ty.clone()) else {
            continue;
        };
        if definition.is_users {
            let path = definition.name.clone()
                + &angled(definition.generics.iter().map(|_| "__tensor::Dyn".into()));
            let (outline, source) = (
                definition.ty.outline().join(" "),
                definition.ty.spelled_out(constant),
            );
            checks += &format!(
                "        __Runtime::check_type::<{path}>({:?}, {outline:?}, {source:?})?;\n",
                definition.label
            );
            items.push(users_check(&definition.name, &path, &compound));
        } else {
            items.push(item(definitions, at, &compound));
        }
    }
    (items.into_iter().rev().collect(), checks)
}

/// The Rust name of each field or variant.
fn part_names(compound: &Compound) -> Vec<String> {
    let (mut taken, names) = (
        Names::without(&[]),
        compound.parts.iter().map(|(name, _)| name.as_str()),
    );
    match compound.is_sum {
        true => names.map(|name| taken.variant(name)).collect(),
        false => taken.values(&names.collect::<Vec<_>>()),
    }
}

fn item(definitions: &mut Definitions<'_>, at: usize, compound: &Compound) -> String {
    let (definition, mut taken) = (&definitions.all[at], definitions.names.clone());
    let (sizes, is_element) = (definition.ty.sizes(), definition.scalars.is_some());
    let letters = ["n", "m", "p", "q"].into_iter().cycle();
    let generics: Vec<(&Size, String)> = definition
        .generics
        .iter()
        .zip(letters)
        .map(|(&at, letter)| (&sizes[at], taken.type_name(letter)))
        .collect();
    let source = definition.ty.spelled_out(constant);
    let source = compound
        .name
        .as_ref()
        .map_or(source.clone(), |name| format!("type {name} = {source}"));
    let mut text = format!(
        "/// A type of the Futhark program.\n///\n{}#[derive(__tensor::{}, Clone, Debug, PartialEq)]\n#[tensor(crate = \"__tensor\")]\n\
         #[allow(dead_code, clippy::all, clippy::pedantic)]\npub {} {}{} {{\n",
        quoted_doc(&source, ""),
        if is_element { "Element, Copy" } else { "Data" },
        if compound.is_sum { "enum" } else { "struct" },
        definition.name,
        angled(
            generics
                .iter()
                .map(|(_, name)| format!("{name}: __tensor::Dim"))
        ),
    );
    let mut dimension = |size: &Size| {
        dimension(
            size,
            generics
                .iter()
                .find(|(each, _)| *each == size)
                .map(|(_, name)| name),
        )
    };
    for ((name, types), rust) in compound.parts.iter().zip(part_names(compound)) {
        let types: Vec<_> = types
            .iter()
            .map(|ty| definitions.render(ty, is_element, &mut dimension))
            .collect();
        text += &format!(
            "    #[doc = {:?}]\n    #[tensor(rename = {name:?})]\n",
            format!(" `{}{name}`", if compound.is_sum { "#" } else { "" })
        );
        text += &match (compound.is_sum, types.join(", ")) {
            (false, ty) => format!("    pub {rust}: {ty},\n"),
            (true, _) if types.is_empty() => format!("    {rust},\n"),
            (true, payload) => format!("    {rust}({payload}),\n"),
        };
    }
    text + "}\n\n"
}

/// A pattern with each field or variant of a user's type, so that rustc checks their names.
fn users_check(name: &str, path: &str, compound: &Compound) -> String {
    let names = compound.parts.iter().zip(part_names(compound));
    let pattern = if compound.is_sum {
        names
            .map(|(_, variant)| format!("{name}::{variant} {{ .. }}"))
            .collect::<Vec<_>>()
            .join(" | ")
    } else {
        let field = |((own, _), rust): (&(String, _), String)| {
            format!("{}: _", if compound.is_tuple() { own } else { &rust })
        };
        format!(
            "{name} {{ {} }}",
            names.map(field).collect::<Vec<_>>().join(", ")
        )
    };
    format!(
        "// A `rust_type` must have just the fields or variants of the Futhark type.\n\
         #[allow(clippy::all, clippy::pedantic)]\nconst _: fn(&{path}) = |value| match value {{\n    {pattern} => {{}}\n}};\n\n"
    )
}
