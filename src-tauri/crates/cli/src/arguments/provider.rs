//! Arguments that say where a model is.

use clap::builder::PossibleValuesParser;
use clap::{ArgGroup, Args, Subcommand};
use fathom_api::Address;
use fathom_api::engine::PRESETS;

#[derive(Args)]
pub struct AddressArguments {
    /// A known provider. With --base-url, its dialect at that address
    #[arg(long, value_name = "ID", ignore_case = true, value_parser = provider_ids())]
    pub provider: Option<String>,
    /// Such as http://localhost:8000/v1. The key, if one is needed, is FATHOM_API_KEY
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
}

impl AddressArguments {
    pub fn address(&self) -> Address {
        Address { provider: self.provider.clone(), base_url: self.base_url.clone() }
    }
}

pub fn provider_ids() -> PossibleValuesParser {
    PossibleValuesParser::new(PRESETS.iter().map(|preset| preset.id))
}

/// For a command that cannot do without an address.
pub fn address_required() -> ArgGroup {
    ArgGroup::new("address").args(["provider", "base_url"]).required(true).multiple(true)
}

#[derive(Args)]
#[command(group = address_required())]
pub struct Connect {
    #[command(flatten)]
    pub at: AddressArguments,
    /// Ask this model for one word. Without it, only the model list is fetched
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
}

#[derive(Subcommand)]
pub enum Key {
    /// Read a key from standard input, and save it in the system keychain for that host
    #[command(group = address_required())]
    Set {
        #[command(flatten)]
        at: AddressArguments,
        /// Taken only to be refused without being quoted
        #[arg(hide = true)]
        typed_key: Vec<String>,
    },
    /// Remove a host's key from the system keychain
    #[command(group = address_required())]
    Forget(AddressArguments),
}
