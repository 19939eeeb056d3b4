//! Writes a function for each entry point, which calls it both ways. It reads the Rust types from the bindings.

use super::arguments;
use super::entries::Entry;
use super::types::{M, N, Q, Size, Type, ZERO, joined};
use fastrand::Rng;

pub fn write(program: &str, entries: &[Entry], bindings: &str, rng: &mut Rng) -> String {
    let names = program
        .lines()
        .filter_map(|line| line.strip_prefix("entry ")?.split(' ').next());
    let refused: Vec<_> = names
        .filter(|name| method(bindings, name).is_none())
        .collect();
    let (mut text, mut table) = (String::new(), String::new());
    for (number, entry) in entries.iter().enumerate() {
        if let Some(method) = method(bindings, &entry.name) {
            text += &function(entry, method, number % 4 != 0, rng);
            table += &format!(
                "({:?}, {}),\n",
                entry.source.trim().lines().next().unwrap(),
                entry.name
            );
        }
    }
    format!(
        "{text}pub const REFUSED: &[&str] = &{refused:?};\npub const CALLS: &[(&str, Call)] = &[\n{table}];\n"
    )
}

/// The text of a method from after its name.
fn method<'a>(bindings: &'a str, name: &str) -> Option<&'a str> {
    let mut methods = bindings
        .split("pub fn ")
        .filter_map(|text| text.strip_prefix(name));
    methods.find(|text| text.starts_with(['(', '<']))
}

/// If `is_static`, each size parameter is a `Const`. Most other generics are `Dyn`.
fn function(entry: &Entry, method: &str, is_static: bool, rng: &mut Rng) -> String {
    let mut lines = method.lines().map(str::trim);
    let generics = lines
        .next()
        .unwrap()
        .split(['<', ','])
        .filter_map(|text| Some(text.split_once(':')?.0.trim()));
    // Only a `Const` can give a computed length to the array of an absent variant.
    let hides_computed = |ty: &Type| matches!(ty, Type::Sum(_)) && ty.has_size(Size::Computed);
    let computed = (entry
        .parameters
        .iter()
        .any(|(_, ty)| ty.any(&hides_computed)))
    .then_some(Size::Computed);
    let mut body = joined(generics, "", |name| {
        let is_it =
            |size: &Size| is_static && size.to_string().to_uppercase() == format!("[{name}]");
        match [N, M, ZERO, Q]
            .into_iter()
            .find(is_it)
            .or(computed.filter(|_| name.starts_with('D')))
        {
            Some(size) => format!("    type {name} = __tensor::Const<{}>;\n", size.value()),
            None => format!("    type {name} = __tensor::Dyn;\n"),
        }
    });
    lines.next();
    let (mut linked, mut served) = (String::new(), String::new());
    for ((name, ty), line) in entry.parameters.iter().zip(&mut lines) {
        let rust = line.split_once(": ").unwrap().1.trim_end_matches(',');
        if name == "q" {
            linked += &match is_static {
                true => "__tensor::Const, ".into(),
                false => format!("__tensor::Dyn::new({}), ", Q.value()),
            };
            served += &format!("{}i64, ", Q.value());
            continue;
        }
        let owned = match rust.strip_prefix("&[") {
            Some(item) => format!("Vec<{}>", &item[..item.len() - 1]),
            None => rust.trim_start_matches('&').into(),
        };
        let owned = owned.replace(", impl __tensor::Storage, impl __tensor::Layout", "");
        body += &format!(
            "    check_sizes::<{owned}>(&{:?})?;\n    let {name}: {owned} = parse({:?})?;\n",
            axes(ty, is_static),
            arguments::text(ty, rng)
        );
        linked += &format!("{}{name}, ", if rust.starts_with('&') { "&" } else { "" });
        served += &format!("&{name}, ");
    }
    let result = lines
        .next()
        .unwrap()
        .split_once("Result<")
        .unwrap()
        .1
        .rsplit_once(", ")
        .unwrap()
        .0;
    let name = &entry.name;
    format!(
        "fn {name}(program: &Program, server: &Server) -> Outcome {{\n{body}    check_sizes::<{result}>(&{:?})?;\n    \
         let served = server.call::<{result}>({name:?}, ({served}));\n    compare(program.{name}({linked})?, served)\n}}\n\n",
        axes(&entry.result, is_static)
    )
}

/// For each axis in turn, the sizes that its Rust type may show, with `|` between them.
fn axes(ty: &Type, is_static: bool) -> Vec<String> {
    let mut all = Vec::new();
    if let Type::Array(size, item) = ty {
        let shown = match size {
            Size::Anonymous => String::new(),
            Size::Computed => format!("{}|", size.value()),
            Size::Parameter(..) if !is_static => String::new(),
            _ => size.value().to_string(),
        };
        // Compound items with arrays of their own may be in a `Vec`, which has no size.
        let may_be_list =
            item.any(&|ty| !matches!(ty, Type::Array(..) | Type::Named { .. }) && ty.has_array());
        all.push(shown + if may_be_list { "|" } else { "" });
    }
    all.extend(
        ty.children()
            .into_iter()
            .flat_map(|child| axes(child, is_static)),
    );
    all
}
