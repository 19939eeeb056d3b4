//! Random values, as the text of their leaves. Every sum has a tag.

use super::types::{Type, joined};
use fastrand::Rng;

struct Leaf {
    scalar: String,
    shape: Vec<usize>,
    /// The number of constructors, if this is a tag.
    below: Option<usize>,
}

pub fn text(ty: &Type, rng: &mut Rng) -> String {
    joined(leaves(ty), " ", |leaf| {
        if leaf.shape.contains(&0) {
            let shape = joined(&leaf.shape, "", |size| format!("[{size}]"));
            format!("empty({shape}{})", leaf.scalar.replace("()", "bool"))
        } else {
            cells(&leaf, &leaf.shape, rng)
        }
    })
}

fn cells(leaf: &Leaf, shape: &[usize], rng: &mut Rng) -> String {
    if let [len, rest @ ..] = shape {
        return format!("[{}]", joined(0..*len, ",", |_| cells(leaf, rest, rng)));
    }
    let scalar = &leaf.scalar;
    let unused_bits = || 64 - scalar[1..].parse::<u32>().unwrap();
    match (leaf.below, &scalar[..1]) {
        (Some(count), _) => format!("{}i8", rng.usize(..count)),
        (_, "(") => "false".into(),
        (_, "b") => rng.bool().to_string(),
        (_, "f") => format!("{:?}{scalar}", f64::from(rng.i8(..)) / 4.0),
        (_, "i") => format!("{}{scalar}", rng.i64(..) >> unused_bits()),
        _ => format!("{}{scalar}", rng.u64(..) >> unused_bits()),
    }
}

fn leaves(ty: &Type) -> Vec<Leaf> {
    let lone = |scalar: &str, below| {
        vec![Leaf {
            scalar: scalar.into(),
            shape: Vec::new(),
            below,
        }]
    };
    match ty {
        Type::Scalar(scalar) => lone(scalar, None),
        Type::Unit => lone("()", None),
        Type::Array(size, item) => {
            let mut leaves = leaves(item);
            leaves
                .iter_mut()
                .for_each(|leaf| leaf.shape.insert(0, size.value()));
            leaves
        }
        Type::Sum(cases) => {
            let mut slots = lone("i8", Some(cases.len()));
            for (_, payload) in cases {
                let mut free: Vec<_> = (1..slots.len())
                    .filter(|&at| slots[at].shape.is_empty())
                    .collect();
                for mut leaf in payload.iter().flat_map(leaves) {
                    leaf.scalar = leaf.scalar.replace('u', "i");
                    match free
                        .iter()
                        .position(|&at| leaf.shape.is_empty() && slots[at].scalar == leaf.scalar)
                    {
                        Some(at) => {
                            let slot = &mut slots[free.remove(at)];
                            slot.below = slot.below.into_iter().chain(leaf.below).min();
                        }
                        None => slots.push(leaf),
                    }
                }
            }
            slots
        }
        _ => ty.children().into_iter().flat_map(leaves).collect(),
    }
}
