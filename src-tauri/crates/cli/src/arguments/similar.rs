//! The grammar of `fathom similar`.

use clap::Args;
use fathom_api::SimilarRequest;

use super::Query;

#[derive(Args)]
pub struct Similar {
    /// A code that at least one run has
    code: String,
    #[command(flatten)]
    pub query: Query,
    /// Show only the first N [default: 10; with --json, all]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Rank without the flags of detectors and judges
    #[arg(long)]
    without_flags: bool,
}

impl Similar {
    pub fn request(&self) -> SimilarRequest {
        let (code, query) = (self.code.clone(), self.query.text());
        SimilarRequest { code, query, without_flags: self.without_flags, skipped: Vec::new() }
    }
}
