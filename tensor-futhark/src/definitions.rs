//! The Rust type of each record and sum.
//!
//! The manifest forgets a type's size parameters, so they are worked out from its uses. An axis that
//! always has one constant size is that size. The others become generic, and axes that always agree
//! share a parameter.

use crate::abbreviations;
use crate::names::Names;
use crate::program::Entry;
use crate::signatures::Size;
use crate::types::{Compound, Type, constant, shared_sizes};
use std::collections::BTreeMap;

/// A type with more scalars would crowd the stack, so it keeps its arrays in tensors.
const LARGEST_ELEMENT: usize = 1024;
/// Rust's traits stop at this length.
const LONGEST_TUPLE: usize = 12;

/// Writes a size as a dimension.
pub(crate) type Dimension<'a> = &'a mut dyn FnMut(&Size) -> String;

pub(crate) struct Definition {
    /// Its first use. Later, each size is the constant, the parameter or the unknown that all uses share.
    pub(crate) ty: Type,
    /// The Futhark name, or else where it is first used.
    pub(crate) label: String,
    uses: Vec<Vec<Size>>,
    /// The Rust name, or the path of the user's own type.
    pub(crate) name: String,
    pub(crate) is_users: bool,
    /// For each generic parameter, its position among the sizes.
    pub(crate) generics: Vec<usize>,
    /// The number of scalars, if it is an element.
    pub(crate) scalars: Option<usize>,
    /// Whether a signature needs it.
    pub(crate) is_needed: bool,
}

pub(crate) struct Definitions<'a> {
    /// Each comes after those that it contains.
    pub(crate) all: Vec<Definition>,
    positions: BTreeMap<String, usize>,
    rust_types: &'a BTreeMap<String, String>,
    pub(crate) names: Names,
}

/// Equal for the types that share a definition.
fn key(ty: &Type, compound: &Compound) -> String {
    match &compound.name {
        Some(name) => format!("{name} = {}", ty.structure()),
        None => ty.spelled_out(constant),
    }
}

impl<'a> Definitions<'a> {
    pub(crate) fn new(entries: &mut [Entry], rust_types: &'a BTreeMap<String, String>) -> Self {
        abbreviations::restore(entries);
        let names = Names::without(&["Program"]);
        let mut this = Self {
            all: Vec::new(),
            positions: BTreeMap::new(),
            rust_types,
            names,
        };
        for entry in entries {
            for value in &mut entry.parameters {
                this.add_uses(&mut value.ty, &format!("{}_{}", entry.name, value.name));
            }
            for value in &mut entry.results {
                this.add_uses(&mut value.ty, &format!("{}_result", entry.name));
            }
        }
        // Abbreviations have the first claim to a name.
        for is_named in [true, false] {
            for definition in &mut this.all {
                let name = definition.ty.abbreviation();
                if name.is_some() == is_named {
                    let users = name.and_then(|name| rust_types.get(name));
                    definition.is_users = users.is_some();
                    definition.name = users
                        .cloned()
                        .unwrap_or_else(|| this.names.type_name(&definition.label));
                }
            }
        }
        (0..this.all.len()).for_each(|at| this.find_generics(at));
        this.all
            .iter_mut()
            .for_each(|definition| definition.is_needed = false);
        this
    }

    fn is_rust_tuple(&self, compound: &Compound) -> bool {
        let is_users = compound
            .name
            .as_ref()
            .is_some_and(|name| self.rust_types.contains_key(name));
        compound.is_tuple() && compound.parts.len() <= LONGEST_TUPLE && !is_users
    }

    /// It also makes the parts of each type those of its first use, which may differ in their names.
    fn add_uses(&mut self, ty: &mut Type, place: &str) {
        let Type::Compound(compound) = &*ty else {
            return ty
                .children_mut()
                .into_iter()
                .for_each(|item| self.add_uses(item, place));
        };
        let (key, sizes, is_tuple) = (key(ty, compound), ty.sizes(), self.is_rust_tuple(compound));
        let label = compound.name.clone().unwrap_or_else(|| place.into());
        // A part of a known type keeps its definition, whatever its sizes are here.
        let known = compound.definition.or(self.positions.get(&key).copied());
        if let Some(at) = known {
            *ty = self.all[at].ty.clone();
            ty.set_sizes(&mut sizes.iter().cloned());
        }
        if let Type::Compound(compound) = ty {
            for (name, types) in &mut compound.parts {
                let place = if is_tuple {
                    label.clone()
                } else {
                    format!("{label}_{name}")
                };
                types.iter_mut().for_each(|ty| self.add_uses(ty, &place));
            }
        }
        if let Some(at) = known {
            self.all[at].uses.push(sizes);
        } else if !is_tuple {
            self.positions.insert(key, self.all.len());
            if let Type::Compound(compound) = ty {
                compound.definition = Some(self.all.len());
            }
            let (ty, uses, name, generics) = (ty.clone(), vec![sizes], String::new(), Vec::new());
            self.all.push(Definition {
                ty,
                label,
                uses,
                name,
                is_users: false,
                generics,
                scalars: None,
                is_needed: false,
            });
        }
    }

    fn find_generics(&mut self, at: usize) {
        let shared = shared_sizes(&self.all[at].uses);
        self.all[at].ty.set_sizes(&mut shared.iter().cloned());
        let (ty, mut generics) = (self.all[at].ty.clone(), Vec::new());
        let scalars = self.total_scalars(ty.children().into_iter());
        for part in ty.children() {
            self.render(part, false, &mut |size| {
                if let Some(position) = shared
                    .iter()
                    .position(|each| each == size && matches!(size, Size::Variable(_)))
                {
                    generics.push(position);
                }
                String::new()
            });
        }
        generics.sort_unstable();
        generics.dedup();
        (self.all[at].scalars, self.all[at].generics) = (scalars, generics);
    }

    /// The number of scalars in one value, if the type can be an element.
    fn scalars(&self, ty: &Type) -> Option<usize> {
        match ty {
            Type::Scalar(_) | Type::Unit => Some(1),
            Type::Array(sizes, item) => {
                sizes
                    .iter()
                    .try_fold(self.scalars(item)?, |count, size| match size {
                        Size::Const(size) => count
                            .checked_mul(*size.max(&1))
                            .filter(|&count| count <= LARGEST_ELEMENT),
                        _ => None,
                    })
            }
            Type::Compound(Compound {
                definition: Some(at),
                ..
            }) => self.all[*at].scalars,
            Type::Compound(_) => self.total_scalars(ty.children().into_iter()),
        }
    }

    fn total_scalars<'t>(&self, types: impl Iterator<Item = &'t Type>) -> Option<usize> {
        types
            .map(|ty| self.scalars(ty))
            .sum::<Option<usize>>()
            .filter(|&count| count <= LARGEST_ELEMENT)
    }

    /// The item and the shape, if `ty` is an array that a tensor can hold.
    pub(crate) fn as_tensor(&mut self, ty: &Type, dimension: Dimension<'_>) -> Option<String> {
        let Type::Array(sizes, item) = ty else {
            return None;
        };
        self.scalars(item)?;
        let shape: String = sizes.iter().map(|size| dimension(size) + ", ").collect();
        Some(format!(
            "{}, ({})",
            self.render(item, true, dimension),
            shape.trim_end()
        ))
    }

    /// The Rust type. Inside an element, arrays are Rust's own.
    pub(crate) fn render(
        &mut self,
        ty: &Type,
        in_element: bool,
        dimension: Dimension<'_>,
    ) -> String {
        match ty {
            Type::Scalar("f16") => "__tensor::f16".into(),
            Type::Scalar(scalar) => (*scalar).into(),
            Type::Unit => "()".into(),
            Type::Array(sizes, item) if in_element => sizes
                .iter()
                .rev()
                .fold(self.render(item, true, dimension), |item, size| {
                    format!("[{item}; {}]", constant(size))
                }),
            Type::Array(sizes, item) => match self.as_tensor(ty, dimension) {
                Some(arguments) => format!("__tensor::Tensor<{arguments}>"),
                None => sizes
                    .iter()
                    .fold(self.render(item, false, dimension), |item, _| {
                        format!("::std::vec::Vec<{item}>")
                    }),
            },
            Type::Compound(Compound {
                definition: None, ..
            }) => {
                let items: String = ty
                    .children()
                    .into_iter()
                    .map(|ty| self.render(ty, in_element, dimension) + ", ")
                    .collect();
                format!("({})", items.trim_end())
            }
            Type::Compound(Compound {
                definition: Some(at),
                ..
            }) => {
                let (at, sizes) = (*at, ty.sizes());
                self.all[at].is_needed = true;
                let Definition { name, generics, .. } = &self.all[at];
                name.clone() + &angled(generics.iter().map(|&position| dimension(&sizes[position])))
            }
        }
    }
}

/// A list of generics, which is nothing if it is empty.
pub(crate) fn angled(items: impl Iterator<Item = String>) -> String {
    match items.collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => list,
        list => format!("<{list}>"),
    }
}

/// The dimension for a size, given the name of its generic parameter if it has one.
pub(crate) fn dimension(size: &Size, generic: Option<&String>) -> String {
    match (size, generic) {
        (Size::Const(size), _) => format!("__tensor::Const<{size}>"),
        (_, Some(generic)) => generic.clone(),
        (_, None) => "__tensor::Dyn".into(),
    }
}
