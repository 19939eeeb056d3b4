//! Random types, and the abbreviations and modules that they share.

use super::types::{Size, Type};
use fastrand::Rng;

const SCALARS: [&str; 12] = [
    "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "f32", "f64",
];
/// Both are in Futhark's order.
const FIELDS: [&str; 7] = ["Up", "a", "a10", "a9", "fn", "self", "x'"];
const CONSTRUCTORS: [&str; 6] = ["C2", "c", "c10", "c9", "none", "some"];
const CONSTANTS: [Size; 4] = [
    Size::Literal(0),
    Size::Literal(1),
    Size::Literal(7),
    Size::Named,
];
const ABBREVIATIONS: usize = 36;

pub struct Random {
    pub rng: Rng,
    /// Each is a `Type::Named` that still has its holes.
    declared: Vec<Type>,
}

/// Futhark 0.25 crashes on a compound type in arrays of two ranks, so these never nest.
fn has_compound_array(ty: &Type) -> bool {
    ty.any(&|ty| matches!(ty, Type::Array(_, item) if !matches!(**item, Type::Scalar(_) | Type::Array(..))))
}

/// Futhark 0.25's own C does not compile if a compound payload has an unsigned array, so there
/// would be no server to compare with.
fn breaks_the_c(ty: &Type) -> bool {
    fn is_plain(ty: &Type) -> bool {
        match ty {
            Type::Array(_, inner) | Type::Named { meaning: inner, .. } => is_plain(inner),
            _ => matches!(ty, Type::Scalar(_)),
        }
    }
    let is_unsigned = |ty: &Type| matches!(ty, Type::Scalar(name) if name.starts_with('u'));
    let is_unsigned_array = |ty: &Type| matches!(ty, Type::Array(..)) && ty.any(&is_unsigned);
    let is_bad = |payload: &Type| !is_plain(payload) && payload.any(&is_unsigned_array);
    ty.any(&|ty| matches!(ty, Type::Sum(_)) && ty.children().into_iter().any(is_bad))
}

impl Random {
    pub fn new(seed: u64) -> Self {
        let mut this = Self {
            rng: Rng::with_seed(seed),
            declared: Vec::new(),
        };
        (0..ABBREVIATIONS).for_each(|number| this.declare(number));
        this
    }

    fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.rng.usize(..all.len())].clone()
    }

    /// One to three of the names, in their order.
    fn names(&mut self, all: &[&'static str]) -> Vec<&'static str> {
        let mut names: Vec<_> = (0..3).map(|_| self.pick(all)).collect();
        names.truncate(self.pick(&[1, 2, 2, 3, 3]));
        names.sort_unstable();
        names.dedup();
        names
    }

    fn size(&mut self, sizes: &[Size]) -> Size {
        let is_constant = sizes.is_empty() || self.rng.u8(..3) == 0;
        self.pick(if is_constant { &CONSTANTS } else { sizes })
    }

    fn scalar(&mut self) -> Type {
        Type::Scalar(self.pick(&SCALARS))
    }

    fn declare(&mut self, number: usize) {
        let (is_abstract, is_sized, has_item) =
            (number % 4 == 3, number.is_multiple_of(3), number % 8 == 4);
        let sizes = if is_sized { &[Size::Hole][..] } else { &[] };
        let mut meaning = self.any(2, sizes, true);
        while is_sized && !meaning.has_size(Size::Hole) {
            meaning = self.any(2, sizes, true);
        }
        if has_item {
            meaning = Type::Record(vec![("item", Type::Hole), ("rest", meaning)]);
        }
        self.declared.push(Type::Named {
            name: format!("t{number}"),
            is_abstract,
            size: is_sized.then_some(Size::Hole),
            item: has_item.then(|| Box::new(Type::Hole)),
            meaning: Box::new(meaning),
        });
    }

    pub fn declarations(&self) -> String {
        let mut text = String::from("def four = 4i64\n");
        for ty in &self.declared {
            let Type::Named {
                name,
                is_abstract,
                size,
                item,
                meaning,
            } = ty
            else {
                unreachable!()
            };
            let size = if size.is_some() { " [s]" } else { "" };
            let item = if item.is_some() { " 'a" } else { "" };
            text += &match is_abstract {
                false => format!("type {name}{size}{item} = {meaning}\n"),
                true => format!(
                    "module {name}: {{ type t{size} val reveal{size}: t{size} -> {meaning} }} = {{\n  \
                     type t{size} = {meaning}\n  def reveal{size} (x: t{size}) = x\n}}\n"
                ),
            };
        }
        text
    }

    /// A type of at most `depth` levels, not counting those of abbreviations.
    pub fn any(&mut self, depth: usize, sizes: &[Size], compound_arrays: bool) -> Type {
        loop {
            let ty = self.attempt(depth, sizes, compound_arrays);
            if !breaks_the_c(&ty) {
                return ty;
            }
        }
    }

    fn attempt(&mut self, depth: usize, sizes: &[Size], compound_arrays: bool) -> Type {
        let inner = |this: &mut Self| this.any(depth - 1, sizes, compound_arrays);
        match self.rng.u8(..if depth == 0 { 7 } else { 20 }) {
            0..=3 => self.scalar(),
            4 if self.rng.bool() => Type::Unit,
            4 | 5 => Type::array(self.size(sizes), self.scalar()),
            6 => Type::array(
                self.size(sizes),
                Type::array(self.size(sizes), self.scalar()),
            ),
            7..=9 if compound_arrays => {
                Type::array(self.size(sizes), self.any(depth, sizes, false))
            }
            10 => Type::Tuple((0..self.rng.usize(2..4)).map(|_| inner(self)).collect()),
            11..=13 => Type::Record(
                self.names(&FIELDS)
                    .into_iter()
                    .map(|name| (name, inner(self)))
                    .collect(),
            ),
            14 | 15 => Type::Sum(
                (self.names(&CONSTRUCTORS).into_iter())
                    .map(|name| {
                        (
                            name,
                            (0..self.rng.usize(..3)).map(|_| inner(self)).collect(),
                        )
                    })
                    .collect(),
            ),
            _ if self.declared.is_empty() => self.scalar(),
            _ => {
                let at = self.rng.usize(..self.declared.len());
                let (size, item) = (self.size(sizes), self.any(0, sizes, false));
                match self.declared[at].filled(size, &item) {
                    ty if !compound_arrays && has_compound_array(&ty) => self.scalar(),
                    ty => ty,
                }
            }
        }
    }
}
