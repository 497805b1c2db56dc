//! Uploads and downloads. Both are streamed, as logs and packs can be large.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

use axum::Json;
use axum::body::{Body, BodyDataStream, Bytes, HttpBody};
use axum::extract::{self, Path};
use axum::http::header;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use tokio::runtime::Handle;

use crate::State;
use crate::failure::{Answer, Failure, blocking};

const MAX_UPLOAD_BYTES: usize = 1 << 30;
const CHUNK_BYTES: u64 = 1 << 18;

pub async fn upload(
    extract::State(state): extract::State<Arc<State>>,
    Path((drop, path)): Path<(String, PathBuf)>,
    body: Body,
) -> Answer<Json<PathBuf>> {
    if body.size_hint().lower() > MAX_UPLOAD_BYTES as u64 {
        return Err(Failure::too_large(MAX_UPLOAD_BYTES));
    }
    let content = BodyReader { chunks: body.into_data_stream(), chunk: Bytes::new(), total: 0 };
    blocking(move || state.session.files().add_upload(&drop, &path, content)).await.map(Json)
}

/// A request's body, for a thread that may block.
struct BodyReader {
    chunks: BodyDataStream,
    chunk: Bytes,
    total: usize,
}

impl Read for BodyReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.is_empty() {
            let Some(chunk) = Handle::current().block_on(self.chunks.next()) else { return Ok(0) };
            self.chunk = chunk.map_err(io::Error::other)?;
            self.total += self.chunk.len();
        }
        if self.total > MAX_UPLOAD_BYTES {
            return Err(io::Error::other(format!("It is over the limit of {} MiB.", MAX_UPLOAD_BYTES >> 20)));
        }
        let part = self.chunk.split_to(buffer.len().min(self.chunk.len()));
        buffer[..part.len()].copy_from_slice(&part);
        Ok(part.len())
    }
}

pub async fn download(
    extract::State(state): extract::State<Arc<State>>,
    Path((secret, name)): Path<(String, String)>,
) -> Answer {
    let file = state.session.files().take_download(&format!("/download/{secret}/{name}"))?;
    let length = file.metadata().map_err(fathom_api::Error::from)?.len();
    let chunks = stream::repeat_with(move || {
        let mut chunk = Vec::new();
        tokio::task::block_in_place(|| (&file).take(CHUNK_BYTES).read_to_end(&mut chunk)).map(|_| chunk)
    });
    // The browser names the file after the end of its address, and never shows it as a page of this server's.
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (header::CONTENT_DISPOSITION, "attachment".to_owned()),
        (header::CONTENT_LENGTH, length.to_string()),
    ];
    Ok((headers, Body::from_stream(chunks.take(length.div_ceil(CHUNK_BYTES) as usize))).into_response())
}
