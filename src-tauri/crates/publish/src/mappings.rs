//! Writing mapping files.

use std::io;
use std::path::{Path, PathBuf};

use fathom_study::Result;
use fathom_trace::Mapping;

use crate::Publisher;

impl Publisher {
    pub fn write_mapping(&self, mapping: &Mapping, path: &Path) -> Result<()> {
        self.write_json(mapping, path)
    }

    /// Writes how the sources at or under `paths` are read, for a later import to pick up.
    pub fn save_mappings(&self, paths: &[PathBuf], to: &Path) -> Result<()> {
        self.write_json(&self.ingest.mapping_file_for(paths)?, to)
    }

    fn write_json(&self, json: &impl serde::Serialize, path: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(json).map_err(io::Error::from)?;
        self.write_bytes(path, (json + "\n").as_bytes())
    }
}
