//! The bytes of a checkpoint's sections, which are the same on every machine.
//!
//! A section is a run of chunks, each a 32-bit little-endian length and that many bytes; an empty chunk ends it.
//! So it can be written without knowing its size. Inside, numbers are LEB128, and signed ones are zigzagged.

use std::io::{self, Read, Write};

use grundy_lang::Error;

const CHUNK: usize = 1 << 16;

/// Writes the content of one section.
pub struct Encoder<'a> {
    out: &'a mut dyn Write,
    chunk: Vec<u8>,
}

impl<'a> Encoder<'a> {
    /// Writes a whole section.
    pub(super) fn section(
        out: &'a mut dyn Write,
        content: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut encoder = Self { out, chunk: Vec::new() };
        content(&mut encoder)?;
        if !encoder.chunk.is_empty() {
            encoder.end_chunk()?;
        }
        encoder.end_chunk()
    }

    fn end_chunk(&mut self) -> io::Result<()> {
        self.out.write_all(&(self.chunk.len() as u32).to_le_bytes())?;
        self.out.write_all(&self.chunk)?;
        self.chunk.clear();
        Ok(())
    }

    #[inline]
    pub fn number(&mut self, mut number: u64) -> io::Result<()> {
        while number >= 0x80 {
            self.chunk.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.chunk.push(number as u8);
        if self.chunk.len() >= CHUNK { self.end_chunk() } else { Ok(()) }
    }

    pub fn signed(&mut self, number: i64) -> io::Result<()> {
        self.number(((number << 1) ^ (number >> 63)) as u64)
    }

    /// Writes the bytes as they are, without their number.
    pub fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        for piece in bytes.chunks(CHUNK) {
            self.chunk.extend_from_slice(piece);
            if self.chunk.len() >= CHUNK {
                self.end_chunk()?;
            }
        }
        Ok(())
    }
}

/// Reads the content of one section.
pub struct Decoder<'a> {
    input: &'a mut dyn Read,
    /// The file, for messages.
    name: &'a str,
    chunk: Vec<u8>,
    at: usize,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(input: &'a mut dyn Read, name: &'a str) -> Self {
        Self { input, name, chunk: Vec::new(), at: 0 }
    }

    /// The error for content that makes no sense.
    pub fn damaged(&self) -> Error {
        super::refusal(self.name, "is damaged")
    }

    /// Reads the next chunk, which is empty at the end of the section.
    pub(super) fn next_chunk(&mut self) -> Result<&[u8], Error> {
        let mut length = [0; 4];
        self.input.read_exact(&mut length).map_err(|_| self.damaged())?;
        let length = u32::from_le_bytes(length) as usize;
        if length > 2 * CHUNK {
            return Err(self.damaged());
        }
        self.chunk.resize(length, 0);
        self.at = 0;
        self.input.read_exact(&mut self.chunk).map_err(|_| self.damaged())?;
        Ok(&self.chunk)
    }

    /// Fills `bytes`.
    #[inline]
    pub fn bytes(&mut self, mut bytes: &mut [u8]) -> Result<(), Error> {
        while !bytes.is_empty() {
            if self.at == self.chunk.len() && self.next_chunk()?.is_empty() {
                return Err(self.damaged());
            }
            let (now, later) = bytes.split_at_mut(bytes.len().min(self.chunk.len() - self.at));
            now.copy_from_slice(&self.chunk[self.at..self.at + now.len()]);
            self.at += now.len();
            bytes = later;
        }
        Ok(())
    }

    #[inline]
    pub fn number(&mut self) -> Result<u64, Error> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let mut byte = [0];
            self.bytes(&mut byte)?;
            number |= u64::from(byte[0] & 0x7f) << shift;
            if byte[0] < 0x80 {
                return Ok(number);
            }
        }
        Err(self.damaged())
    }

    pub fn signed(&mut self) -> Result<i64, Error> {
        self.number().map(|number| (number >> 1) as i64 ^ -((number & 1) as i64))
    }
}
