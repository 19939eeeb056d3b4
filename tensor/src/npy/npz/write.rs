//! A value as the members of a zip archive.

use super::archive::{EXTENSION, NAMES_ARE_IN_A_MEMBER, NAMES_MEMBER};
use super::directory::BYTES_PER_MEMBER;
use crate::data::named::{self, Leaf, UNNAMED, variant_names};
use crate::data::{DataError, Node, within};
use crate::element::Type;
use crate::npy::encode::Encoded;
use crate::storage::memory;
use std::io::{self, Write};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipWriter};

/// The memory that deflating takes. The encoder panics if that allocation fails.
const DEFLATE_STATE: usize = 448 << 10;

/// An archive that is ready to be written.
pub(super) struct Outgoing<'a> {
    members: Vec<(String, Encoded<'a>)>,
    variant_names: Option<String>,
}

impl<'a> Outgoing<'a> {
    pub(super) fn new(ty: &Type, node: Node<'a>, prefix: &str) -> Result<Self, DataError> {
        memory::check_room_for_parts(node.columns(), BYTES_PER_MEMBER)?;
        let mut leaves = named::flatten(ty, node, prefix)?;
        if let Some(leaf) = leaves.iter_mut().find(|leaf| leaf.name.is_empty()) {
            leaf.name = format!("{UNNAMED}0");
        }
        let variant_names = variant_names::write(&leaves);
        let (mut leaves, mut members) = (leaves.into_iter(), Vec::new());
        memory::reserve(&mut members, leaves.len())?;
        while let Some(Leaf {
            mut name,
            sizes,
            cells,
            is_real_part,
        }) = leaves.next()
        {
            let (mut element, mut columns) =
                (Type::scalar(cells.scalar()), vec![cells.without_variants()]);
            if is_real_part {
                element = Type::complex(columns[0].scalar());
                columns.extend(leaves.next().map(|imaginary| imaginary.cells));
                name = name
                    .strip_suffix(".re")
                    .map_or(format!("{UNNAMED}0"), Into::into);
            }
            let array = within(&name, || Encoded::new(&element, &sizes, columns))?;
            memory::push(&mut members, (file_name(&name)?, array))?;
        }
        Ok(Self {
            members,
            variant_names,
        })
    }

    /// The fewest bytes that [`write`](Self::write) gives.
    pub(super) fn least_len(&self, method: CompressionMethod) -> usize {
        let lens = self.members.iter().map(|(_, array)| array.len());
        match method {
            CompressionMethod::Stored => lens.fold(0, usize::saturating_add),
            _ => 0,
        }
    }

    /// The most bytes that [`write`](Self::write) gives without compression.
    pub(super) fn most_len(&self) -> usize {
        /// The records around one member, and those at the end, with room for 64-bit sizes.
        const RECORDS: usize = 160;
        let names = (self.variant_names.as_ref()).map_or(0, |text| text.len() + 2 * RECORDS);
        let len = |(name, array): &(String, Encoded)| array.len() + 2 * name.len() + RECORDS;
        (self.members.iter().map(len)).fold(RECORDS + names, usize::saturating_add)
    }

    pub(super) fn write(
        &self,
        method: CompressionMethod,
        writer: &mut dyn Write,
    ) -> Result<(), DataError> {
        /// Sizes take 64 bits well before they must, since deflating can make data longer.
        const LARGE: usize = i32::MAX as usize;
        // These options have a fixed date.
        let stored = (SimpleFileOptions::DEFAULT.system(System::Unix))
            .compression_method(CompressionMethod::Stored);
        let from_zip = |error| match error {
            ZipError::Io(error) => error.into(),
            other => DataError::unsupported("members that an archive can hold", other),
        };
        memory::check_room_for_parts(self.members.len(), BYTES_PER_MEMBER)?;
        let mut zip = ZipWriter::new_stream(UntilFailure(Some(writer)));
        for (name, array) in &self.members {
            let options = (stored.compression_method(method)).large_file(array.len() > LARGE);
            if method != CompressionMethod::Stored {
                memory::check_room(DEFLATE_STATE)?;
            }
            zip.start_file(name, options).map_err(from_zip)?;
            array.write(&mut zip)?;
        }
        if let Some(mut text) = self.variant_names.as_deref() {
            if text.len() > u16::MAX.into() {
                zip.start_file(NAMES_MEMBER, stored).map_err(from_zip)?;
                zip.write_all(text.as_bytes())?;
                text = NAMES_ARE_IN_A_MEMBER;
            }
            zip.set_comment(text).map_err(from_zip)?;
        }
        zip.finish().map(drop).map_err(from_zip)
    }
}

/// The name of the member that holds the array called `name`.
fn file_name(name: &str) -> Result<String, DataError> {
    /// A member's whole header must fit in 64 KiB.
    const MAX_NAME: usize = 65_000;
    if name.len() > MAX_NAME {
        Err(DataError::unsupported(
            format!("a name of at most {MAX_NAME} bytes"),
            name.len(),
        ))
    } else if name.contains('\0') {
        let error = DataError::unsupported("a name without a NUL", format!("{name:?}"));
        Err(error.note("Python would cut it there"))
    } else {
        Ok(format!("{name}{EXTENSION}"))
    }
}

/// Discards what follows a failure. A dropped `ZipWriter` tries to finish, and prints any error.
struct UntilFailure<'w>(Option<&'w mut dyn Write>);

impl Write for UntilFailure<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(writer) = self.0.take() {
            writer.write_all(bytes)?;
            self.0 = Some(writer);
        }
        Ok(bytes.len())
    }

    /// Whoever owns the writer flushes it.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
