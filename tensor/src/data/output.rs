//! A file's bytes in memory.

use super::DataError;
use crate::storage::memory;
use std::io::{self, Write};

/// The bytes that `write` gives. Room for `len` of them is reserved at once.
///
/// Writing to a plain `Vec` would abort when memory runs out.
pub(crate) fn to_vec(
    len: usize,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), DataError>,
) -> Result<Vec<u8>, DataError> {
    let mut output = Output(Vec::new());
    memory::check_machine_holds(len)?;
    memory::reserve(&mut output.0, len)?;
    write(&mut output)?;
    Ok(output.0)
}

struct Output(Vec<u8>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        memory::reserve(&mut self.0, bytes.len())?;
        self.0.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
