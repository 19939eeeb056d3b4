//! A file that the server has stored a value in.
//!
//! A server ignores a write that fails, so on a full disk it reports success and leaves the file
//! short. Restoring such a file would end the server, or make it read past its buffer.

use super::description::Description;
use super::error::{Result, ServerError};
use super::folder::TempFile;
use super::session::{Session, Variable};
use crate::data::{DataError, DataErrorKind};
use crate::futhark::binary::{self, Header};
use crate::futhark::input::{Input, Source};
use crate::futhark::leaf::{Incoming, MAX_RANK, byte_len};
use crate::futhark::stream::Stream;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::iter;

/// A full disk ends a file at a multiple of this many bytes.
const SECTOR: u64 = 512;
/// No header of a leaf is longer.
const MAX_HEADER: usize = 8 * (MAX_RANK + 1);

pub(super) struct Stored<'a> {
    session: &'a Session,
    variables: &'a [Variable],
    /// Declared first, so that the file is closed before it is removed.
    reader: File,
    len: u64,
    pub(super) file: TempFile,
}

impl<'a> Stored<'a> {
    /// Stores `variables`. A server that claims to have done so and has made no file is stopped.
    pub(super) fn new(session: &'a Session, variables: &'a [Variable]) -> Result<Self> {
        let connection = &session.connection;
        let file = connection.store(variables.iter().map(Variable::name))?;
        let opened = File::open(&file.path).and_then(|file| Ok((file.metadata()?.len(), file)));
        let (len, reader) = opened.map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                connection.abandon(&format!("the server stored no value: {error}"))
            }
            _ => connection.folder.error(error),
        })?;
        Ok(Self {
            session,
            variables,
            reader,
            len,
            file,
        })
    }

    /// Reads every leaf.
    pub(super) fn leaves(self) -> Result<Vec<Incoming>> {
        let mut stream = Stream {
            input: &mut Input::buffered(&self.reader, self.len),
            wrapping: false,
        };
        let leaves: Result<Vec<_>, _> = iter::from_fn(|| stream.next(None).transpose()).collect();
        let leaves = leaves.map_err(|error| self.unreadable(error))?;
        self.check_none_is_missing(leaves.len())?;
        Ok(leaves)
    }

    /// The lengths of the first leaf. The rest of the file need not be whole.
    pub(super) fn first_sizes(self) -> Result<Vec<usize>> {
        let (header, _) = self.header_at(0).map_err(|error| self.unreadable(error))?;
        Ok(header.sizes)
    }

    /// The type of each leaf, if the file is whole. Only the headers are read.
    pub(super) fn leaf_types(&self) -> Result<Vec<Description>> {
        let (mut types, mut offset) = (Vec::new(), 0);
        while offset < self.len {
            let (header, end) = self
                .header_at(offset)
                .map_err(|error| self.unreadable(error))?;
            if end > self.len {
                return Err(self.cut_short(format!("expected {end} bytes, found {}", self.len)));
            }
            types.push(Description::Scalar(header.scalar).repeated(header.sizes.len()));
            offset = end;
        }
        self.check_none_is_missing(types.len())?;
        Ok(types)
    }

    /// The header of the leaf at `offset`, and the offset at which that leaf ends.
    fn header_at(&self, offset: u64) -> Result<(Header, u64), DataError> {
        let mut bytes = [0; MAX_HEADER];
        let bytes = &mut bytes[..(self.len - offset).min(MAX_HEADER as u64) as usize];
        (&self.reader).seek(SeekFrom::Start(offset))?;
        (&self.reader).read_exact(bytes)?;
        let input: &mut Source = &mut Input::new(&*bytes, bytes.len() as u64);
        let header = binary::read_header(input)?;
        let elements = byte_len(header.scalar, &header.sizes).map_or(u64::MAX, |len| len as u64);
        Ok((header, elements.saturating_add(offset + input.offset())))
    }

    /// A file that was cut between two leaves looks whole. The type may show that there should be
    /// more leaves, but an opaque type does not, so the disk is also tried with one more byte.
    fn check_none_is_missing(&self, leaves: usize) -> Result<()> {
        if !self.len.is_multiple_of(SECTOR) {
            return Ok(());
        }
        let try_to_extend = || {
            let mut file = File::options().write(true).open(&self.file.path)?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(&[0])?;
            file.set_len(self.len)
        };
        try_to_extend().map_err(|error| self.session.connection.folder.error(error))?;
        let fewest = self.session.describe(self.variables)?.fewest_leaves();
        if leaves < fewest {
            return Err(self.cut_short(format!("expected {fewest} arrays or more, found {leaves}")));
        }
        Ok(())
    }

    fn unreadable(&self, error: DataError) -> ServerError {
        match error.kind() {
            DataErrorKind::Malformed => self.cut_short(error.to_string()),
            _ => self.session.connection.folder.error(error),
        }
    }

    fn cut_short(&self, detail: String) -> ServerError {
        let problem = "the server stored a broken value, as it does when the disk is full";
        (self.session.connection.folder).error(format!("{problem}: {detail}"))
    }
}
