//! Futhark drops abbreviations from a result whose type it has inferred. This puts them back.

use crate::program::Entry;
use crate::signatures::Size;
use crate::types::{Compound, Type, shared_sizes};
use std::collections::BTreeMap;

/// Every use of each abbreviation, by its name and its structure.
type Uses = BTreeMap<(String, String), Vec<Type>>;

/// Gives each anonymous type the one abbreviation that has its structure and its constant sizes.
pub(crate) fn restore(entries: &mut [Entry]) {
    let mut uses = Uses::new();
    for value in entries
        .iter()
        .flat_map(|entry| entry.parameters.iter().chain(&entry.results))
    {
        collect(&value.ty, &mut uses);
    }
    for value in entries
        .iter_mut()
        .flat_map(|entry| entry.parameters.iter_mut().chain(&mut entry.results))
    {
        abbreviate(&mut value.ty, &uses);
    }
}

fn collect(ty: &Type, uses: &mut Uses) {
    if let Type::Compound(
        compound @ Compound {
            name: Some(name), ..
        },
    ) = ty
        && !compound.is_tuple()
    {
        uses.entry((name.clone(), ty.structure()))
            .or_default()
            .push(ty.clone());
    }
    ty.children()
        .into_iter()
        .for_each(|child| collect(child, uses));
}

fn abbreviate(ty: &mut Type, all: &Uses) {
    if let Type::Compound(Compound { name: None, .. }) = ty {
        let (sizes, structure) = (ty.sizes(), ty.structure());
        let alike = all
            .iter()
            .filter(|(key, _)| key.1 == structure)
            .map(|(_, uses)| uses);
        let admits = |uses: &&Vec<Type>| {
            let shared = shared_sizes(&uses.iter().map(Type::sizes).collect::<Vec<_>>());
            shared
                .iter()
                .zip(&sizes)
                .all(|(shared, size)| !matches!(shared, Size::Const(_)) || shared == size)
        };
        if let [uses] = alike.filter(admits).collect::<Vec<_>>()[..] {
            *ty = uses[0].clone();
            ty.set_sizes(&mut sizes.into_iter());
        }
    }
    ty.children_mut()
        .into_iter()
        .for_each(|child| abbreviate(child, all));
}
