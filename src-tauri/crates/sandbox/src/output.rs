//! What a cell printed, up to a cap.

use fathom_trace::text::counted;

const KEPT_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Output {
    stdout: Stream,
    stderr: Stream,
}

impl Output {
    pub fn write(&mut self, is_error: bool, text: &str) {
        if is_error { &mut self.stderr } else { &mut self.stdout }.write(text);
    }

    /// Standard output and standard error since the last call.
    pub fn take(&mut self) -> (String, String) {
        let Self { stdout, stderr } = std::mem::take(self);
        (stdout.finish(), stderr.finish())
    }
}

#[derive(Default)]
struct Stream {
    kept: String,
    dropped_chars: usize,
}

impl Stream {
    fn write(&mut self, text: &str) {
        let room = if self.dropped_chars > 0 { 0 } else { KEPT_BYTES - self.kept.len() };
        let (kept, dropped) = text.split_at(text.floor_char_boundary(room));
        self.kept.push_str(kept);
        self.dropped_chars += dropped.chars().count();
    }

    fn finish(self) -> String {
        match self.dropped_chars {
            0 => self.kept,
            dropped => format!("{}\n[{} not kept]", self.kept, counted(dropped, "more character")),
        }
    }
}
