//! A record or a sum as the one element of an array of rank 0.

use super::{Cells, Content, DataError, Node, columns};
use crate::element::{Axis, Kind, Type};
use crate::scalar::ScalarType;
use crate::storage::Buffer;

/// The type and the node of that array, or `None` if a part has no form inside an element.
pub(crate) fn as_one_element<'a>(
    ty: &Type,
    node: Node<'a>,
) -> Result<Option<(Type, Node<'a>)>, DataError> {
    let (mut element, mut columns) = (ty.clone(), Vec::new());
    let fits = gather(&mut element, Some(node.0), &mut columns)?;
    let node = Node(Content::Array(Vec::new(), columns));
    Ok(fits.then(|| (Type::tensor(Vec::new(), element), node)))
}

/// Turns `ty` into an element's type, and adds its columns. An absent variant has no `content`.
fn gather<'a>(
    ty: &mut Type,
    content: Option<Content<'a>>,
    all: &mut Vec<Cells<'a>>,
) -> Result<bool, DataError> {
    let inner = |sizes: &[usize], item| {
        sizes
            .iter()
            .rfold(item, |item, &len| Type::array(len, item))
    };
    let parts: Vec<_> = match (&ty.0, content) {
        (Kind::AnyArray, Some(Content::Array(sizes, columns))) => {
            *ty = inner(&sizes, Type::scalar(columns[0].scalar()));
            all.extend(columns);
            return Ok(true);
        }
        (Kind::Array(_, item), Some(Content::Array(sizes, columns))) => {
            *ty = inner(&sizes, (**item).clone());
            all.extend(columns);
            return Ok(true);
        }
        (Kind::Array(axes, item), None) => {
            let Some(sizes) = axes
                .iter()
                .map(|&axis| Axis::fixed(axis))
                .collect::<Option<Vec<_>>>()
            else {
                return Ok(false);
            };
            *ty = inner(&sizes, (**item).clone());
            all.extend(columns::zeros(ty, 1)?);
            return Ok(true);
        }
        (Kind::Record(_), Some(Content::Record(nodes))) => {
            nodes.into_iter().map(|node| Some(node.0)).collect()
        }
        (Kind::Record(fields), None) => fields.iter().map(|_| None).collect(),
        (Kind::Sum(variants), content) if variants.len() <= 256 => {
            let (mut tag, mut payloads) = (0, Vec::from_iter(variants.iter().map(|_| None)));
            if let Some(Content::Variant(index, payload)) = content {
                (tag, payloads[index]) = (index as u8, Some(payload.0));
            }
            all.push(Cells::from_bytes(ScalarType::U8, Buffer::copy_of(&[tag])?));
            payloads
        }
        _ => return Ok(false),
    };
    for (part, content) in ty.parts_mut().into_iter().zip(parts) {
        if !gather(part, content, all)? {
            return Ok(false);
        }
    }
    Ok(true)
}
