//! Writes the method of an entry point, and the description of its leaves.

use crate::definitions::{Definitions, angled, dimension};
use crate::items::quoted_doc;
use crate::names::Names;
use crate::program::{Entry, Value};
use crate::signatures::Size;
use crate::types::Type;
use std::collections::BTreeSet;

pub(crate) const ERROR: &str = "__tensor::futhark::linked::Error";

pub(crate) struct Writer<'a, 'd> {
    pub(crate) definitions: &'a mut Definitions<'d>,
    /// The names of the types that stay in Futhark.
    pub(crate) held: &'a BTreeSet<String>,
    pub(crate) lone_tags: bool,
}

/// The generic parameters of one method: each size that the type of an argument shows.
struct Generics {
    names: Names,
    known: Vec<(String, String)>,
}

impl Generics {
    /// The dimension of an argument, which may add a parameter.
    fn declare(&mut self, size: &Size) -> String {
        if let Size::Variable(variable) = size
            && !self.known.iter().any(|(known, _)| known == variable)
        {
            let name = self
                .names
                .type_name(Size::source_name(variable).unwrap_or("d"));
            self.known.push((variable.clone(), name));
        }
        self.find(size)
    }

    fn find(&self, size: &Size) -> String {
        let generic = self
            .known
            .iter()
            .find(|(known, _)| matches!(size, Size::Variable(variable) if variable == known));
        dimension(size, generic.map(|(_, name)| name))
    }
}

/// The names by which `hold` can choose the type of a value.
pub(crate) fn type_names(value: &Value) -> [String; 2] {
    let (axes, item) = match &value.ty {
        Type::Array(sizes, item) => ("[]".repeat(sizes.len()), &**item),
        other => (String::new(), other),
    };
    let restored = item.abbreviation().map(|name| axes + name);
    [
        value.type_name.clone(),
        restored.unwrap_or_else(|| value.type_name.clone()),
    ]
}

impl Writer<'_, '_> {
    fn is_held(&self, value: &Value) -> bool {
        value.pointer.is_some()
            && type_names(value)
                .iter()
                .any(|name| self.held.contains(name))
    }

    /// The method for entry number `index`.
    pub(crate) fn method(&mut self, index: usize, entry: &Entry, method: &str) -> String {
        let mut generics = Generics {
            names: self.definitions.names.clone(),
            known: Vec::new(),
        };
        let names: Vec<_> = entry
            .parameters
            .iter()
            .map(|value| value.name.as_str())
            .collect();
        let names = Names::without(&[]).values(&names);
        let (mut parameters, mut arguments) = (String::new(), String::new());
        for (value, name) in entry.parameters.iter().zip(&names) {
            let (ty, argument) = self.parameter(value, name, &mut generics);
            parameters += &format!("        {name}: {ty},\n");
            arguments += &format!("        __call.{argument};\n");
        }
        let (types, results): (Vec<_>, Vec<_>) = entry
            .results
            .iter()
            .map(|value| self.result(value, &generics))
            .unzip();

        let is_scalar =
            |value: &Value| matches!(value.ty, Type::Scalar(_)) && value.defines.is_none();
        let body = if entry.parameters.iter().chain(&entry.results).all(is_scalar) {
            let words: Vec<_> = names
                .iter()
                .map(|name| format!("__Word::to_word({name})"))
                .collect();
            let results: Vec<_> = (0..results.len())
                .map(|at| format!("__Word::from_word(__words[{at}])"))
                .collect();
            format!(
                "        // SAFETY: these are the entry's leaves, which are all scalars.\n        \
                 let __words: [u64; {}] = unsafe {{ self.0.call_on_scalars({index}, [{}]) }}?;\n        {OK}({})\n",
                results.len(),
                words.join(", "),
                tuple(&results)
            )
        } else {
            format!(
                "        let mut __call = self.0.call({index});\n{arguments}        let mut __results = __call.run()?;\n        {OK}({})\n",
                tuple(&results)
            )
        };
        format!(
            "    /// Calls this entry point:\n    ///\n{}    ///\n    /// # Errors\n    ///\n    \
             /// If Futhark reports a failure, or run-time sizes differ. The program stays usable.\n    #[inline]\n    \
             pub fn {method}{}(\n        &self,\n{parameters}    ) -> ::core::result::Result<{}, {ERROR}> {{\n{body}    }}\n\n",
            quoted_doc(&source(entry), "    "),
            angled(
                generics
                    .known
                    .iter()
                    .map(|(_, name)| format!("{name}: __tensor::Dim"))
            ),
            tuple(&types),
        )
    }

    /// The Rust type, and the call that passes it.
    fn parameter(
        &mut self,
        value: &Value,
        name: &str,
        generics: &mut Generics,
    ) -> (String, String) {
        let (label, is_held) = (
            format!("{:?}", name.trim_start_matches("r#")),
            self.is_held(value),
        );
        if let Some(variable) = &value.defines {
            return (
                generics.declare(&Size::Variable(variable.clone())),
                format!("size({label}, {name})"),
            );
        }
        let mut dimension = |size: &Size| generics.declare(size);
        let ty = self.definitions.render(&value.ty, false, &mut dimension);
        let any_tensor = self
            .definitions
            .as_tensor(&value.ty, &mut dimension)
            .map(|arguments| {
                format!(
                    "__tensor::Tensor<{arguments}, impl __tensor::Storage, impl __tensor::Layout>"
                )
            });
        let list = ty
            .strip_prefix("::std::vec::Vec<")
            .and_then(|rest| rest.strip_suffix('>'));
        match (&value.ty, any_tensor, value.is_unique) {
            (Type::Scalar(_), ..) => (ty, format!("scalar({name})")),
            (.., true) if is_held => (format!("{HELD}<{ty}>"), format!("give_held({name})")),
            (.., false) if is_held => (format!("&{HELD}<{ty}>"), format!("held({name})")),
            (_, Some(tensor), true) => (tensor, format!("give({label}, {name})")),
            (_, Some(tensor), false) if has_scalars(&value.ty) => {
                (format!("&{tensor}"), format!("scalars({label}, {name})"))
            }
            (_, Some(tensor), false) => (format!("&{tensor}"), format!("data({label}, {name})")),
            (Type::Unit, ..) | (.., true) => (ty, format!("data({label}, &{name})")),
            (.., false) => (
                list.map_or(format!("&{ty}"), |item| format!("&[{item}]")),
                format!("data({label}, {name})"),
            ),
        }
    }

    /// The Rust type, and the call that receives it.
    fn result(&mut self, value: &Value, generics: &Generics) -> (String, String) {
        let ty = self
            .definitions
            .render(&value.ty, false, &mut |size| generics.find(size));
        match &value.ty {
            Type::Scalar(_) => (ty, "__results.scalar()".into()),
            _ if self.is_held(value) => (
                format!("{HELD}<{ty}>"),
                format!("__results.held({})", value.ty.leaves(self.lone_tags).len()),
            ),
            other if has_scalars(other) => (ty, "__results.scalars()?".into()),
            _ => (ty, "__results.data()?".into()),
        }
    }

    /// The entry as the runtime's `Entry`.
    pub(crate) fn description(&self, entry: &Entry) -> String {
        let mut variables = Vec::new();
        let mut number = |variable: &String| {
            variables
                .iter()
                .position(|known| known == variable)
                .unwrap_or_else(|| {
                    variables.push(variable.clone());
                    variables.len() - 1
                })
        };
        let mut leaves = |values: &[Value], is_taken: &dyn Fn(&Value) -> bool| {
            let mut text = String::new();
            for value in values {
                let (sizes, defines) = (value.ty.sizes(), value.defines.as_ref().map(&mut number));
                for leaf in value.ty.leaves(self.lone_tags) {
                    let axes: Vec<_> = (leaf.axes.iter())
                        .map(|&axis| match &sizes[axis] {
                            Size::Const(size) => format!("Size::Const({size})"),
                            Size::Variable(variable) => {
                                format!("Size::Variable({})", number(variable))
                            }
                            Size::Unknown => "Size::Unknown".into(),
                        })
                        .collect();
                    text += &format!(
                        "                    Leaf {{ scalar: {}, axes: &[{}], defines: {defines:?}, is_taken: {} }},\n",
                        scalar_type(leaf.scalar),
                        axes.join(", "),
                        is_taken(value)
                    );
                }
            }
            text
        };
        let inputs = leaves(&entry.parameters, &|value| value.is_unique);
        let outputs = leaves(&entry.results, &|value| self.is_held(value));
        format!(
            "            Entry {{\n                name: {:?},\n                inputs: &[\n{inputs}                ],\n                \
             outputs: &[\n{outputs}                ],\n            }},\n",
            entry.name
        )
    }
}

const OK: &str = "::core::result::Result::Ok";
const HELD: &str = "__tensor::futhark::linked::Held";

/// The runtime's name for a scalar, or for `()`.
pub(crate) fn scalar_type(scalar: Option<&str>) -> String {
    scalar.map_or("None".into(), |name| {
        format!(
            "Some(ScalarType::{}{})",
            name[..1].to_uppercase(),
            &name[1..]
        )
    })
}

fn has_scalars(ty: &Type) -> bool {
    matches!(ty, Type::Array(_, item) if matches!(**item, Type::Scalar(_)))
}

fn tuple(items: &[String]) -> String {
    match items {
        [only] => only.clone(),
        _ => format!("({})", items.join(", ")),
    }
}

/// The entry point's comment and signature, in Futhark.
fn source(entry: &Entry) -> String {
    let ty = |value: &Value| format!("{}{}", if value.is_unique { "*" } else { "" }, value.ty);
    let parameters: String = entry
        .parameters
        .iter()
        .map(|value| format!(" ({}: {})", value.name, ty(value)))
        .collect();
    let results: Vec<_> = entry.results.iter().map(ty).collect();
    format!(
        "{}entry {}{parameters} : {}",
        entry.comment,
        entry.name,
        tuple(&results)
    )
}
