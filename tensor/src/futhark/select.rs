//! Moves cells between the slots that a sum's constructors share and each one's own columns.

/// Copies the cells whose tag is `wanted`. Both sides have one cell for each tag.
pub(super) fn copy_tagged(to: &mut [u8], from: &[u8], tags: &[u8], wanted: u8) {
    match from.len().checked_div(tags.len()) {
        None | Some(0) => {}
        Some(1) => copy_scalars::<1>(to, from, tags, wanted),
        Some(2) => copy_scalars::<2>(to, from, tags, wanted),
        Some(4) => copy_scalars::<4>(to, from, tags, wanted),
        Some(8) => copy_scalars::<8>(to, from, tags, wanted),
        Some(width) => {
            let cells = to.chunks_exact_mut(width).zip(from.chunks_exact(width));
            for ((to, from), _) in cells.zip(tags).filter(|(_, tag)| **tag == wanted) {
                to.copy_from_slice(from);
            }
        }
    }
}

/// A constant width turns each copy into a select, with no call.
fn copy_scalars<const WIDTH: usize>(to: &mut [u8], from: &[u8], tags: &[u8], wanted: u8) {
    let cells = to
        .as_chunks_mut::<WIDTH>()
        .0
        .iter_mut()
        .zip(from.as_chunks().0);
    for ((to, from), &tag) in cells.zip(tags) {
        *to = if tag == wanted { *from } else { *to };
    }
}
