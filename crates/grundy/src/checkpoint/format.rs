//! The bytes of a checkpoint, as `docs/checkpoints.md` lays them out. Every released version must stay readable.
//!
//! After the version come three sections, each followed by its CRC-32. So no length is believed before it is checked,
//! and another game's file is refused without reading its values.

use std::io::{self, Read, Write};

use crc32fast::Hasher;

use grundy_core::{Error, Lease, Meter, Result};
use grundy_kernels::table::{Cell, Values, with_cells};

const MAGIC: &[u8] = b"grundy checkpoint\n";
const VERSION: u32 = 1;
/// The values that are read or written at once. They fit the cache, and need no lease.
const CHUNK: usize = 1 << 16;
/// The most memory that a byte of the identity takes, as bytes and then as strings in a map.
const IDENTITY_BYTES: u64 = 24;

pub(super) fn write(out: &mut dyn Write, identity: &[u8], values: &Values) -> io::Result<()> {
    out.write_all(&[MAGIC, &VERSION.to_le_bytes()].concat())?;
    with_cells!(&values.cells, cells => write_sections(out, identity, cells, |cell| cell.to_le_bytes()))
}

fn write_sections<C: Cell, const WIDTH: usize>(
    out: &mut dyn Write,
    identity: &[u8],
    cells: &[C],
    encode: impl Fn(C) -> [u8; WIDTH],
) -> io::Result<()> {
    let sizes = [identity.len(), cells.len(), WIDTH].map(|size| (size as u64).to_le_bytes());
    write_section(out, [sizes.as_flattened()])?;
    write_section(out, [identity])?;
    let bytes = |chunk: &[C]| Vec::from_iter(chunk.iter().map(|&cell| encode(cell))).into_flattened();
    write_section(out, cells.chunks(CHUNK).map(bytes))
}

fn write_section(out: &mut dyn Write, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<()> {
    let mut sum = Hasher::new();
    for piece in pieces {
        sum.update(piece.as_ref());
        out.write_all(piece.as_ref())?;
    }
    out.write_all(&sum.finalize().to_le_bytes())
}

/// A checkpoint that is read as far as its values.
pub(super) struct Reader<'r> {
    source: Source<'r>,
    pub(super) identity: Vec<u8>,
    /// How many values follow, and the bytes of each.
    pub(super) count: u64,
    width: u64,
    _lease: Lease,
}

impl<'r> Reader<'r> {
    pub(super) fn new(bytes: Box<dyn Read>, name: &'r str, meter: &Meter) -> Result<Reader<'r>> {
        let mut source = Source { bytes, name, sum: Hasher::new() };
        source.check_version()?;
        let mut sizes = [[0; 8]; 3];
        source.fill(sizes.as_flattened_mut())?;
        source.end_section()?;
        let [length, count, width] = sizes.map(u64::from_le_bytes);
        let (_lease, mut identity) = (meter.lease(length.saturating_mul(IDENTITY_BYTES))?, Vec::new());
        source.each_chunk(length, meter, |chunk: &[[u8; 1]]| {
            identity.extend(chunk.as_flattened());
            Ok(())
        })?;
        Ok(Reader { source, identity, count, width, _lease })
    }

    /// Puts the first values, `most` at most, in the empty `values`. It checks all of them.
    pub(super) fn values(mut self, values: &mut Values, most: usize, meter: &Meter) -> Result<()> {
        let kept = self.count.min(most as u64) as usize;
        values.reserve(kept)?;
        match self.width {
            1 => self.append(values, kept, u8::from_le_bytes, meter),
            2 => self.append(values, kept, u16::from_le_bytes, meter),
            4 => self.append(values, kept, u32::from_le_bytes, meter),
            _ => Err(self.source.damaged("its values have no known width")),
        }?;
        match self.source.up_to(1)?.is_empty() {
            true => Ok(()),
            false => Err(self.source.damaged("it goes on after its end")),
        }
    }

    fn append<C: Cell, const WIDTH: usize>(
        &mut self,
        values: &mut Values,
        kept: usize,
        decode: impl Fn([u8; WIDTH]) -> C,
        meter: &Meter,
    ) -> Result<()> {
        self.source.each_chunk(self.count, meter, |chunk| {
            values.append(&Vec::from_iter(chunk.iter().take(kept - values.len()).map(|&bytes| decode(bytes))))
        })
    }
}

struct Source<'s> {
    bytes: Box<dyn Read>,
    name: &'s str,
    /// Of the section so far.
    sum: Hasher,
}

impl Source<'_> {
    fn check_version(&mut self) -> Result<()> {
        let (name, start) = (self.name, self.up_to(MAGIC.len())?);
        if start.is_empty() {
            let help = "remove it to start afresh, or name a file that does not exist yet";
            return Err(Error::input(format!("the checkpoint `{name}` is empty")).with_help(help));
        }
        if !MAGIC.starts_with(&start) {
            let help = "name a checkpoint, or a file that does not exist yet";
            return Err(Error::input(format!("`{name}` is not a checkpoint")).with_help(help));
        }
        match self.word()? {
            VERSION => Ok(()),
            0 => Err(self.damaged("it has no version")),
            newer => Err(Error::input(format!(
                "the checkpoint `{name}` has the format version {newer}, and this release reads up to {VERSION}"
            ))
            .with_help("use the newer release of grundy that wrote it, or name another file")),
        }
    }

    /// Reads a section of `count` items.
    fn each_chunk<const WIDTH: usize>(
        &mut self,
        mut count: u64,
        meter: &Meter,
        mut visit: impl FnMut(&[[u8; WIDTH]]) -> Result<()>,
    ) -> Result<()> {
        let mut chunk = Vec::new();
        while count > 0 {
            chunk.resize(count.min(CHUNK as u64) as usize, [0; WIDTH]);
            meter.tick((chunk.len() * WIDTH) as u64)?;
            self.fill(chunk.as_flattened_mut())?;
            visit(&chunk)?;
            count -= chunk.len() as u64;
        }
        self.end_section()
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.bytes.read_exact(buffer).map_err(|error| self.failed(&error))?;
        self.sum.update(buffer);
        Ok(())
    }

    fn end_section(&mut self) -> Result<()> {
        let sum = std::mem::take(&mut self.sum).finalize();
        if self.word()? == sum { Ok(()) } else { Err(self.damaged("its checksum does not match")) }
    }

    /// A number outside the sections.
    fn word(&mut self) -> Result<u32> {
        let mut word = [0; 4];
        self.bytes.read_exact(&mut word).map_err(|error| self.failed(&error))?;
        Ok(u32::from_le_bytes(word))
    }

    fn up_to(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.bytes.by_ref().take(count as u64).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|error| self.failed(&error))
    }

    fn failed(&self, error: &io::Error) -> Error {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => self.damaged("it is cut short"),
            _ => unreadable(self.name, error),
        }
    }

    fn damaged(&self, how: &str) -> Error {
        damaged(self.name, how)
    }
}

pub(super) fn damaged(name: &str, how: &str) -> Error {
    Error::input(format!("the checkpoint `{name}` is damaged: {how}"))
        .with_help("restore it from a copy, or remove it to start afresh")
}

pub(super) fn unreadable(name: &str, error: &io::Error) -> Error {
    Error::input(format!("the checkpoint `{name}` cannot be read: {error}"))
}
