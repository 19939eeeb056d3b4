//! Untyped values that stay in a mapping.

use crate::data::{AnyTensor, Content, DataError, Node, Value};
use crate::element::{Field, Kind};
use std::mem;

/// Builds each `Value` below `node` around its shared cells. `Value::from_node` would copy them,
/// as it must for memory that another library may go on to write.
pub(super) fn keep_shared(node: &mut Node<'static>) -> Result<(), DataError> {
    let (ty, arrays) = match &mut node.0 {
        Content::Record(parts) | Content::List(parts) => {
            return parts.iter_mut().try_for_each(keep_shared);
        }
        Content::Variant(_, payload) => return keep_shared(payload),
        Content::Typed(typed) => &mut **typed,
        _ => return Ok(()),
    };
    let take = |node: &mut _| Value::from(AnyTensor::new(mem::replace(node, Node::absent())));
    let is_array = |field: &Field| matches!(field.ty.0, Kind::AnyArray) && !field.name.is_empty();
    let value = match (&ty.0, &mut arrays.0) {
        (Kind::AnyArray, _) => take(arrays),
        (Kind::Record(fields), Content::Record(nodes)) if fields.iter().all(is_array) => {
            let names = fields.iter().map(|field| field.name.to_string());
            Value::record(names.zip(nodes.iter_mut().map(take)))?
        }
        _ => return Ok(()),
    };
    node.0 = Content::Value(Box::new(value));
    Ok(())
}
