//! The data after a header: items, each of which holds a little of every column.

use super::dtype::ColumnSpec;
use super::header::{Header, up_to};
use super::strided::{copy_runs, swap_bytes, to_row_major};
use crate::data::{Cells, DataError};
use crate::storage::{Buffer, OutOfMemory, memory};
use std::io::{Read, Write};

/// Items are sorted into columns about this many bytes at a time, which stay in the cache.
const CHUNK: usize = 1 << 16;

/// The cells of each column that is of one of our scalars. It reads to the end of `reader`.
///
/// Memory is reserved at once only if the bytes are known to be `present`.
pub(super) fn read(
    header: &Header,
    reader: &mut dyn Read,
    present: bool,
) -> Result<Vec<Option<Cells<'static>>>, DataError> {
    let columns = &header.dtype.columns;
    let buffers = if present && is_one_column(header) {
        let mut bytes = Buffer::zeroed(header.len())?;
        reader.read_exact(&mut bytes)?;
        vec![bytes]
    } else {
        read_in_chunks(header, reader, present)?
    };
    // This is also what makes an archive compare its checksum.
    header.check_len((header.len() + up_to(1, reader)?.len()) as u64)?;

    let cells = |(column, mut bytes): (&ColumnSpec, Buffer<u8>)| {
        let Ok(scalar) = column.scalar else {
            return Ok(None);
        };
        if column.swapped {
            swap_bytes(&mut bytes, scalar);
        }
        if header.column_major {
            bytes = to_row_major(bytes, &header.shape)?;
        }
        let cells = Cells::from_bytes(scalar, bytes);
        Ok(Some(cells.with_variants(column.variants.as_ref())))
    };
    columns.iter().zip(buffers).map(cells).collect()
}

fn is_one_column(header: &Header) -> bool {
    matches!(&header.dtype.columns[..], [only] if only.width() == header.dtype.size)
}

fn read_in_chunks(
    header: &Header,
    reader: &mut dyn Read,
    present: bool,
) -> Result<Vec<Buffer<u8>>, DataError> {
    let (size, columns) = (header.dtype.size, &header.dtype.columns);
    let whole = |column: &ColumnSpec| header.count * column.width();
    let empty = |column| Buffer::with_capacity(if present { whole(column) } else { 0 });
    let mut buffers = memory::collect(columns.iter().map(empty))?;
    let mut busy: Vec<_> = columns.iter().zip(&mut buffers).collect();
    busy.retain(|(column, _)| column.width() > 0);

    let (mut items, mut cells) = (Vec::new(), Vec::new());
    for (first, count) in chunks(header) {
        items.clear();
        if reader.take((count * size) as u64).read_to_end(&mut items)? < count * size {
            header.check_len((first * size + items.len()) as u64)?;
        }
        for (column, buffer) in &mut busy {
            let width = column.width();
            buffer.reserve_up_to(count * width, whole(column))?;
            if width == size {
                buffer.extend_from_slice(&items)?;
                continue;
            }
            lengthen(&mut cells, count * width)?;
            let cells = &mut cells[..count * width];
            for_each_run(column, |run, in_item, in_cell| {
                copy_runs(
                    run,
                    (&mut cells[in_cell..], width),
                    (&items[in_item..], size),
                );
            });
            buffer.extend_from_slice(cells)?;
        }
    }
    Ok(buffers)
}

/// Writes `columns`, which are those that `header` describes.
pub(super) fn write(
    header: &Header,
    columns: &[Cells],
    writer: &mut dyn Write,
) -> Result<(), DataError> {
    if is_one_column(header) {
        return Ok(writer.write_all(columns[0].bytes())?);
    }
    let (size, mut items) = (header.dtype.size, Vec::new());
    let mut busy: Vec<_> = header.dtype.columns.iter().zip(columns).collect();
    busy.retain(|(column, _)| column.width() > 0);
    for (first, count) in chunks(header) {
        lengthen(&mut items, count * size)?;
        let items = &mut items[..count * size];
        for (column, cells) in &busy {
            let width = column.width();
            let cells = &cells.bytes()[first * width..][..count * width];
            for_each_run(column, |run, in_item, in_cell| {
                copy_runs(
                    run,
                    (&mut items[in_item..], size),
                    (&cells[in_cell..], width),
                );
            });
        }
        writer.write_all(items)?;
    }
    Ok(())
}

/// Makes `bytes` at least `len` long. A chunk holds one item at least, which can be of any size.
fn lengthen(bytes: &mut Vec<u8>, len: usize) -> Result<(), OutOfMemory> {
    if let Some(more) = len.checked_sub(bytes.len()) {
        memory::reserve(bytes, more)?;
        bytes.resize(len, 0);
    }
    Ok(())
}

/// The first item of each chunk, and how many it has. There is none if the items hold no bytes.
fn chunks(header: &Header) -> impl Iterator<Item = (usize, usize)> {
    let count = if header.len() == 0 { 0 } else { header.count };
    let step = CHUNK.div_ceil(header.dtype.size.max(1));
    (0..count)
        .step_by(step)
        .map(move |first| (first, step.min(count - first)))
}

/// Shows `f` each contiguous run of a column that is not empty: its length, its place in an item,
/// and its place in a cell of the column. There are several only inside an array of records.
fn for_each_run(column: &ColumnSpec, mut f: impl FnMut(usize, usize, usize)) {
    let mut run = column.scalar.as_ref().map_or(0, |scalar| scalar.size());
    let mut axes = &column.axes[..];
    while let [outer @ .., (len, stride)] = axes
        && *stride == run
    {
        (run, axes) = (run * len, outer);
    }
    for index in 0..column.width() / run {
        let (mut rest, mut in_item) = (index, column.offset);
        for (len, stride) in axes.iter().rev() {
            in_item += rest % len * stride;
            rest /= len;
        }
        f(run, in_item, index * run);
    }
}
