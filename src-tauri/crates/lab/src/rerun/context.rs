//! The long input of a re-run.

use std::io::Read;
use std::path::Path;

use fathom_study::{Error, ErrorCode, FileAccess, Result};
use fathom_trace::text::counted;
use fathom_trace::{Context, Run};

const LARGEST_BYTES: u64 = 50_000_000;

pub fn choose(files: &FileAccess, original: &Run, file: Option<&str>) -> Result<Context> {
    file.map_or_else(
        || original.sample.context.clone().ok_or_else(|| unknown(original)),
        |file| read(files, file),
    )
}

fn unknown(original: &Run) -> Error {
    let size = original.sample.context_size.as_ref().map(|size| counted(size.chars as usize, "character"));
    let size = size.map(|size| format!(" of {size}")).unwrap_or_default();
    let message = format!(
        "This run's context{size} is not in its log or in any imported dataset. \
         Import the dataset, or attach the context as a text file."
    );
    Error::new(ErrorCode::ContextUnknown, message)
}

pub fn read(files: &FileAccess, path: &str) -> Result<Context> {
    files.check_read(Path::new(path))?;
    let refuse = |why: String| Error::bad_input(format!("The context file {path} {why}."));
    let mut bytes = Vec::new();
    let read =
        files.open(Path::new(path)).and_then(|file| file.take(LARGEST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| refuse(format!("cannot be read: {error}")))? as u64 > LARGEST_BYTES {
        return Err(refuse(format!("is over the limit of {} MB", LARGEST_BYTES / 1_000_000)));
    }
    let text = String::from_utf8(bytes).map_err(|_| refuse("is not UTF-8 text".to_owned()))?;
    Ok(Context { text, is_json: false })
}
