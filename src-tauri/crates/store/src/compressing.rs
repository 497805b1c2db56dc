//! Compresses frames on other threads, while the next are read.

use std::io;
use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use zstd::bulk::Compressor;
use zstd::zstd_safe::CParameter;

/// On logs, the usual level 3 takes about twice as long and saves at most 4%.
const LEVEL: i32 = 2;
const MOST_THREADS: usize = 4;
/// It bounds the memory held by frames that wait.
const FRAMES_PER_THREAD: usize = 3;

pub type Packed = (i64, Vec<u8>);

struct Worker {
    frames: Sender<Packed>,
    packed: Receiver<io::Result<Packed>>,
}

/// The workers take frames in turn, so they come back in order.
pub struct Packer {
    workers: Vec<Worker>,
    given: usize,
    taken: usize,
}

impl Packer {
    pub fn new(window_bits: u32) -> io::Result<Self> {
        let threads = thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MOST_THREADS);
        let workers = (0..threads).map(|_| start(window_bits)).collect::<io::Result<_>>()?;
        Ok(Self { workers, given: 0, taken: 0 })
    }

    /// Gives back an earlier frame, if enough are under way.
    pub fn exchange(&mut self, number: i64, frame: Vec<u8>) -> io::Result<Option<Packed>> {
        self.workers[self.given % self.workers.len()]
            .frames
            .send((number, frame))
            .map_err(io::Error::other)?;
        self.given += 1;
        if self.given - self.taken > FRAMES_PER_THREAD * self.workers.len() { self.take() } else { Ok(None) }
    }

    /// None once all have come back.
    pub fn take(&mut self) -> io::Result<Option<Packed>> {
        if self.taken == self.given {
            return Ok(None);
        }
        self.taken += 1;
        self.workers[(self.taken - 1) % self.workers.len()].packed.recv().map_err(io::Error::other)?.map(Some)
    }
}

pub fn compressor(window_bits: u32) -> io::Result<Compressor<'static>> {
    let mut compressor = Compressor::new(LEVEL)?;
    compressor.set_parameter(CParameter::WindowLog(window_bits))?;
    compressor.set_parameter(CParameter::ChecksumFlag(true))?;
    Ok(compressor)
}

fn start(window_bits: u32) -> io::Result<Worker> {
    let mut compressor = compressor(window_bits)?;
    let ((frames, waiting), (done, packed)) = (channel::<Packed>(), channel());
    thread::Builder::new().spawn(move || {
        waiting
            .iter()
            .try_for_each(|(number, frame)| done.send(compressor.compress(&frame).map(|it| (number, it))))
    })?;
    Ok(Worker { frames, packed })
}
