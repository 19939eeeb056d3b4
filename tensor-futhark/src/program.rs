//! The entry points of a program, with their types and sizes.

use crate::backend::Backend;
use crate::c_types::{ArrayType, Structs};
use crate::compiler::Compiled;
use crate::error::{Error, Result};
use crate::manifest::{self, Manifest};
use crate::signatures;
use crate::signatures::Size;
use crate::types::{Compound, Leaf, SCALARS, Type, internal_name};

/// The compilers whose way of counting references to memory has been tested.
const TESTED: [[u32; 3]; 1] = [[0, 25, 27]];
/// The first compiler that gives no tag to a sum of one constructor.
const WITHOUT_LONE_TAGS: [u32; 3] = [0, 25, 33];
/// As many as a tensor can have.
const MAX_RANK: usize = 8;

pub(crate) struct Program {
    pub(crate) backend: Backend,
    pub(crate) is_tested: bool,
    pub(crate) lone_tags: bool,
    pub(crate) arrays: Vec<ArrayType>,
    pub(crate) entries: Vec<Entry>,
    /// What the bindings lack, and why.
    pub(crate) warnings: Vec<String>,
}

pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) c_function: String,
    /// The comment above it in the source.
    pub(crate) comment: String,
    pub(crate) parameters: Vec<Value>,
    pub(crate) results: Vec<Value>,
}

pub(crate) struct Value {
    pub(crate) name: String,
    pub(crate) ty: Type,
    /// The type's name in the manifest.
    pub(crate) type_name: String,
    pub(crate) is_unique: bool,
    /// The size that an `i64` parameter gives a value to.
    pub(crate) defines: Option<String>,
    /// There is none for a scalar.
    pub(crate) pointer: Option<Pointer>,
}

/// How C passes an array or a compound value.
pub(crate) struct Pointer {
    pub(crate) ctype: String,
    pub(crate) free: String,
    /// Whether it points to a struct of leaves, and not to an array.
    pub(crate) is_opaque: bool,
}

impl Program {
    pub(crate) fn new(compiled: &Compiled, require_sizes: bool) -> Result<Self> {
        let manifest: Manifest = serde_json::from_value(compiled.manifest.clone())
            .map_err(|error| Error::new(format!("cannot read Futhark's manifest: {error}")))?;
        let (version, structs) = (manifest.version(), Structs::of(&compiled.c));
        let mut program = Self {
            backend: manifest.backend.parse()?,
            is_tested: TESTED.iter().any(|tested| *tested == *version),
            lone_tags: *version < WITHOUT_LONE_TAGS[..],
            arrays: structs.arrays(),
            entries: Vec::new(),
            warnings: Vec::new(),
        };
        if !program.is_tested {
            program
                .warnings
                .push("this version of Futhark is untested, so arrays are always copied".into());
        }
        for (name, described) in &manifest.entry_points {
            let value = |value| Value::new(value, &manifest, &structs, program.lone_tags);
            let parameters = described.inputs.iter().map(value).collect();
            let results = described
                .outputs
                .iter()
                .chain(&described.output)
                .map(value)
                .collect();
            let (parameters, results) = match (parameters, results) {
                (Ok(parameters), Ok(results)) => (parameters, results),
                (Err(reason), _) | (_, Err(reason)) => {
                    program
                        .warnings
                        .push(format!("entry `{name}` has no method: {reason}"));
                    continue;
                }
            };
            let comment = compiled.comments.get(name).cloned().unwrap_or_default();
            let mut entry = Entry {
                name: name.clone(),
                c_function: described.cfun.clone(),
                comment,
                parameters,
                results,
            };
            if entry
                .add_sizes(&compiled.signatures, program.lone_tags)
                .is_none()
            {
                let problem =
                    format!("the sizes of entry `{name}` cannot be read from this Futhark");
                if require_sizes {
                    return Err(Error::new(problem));
                }
                program
                    .warnings
                    .push(format!("{problem}, so they are checked at run time"));
            }
            program.entries.push(entry);
        }
        Ok(program)
    }
}

impl Entry {
    /// Takes the sizes from the signature, unless its leaves do not line up with the types.
    fn add_sizes(&mut self, signatures: &[String], lone_tags: bool) -> Option<()> {
        let signature = signatures::find(signatures, &self.name)?;
        let parameters = lined_up(&self.parameters, &signature.parameters, lone_tags)?;
        // The manifest leaves out a result that is only `()`.
        let results = match self.results.is_empty() {
            true => Vec::new(),
            false => lined_up(&self.results, &signature.results, lone_tags)?,
        };
        let all = parameters.iter().chain(&results);
        let used: Vec<_> = all
            .clone()
            .copied()
            .flatten()
            .flat_map(|leaf| &leaf.axes)
            .collect();
        for (value, found) in self.parameters.iter_mut().chain(&mut self.results).zip(all) {
            let mut sizes = vec![None; value.ty.sizes().len()];
            for (leaf, found) in value.ty.leaves(lone_tags).iter().zip(*found) {
                for (&axis, size) in leaf.axes.iter().zip(&found.axes) {
                    // The leaves of one array should agree on its sizes.
                    sizes[axis] = Some(match &sizes[axis] {
                        Some(earlier) if earlier != size => Size::Unknown,
                        _ => size.clone(),
                    });
                }
            }
            value
                .ty
                .set_sizes(&mut sizes.into_iter().map(|size| size.unwrap_or(Size::Unknown)));
            if let (Type::Scalar("i64"), [leaf]) = (&value.ty, found) {
                value.defines = used
                    .contains(&&Size::Variable(leaf.name.clone()))
                    .then(|| leaf.name.clone());
            }
        }
        Some(())
    }
}

/// Each value's share of the `found` leaves, which may start with sizes.
fn lined_up<'a>(
    values: &[Value],
    found: &'a [signatures::Leaf],
    lone_tags: bool,
) -> Option<Vec<&'a [signatures::Leaf]>> {
    let leaves: Vec<_> = values
        .iter()
        .map(|value| value.ty.leaves(lone_tags))
        .collect();
    let (sizes, mut rest) =
        found.split_at(found.len().checked_sub(leaves.iter().map(Vec::len).sum())?);
    let agree = |(leaf, found): (&Leaf, &signatures::Leaf)| {
        (leaf.axes.len(), internal_name(leaf.scalar)) == (found.axes.len(), found.scalar.clone())
    };
    let is_lined_up = sizes
        .iter()
        .all(|size| size.axes.is_empty() && size.scalar == "i64")
        && leaves.iter().flatten().zip(rest).all(agree);
    is_lined_up.then(|| {
        leaves
            .iter()
            .map(|leaves| rest.split_off(..leaves.len()))
            .collect()
    })?
}

impl Value {
    /// The error is the reason why there can be no binding.
    fn new(
        value: &manifest::Value,
        manifest: &Manifest,
        structs: &Structs<'_>,
        lone_tags: bool,
    ) -> std::result::Result<Self, String> {
        let ty = type_named(&value.ty, manifest, 0)?;
        let pointer = manifest.types.get(&value.ty).map(|described| Pointer {
            ctype: described.ctype.clone(),
            free: described.ops.free.clone(),
            is_opaque: described.elemtype.is_none(),
        });
        if let Some(Pointer {
            ctype,
            is_opaque: true,
            ..
        }) = &pointer
            && !structs.holds(ctype, &ty.leaves(lone_tags))
        {
            return Err(format!(
                "this Futhark lays out the type `{}` in an unknown way",
                value.ty
            ));
        }
        Ok(Self {
            name: value.name.clone(),
            ty,
            type_name: value.ty.clone(),
            is_unique: value.unique,
            defines: None,
            pointer,
        })
    }
}

/// The type, with every size unknown.
fn type_named(name: &str, manifest: &Manifest, depth: usize) -> std::result::Result<Type, String> {
    if let Some(scalar) = SCALARS.into_iter().find(|scalar| *scalar == name) {
        return Ok(Type::Scalar(scalar));
    }
    // Futhark can give an array the name of its own item, which would never end.
    let described = manifest
        .types
        .get(name)
        .filter(|_| depth < manifest.types.len());
    let described = described
        .ok_or_else(|| format!("Futhark's manifest does not describe the type `{name}`"))?;
    let inner = |name: &String| type_named(name, manifest, depth + 1);
    let items = described
        .record_array
        .as_ref()
        .or(described.opaque_array.as_ref());
    let items = items
        .map(|items| (&items.elemtype, items.rank))
        .or(described.elemtype.as_ref().zip(described.rank));
    if let Some((item, rank)) = items {
        if rank > MAX_RANK {
            return Err(format!(
                "`{name}` has {rank} axes, and a tensor at most {MAX_RANK}"
            ));
        }
        return Ok(Type::Array(
            vec![Size::Unknown; rank],
            Box::new(inner(item)?),
        ));
    }
    let fields = described
        .record
        .iter()
        .flat_map(|record| &record.fields)
        .map(|field| (&field.name, std::slice::from_ref(&field.ty)));
    let variants = described
        .sum
        .iter()
        .flat_map(|sum| &sum.variants)
        .map(|variant| (&variant.name, &variant.payload[..]));
    let part = |(name, types): (&String, &[String])| {
        Ok((
            name.clone(),
            types
                .iter()
                .map(inner)
                .collect::<std::result::Result<_, String>>()?,
        ))
    };
    let parts: Vec<_> = fields
        .chain(variants)
        .map(part)
        .collect::<std::result::Result<_, String>>()?;
    Ok(match parts.is_empty() {
        true => Type::Unit,
        false => Type::Compound(Compound {
            name: abbreviation(name),
            is_sum: described.sum.is_some(),
            definition: None,
            parts,
        }),
    })
}

/// The name, unless it only spells the type out. Futhark may put a stray `[]` in front of it.
fn abbreviation(name: &str) -> Option<String> {
    let name = name.trim_start_matches("[]");
    let rest = name.trim_start_matches(|c: char| c.is_alphanumeric() || "_'.".contains(c));
    (rest.len() < name.len() && !rest.trim_start().starts_with([':', '|'])).then(|| name.into())
}
