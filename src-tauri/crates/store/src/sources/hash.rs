//! A source's hash: BLAKE3 of the hashes of its blocks. Run ids depend on it, so it must never change.

use std::io::{self, Write};

use blake3::Hasher;

pub const BLOCK_BYTES: usize = 4 << 20;

pub type Hash = [u8; 32];

pub fn of_bytes(bytes: &[u8]) -> Hash {
    blake3::hash(bytes).into()
}

pub fn of_blocks(blocks: &[Hash]) -> Hash {
    of_bytes(blocks.as_flattened())
}

/// Hashes a text that comes in pieces of any size.
#[derive(Default)]
pub struct SourceHasher {
    blocks: Vec<Hash>,
    block: Hasher,
}

impl SourceHasher {
    pub fn finish(mut self) -> Hash {
        self.blocks.extend((self.block.count() > 0).then(|| Hash::from(self.block.finalize())));
        of_blocks(&self.blocks)
    }
}

impl Write for SourceHasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len().min(BLOCK_BYTES - self.block.count() as usize);
        if self.block.update(&bytes[..length]).count() == BLOCK_BYTES as u64 {
            self.blocks.push(std::mem::take(&mut self.block).finalize().into());
        }
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
