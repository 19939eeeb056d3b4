//! Loading and saving in parallel, on a file system that all ranks share.

use super::regions::Region;
use super::team::Team;
use super::tensor::{Local, Sharded};
use crate::data::sections::{Section, Sectioned, Slab};
use crate::data::{self, Data, DataError, SharedDraft, Sizes};
use crate::element::Element;
use crate::futhark::sections::Futhark;
#[cfg(feature = "npy")]
use crate::npy::sections::Npy;
use crate::shape::{self, Axis, Pattern, Shape};
use crate::tensor::Tensor;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

const SHARED: &str = "all ranks must share the file system";

impl<T: Element, S: Shape, const A: isize> Sharded<T, S, A> {
    /// Reads a NumPy file. It is collective, and each rank reads only its own cells.
    ///
    /// # Errors
    ///
    /// On every rank, if the file is not one tensor of this type, or any rank cannot read it.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("x");
    /// Team::threads(2, |team| {
    ///     Sharded::<f32, Shape![3, 2], 0>::full(team, 1.5).save_npy(&path).unwrap();
    ///     assert_eq!(Sharded::<f32, Shape![_, 2], 1>::load_npy(team, &path).unwrap().sum(), 9.0);
    /// });
    /// ```
    #[cfg(feature = "npy")]
    #[track_caller]
    pub fn load_npy(team: &Team, path: impl AsRef<Path>) -> Result<Self, DataError>
    where
        S: Axis<A>,
    {
        Self::load::<Npy>(team, path.as_ref())
    }

    /// Writes a NumPy file, with the bytes that the whole tensor would give. It is collective, and each
    /// rank writes only its own cells. See [`load_npy`](Self::load_npy) for an example.
    ///
    /// # Errors
    ///
    /// On every rank, if the format lacks the element or any rank cannot write. The old file is then whole.
    #[cfg(feature = "npy")]
    #[track_caller]
    pub fn save_npy(&self, path: impl AsRef<Path>) -> Result<(), DataError>
    where
        S: Axis<A>,
    {
        self.save::<Npy>(path.as_ref())
    }

    /// Reads a file in Futhark's binary format. It is collective, and each rank reads only its own cells.
    ///
    /// # Errors
    ///
    /// On every rank, if the file is not one tensor of this type, or any rank cannot read it.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("x");
    /// Team::threads(2, |team| {
    ///     Sharded::<f32, Shape![3, 2], 0>::full(team, 1.5).save_futhark(&path).unwrap();
    ///     assert_eq!(Sharded::<f32, Shape![_, 2], 1>::load_futhark(team, &path).unwrap().sum(), 9.0);
    /// });
    /// ```
    #[track_caller]
    pub fn load_futhark(team: &Team, path: impl AsRef<Path>) -> Result<Self, DataError>
    where
        S: Axis<A>,
    {
        Self::load::<Futhark>(team, path.as_ref())
    }

    /// Writes a file in Futhark's binary format, with the bytes that the whole tensor would give. It is
    /// collective, and each rank writes only its own cells. See [`load_futhark`](Self::load_futhark) for
    /// an example.
    ///
    /// # Errors
    ///
    /// On every rank, if the format lacks the element or any rank cannot write. The old file is then whole.
    #[track_caller]
    pub fn save_futhark(&self, path: impl AsRef<Path>) -> Result<(), DataError>
    where
        S: Axis<A>,
    {
        self.save::<Futhark>(path.as_ref())
    }

    /// Rank 0 reads the headers for all.
    #[track_caller]
    fn load<F: Sectioned>(team: &Team, path: &Path) -> Result<Self, DataError>
    where
        S: Axis<A>,
    {
        let whole = Tensor::<T, S>::data_type();
        let steps = Steps {
            team,
            path,
            call: format!("`load_{}` of {path:?}, along axis {A} in {whole}", F::NAME),
        };
        let headers = steps.on_root(|| F::headers(&mut File::open(path)?, &whole))?;
        let headers = team.broadcast(0, headers);
        steps.on_all(|| {
            let sections = headers
                .into_iter()
                .map(|(start, header)| F::section(start, header))
                .collect::<Result<Vec<_>, _>>()?;
            let shape = shape_of::<S>(&sections)?;
            let block = team.block(shape.sizes().as_ref()[S::POSITION], team.rank());
            let (ty, part) = (
                Tensor::<T, Local<S, A>>::data_type(),
                Slab {
                    axis: S::POSITION,
                    len: block.len(),
                },
            );
            let node = F::read(
                &ty,
                &sections,
                part,
                &mut Runs::new(open_same(path, &sections)?, &sections, S::POSITION, block),
            )?;
            Ok(Self::new(
                team,
                shape,
                data::put_together::<Tensor<T, Local<S, A>>>(&ty, node)?,
            ))
        })
    }

    /// Rank 0 makes a draft, all write to it and sync, and rank 0 puts it in place.
    #[track_caller]
    fn save<F: Sectioned>(&self, path: &Path) -> Result<(), DataError>
    where
        S: Axis<A>,
    {
        let (team, sizes, local) = (&self.team, self.shape.sizes(), self.local());
        let call = format!(
            "`save_{}` to {path:?}, from axis {A} in {sizes:?} of {}",
            F::NAME,
            std::any::type_name::<T>()
        );
        let (steps, whole) = (
            Steps { team, path, call },
            Slab {
                axis: S::POSITION,
                len: sizes.as_ref()[S::POSITION],
            },
        );
        let (sections, write_cells) = steps.on_all(|| {
            data::take_apart(&local).and_then(|(ty, node)| F::write(&ty, node, whole))
        })?;
        let draft = steps.on_root(|| new_draft(path, &sections))?;
        let name = team.broadcast(0, draft.as_ref().map(|(_, name)| name.clone()));
        steps.on_all(|| {
            let file = File::options()
                .write(true)
                .open(name)
                .map_err(|error| DataError::from(error).note(SHARED))?;
            let mut runs = Runs::new(file, &sections, S::POSITION, self.block());
            write_cells(&mut runs)?;
            Ok(runs.file.sync_all()?)
        })?;
        steps.on_all(|| draft.map_or(Ok(()), |(draft, _)| draft.finish()))
    }
}

/// After each step, all ranks go on or all fail.
struct Steps<'a> {
    team: &'a Team,
    path: &'a Path,
    call: String,
}

impl Steps<'_> {
    #[track_caller]
    fn on_all<T>(&self, step: impl FnOnce() -> Result<T, DataError>) -> Result<T, DataError> {
        let result = step().map_err(|error| error.in_file(self.path));
        self.team
            .all_ok(&self.call, result, DataError::describe, DataError::relayed)
    }

    #[track_caller]
    fn on_root<T>(
        &self,
        step: impl FnOnce() -> Result<T, DataError>,
    ) -> Result<Option<T>, DataError> {
        self.on_all(|| (self.team.rank() == 0).then(step).transpose())
    }
}

/// The shape that every section starts with.
fn shape_of<S: Shape>(sections: &[Section]) -> Result<S, DataError> {
    let first = sections
        .first()
        .ok_or_else(|| DataError::unsupported("elements that hold data", "none"))?;
    let sizes = first.sizes.get(..S::RANK).unwrap_or(&first.sizes);
    let shape = shape::fit(sizes)
        .ok()
        .filter(|_| shape::checked_count(sizes).is_some());
    let shape = shape.ok_or_else(|| {
        DataError::mismatch(
            format!("the shape {}", Pattern::of::<S>()),
            format!("{:?}", first.sizes),
        )
    })?;
    match sections
        .iter()
        .find(|section| !section.sizes.starts_with(sizes))
    {
        Some(other) => Err(DataError::mismatch(Sizes(sizes), Sizes(&other.sizes))
            .note("all parts of an array must be equally long")),
        None => Ok(shape),
    }
}

/// The file at `path`, if it has the headers that rank 0 saw.
fn open_same(path: &Path, sections: &[Section]) -> Result<File, DataError> {
    let mut file = File::open(path)?;
    for Section { start, header, .. } in sections {
        let mut own = Vec::new();
        file.seek(SeekFrom::Start(start - header.len() as u64))?;
        (&mut file)
            .take(header.len() as u64)
            .read_to_end(&mut own)?;
        if own != *header {
            return Err(DataError::mismatch("the header that rank 0 read", "another").note(SHARED));
        }
    }
    Ok(file)
}

/// A draft that has the headers, and its name.
fn new_draft(path: &Path, sections: &[Section]) -> Result<(SharedDraft, String), DataError> {
    let len = sections.last().map_or(0, |last| {
        last.start
            .saturating_add((shape::count(&last.sizes) * last.width) as u64)
    });
    let draft = SharedDraft::new(path, len)?;
    let mut file = File::options().write(true).open(draft.path())?;
    for Section { start, header, .. } in sections {
        file.seek(SeekFrom::Start(start - header.len() as u64))?;
        file.write_all(header)?;
    }
    // An NFS client that writes past the end may put zeros over the rest of that page.
    file.set_len(len)?;
    file.sync_all()?;
    let name = draft
        .path()
        .to_str()
        .ok_or_else(|| DataError::unsupported("a path in UTF-8", draft.path().display()))?
        .into();
    Ok((draft, name))
}

/// One rank's bytes of a file, as a stream.
struct Runs<'a> {
    file: File,
    runs: Box<dyn Iterator<Item = Range<u64>> + 'a>,
    /// The bytes that are left of the run at which the file stands.
    left: u64,
}

impl<'a> Runs<'a> {
    fn new(file: File, sections: &'a [Section], axis: usize, block: Range<usize>) -> Self {
        let runs = sections
            .iter()
            .filter(|section| section.width > 0)
            .flat_map(move |section| {
                let (mut sizes, mut axis) = (section.sizes.clone(), axis);
                if section.is_column_major {
                    sizes.reverse();
                    axis = sizes.len() - 1 - axis;
                }
                let offset = move |cell: usize| section.start + cell as u64 * section.width as u64;
                Region::new(&sizes, axis, block.clone())
                    .runs()
                    .map(move |run| offset(run.start)..offset(run.end))
            });
        Self {
            file,
            runs: Box::new(runs),
            left: 0,
        }
    }

    /// Has `transfer` read or write at most `len` bytes of the current run.
    fn advance(
        &mut self,
        len: usize,
        transfer: impl FnOnce(&mut File, usize) -> io::Result<usize>,
    ) -> io::Result<usize> {
        if self.left == 0 {
            let Some(run) = self.runs.next() else {
                return Ok(0);
            };
            self.file.seek(SeekFrom::Start(run.start))?;
            self.left = run.end - run.start;
        }
        let done = transfer(&mut self.file, self.left.min(len as u64) as usize)?;
        self.left -= done as u64;
        Ok(done)
    }
}

impl Read for Runs<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.advance(bytes.len(), |file, len| file.read(&mut bytes[..len]))
    }
}

impl Write for Runs<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.advance(bytes.len(), |file, len| file.write(&bytes[..len]))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
