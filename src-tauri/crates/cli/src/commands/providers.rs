//! `fathom providers`, `models`, `connect` and `key`

use fathom_api::{Address, Connection, KeySource, KeyStatus, OfferedModel, Provider};
use serde::Serialize;

use super::Shell;
use crate::arguments::provider::{Connect, Key};
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Failure, Result};

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    provider: Provider,
    key: KeyStatus,
}

pub(super) fn list(shell: &Shell) -> Result {
    let with_key = |provider: Provider| {
        let key = shell.lab.key_status(&Address { provider: Some(provider.id.clone()), base_url: None })?;
        Ok(Listed { provider, key })
    };
    let listed = shell.lab.providers().into_iter().map(with_key).collect::<Result<Vec<_>>>()?;
    if shell.json {
        return Ok(shell.terminal.json(&listed)?);
    }
    let row = |Listed { provider, key }: &Listed| -> [Cell; 3] {
        [provider.id.clone().into(), key_cell(key), provider.base_url.clone().into()]
    };
    let rows = Vec::from_iter(listed.iter().map(row));
    table::list(shell.terminal, [Name("Provider"), Name("Key"), Text("Address")], &[], &rows)?;
    let problem = listed.iter().find_map(|listed| listed.key.keychain_problem.as_deref());
    let keychain = problem.unwrap_or("Save a key with: fathom key set --provider ID");
    let advice = format!("\n{keychain}\nAny other OpenAI-compatible server works with --base-url URL.");
    Ok(shell.terminal.styled(&[(Tone::Faint, &advice)])?)
}

fn key_cell(key: &KeyStatus) -> Cell {
    let variable = key.variable.as_deref().unwrap_or_default();
    match key.source {
        Some(KeySource::Environment) => Cell::new(Tone::Good, format!("in {variable}")),
        Some(KeySource::Keychain) => Cell::new(Tone::Good, "in the keychain"),
        Some(KeySource::Process) => Cell::new(Tone::Good, "in memory"),
        None if key.required => format!("none: set {variable}").into(),
        None => Cell::new(Tone::Faint, "optional"),
    }
}

pub(super) fn models(shell: &Shell, address: &Address) -> Result {
    let models = shell.lab.list_models(address, None)?;
    if shell.json || models.is_empty() {
        return shell.tell(&models, "The server lists no models.");
    }
    let row = |model: OfferedModel| -> [Cell; 2] { [model.id.into(), model.window.into()] };
    let rows = Vec::from_iter(models.into_iter().map(row));
    Ok(table::list(shell.terminal, [Name("Model"), Number("Window")], &[], &rows)?)
}

pub(super) fn connect(shell: &Shell, arguments: &Connect) -> Result {
    let connection = shell.lab.test_connection(&arguments.at.address(), arguments.model.as_deref(), None)?;
    shell.tell(&connection, &describe(&connection))
}

fn describe(Connection { host, model_count, reply }: &Connection) -> String {
    let Some(reply) = reply else {
        let count = model_count.unwrap_or_default();
        let plural = if count == 1 { "" } else { "s" };
        return format!(
            "{host} lists {count} model{plural}. Add --model NAME to test a call, and the key with it."
        );
    };
    let model = reply.served_by.as_deref().unwrap_or("The model");
    let usage = reply.usage.map_or("It reported no usage, so tokens will be unknown.".to_owned(), |usage| {
        format!("It counted {} tokens in and {} out.", usage.input, usage.output)
    });
    let window = reply.window.map(|window| format!(" Its window is {window} tokens.")).unwrap_or_default();
    format!("{model} at {host} answered in {:.1} s. {usage}{window}", reply.seconds)
}

pub(super) fn key(shell: &Shell, change: &Key) -> Result {
    let (status, done) = match change {
        Key::Set { typed_key, .. } if !typed_key.is_empty() => {
            let message =
                "A key is read from standard input, as an argument would stay in the shell's history.";
            return Err(Failure::Usage(message.to_owned()));
        }
        Key::Set { at, .. } => {
            let host = shell.lab.key_status(&at.address())?.host;
            let key = shell
                .terminal
                .read_secret(&format!("Paste the key for {host} and press Enter. It will not be shown."));
            let key = key.map_err(|error| Failure::Failed(format!("The key could not be read: {error}")))?;
            (shell.lab.set_key(&at.address(), &key, true)?, "now has a")
        }
        Key::Forget(at) => (shell.lab.forget_key(&at.address())?, "has no"),
    };
    let in_environment = status.variable.as_ref().filter(|_| status.source == Some(KeySource::Environment));
    let note = in_environment.map(|name| format!(" {name} is set, and is the key that will be used."));
    shell.tell(&status, &format!("The keychain {done} key for {}.{}", status.host, note.unwrap_or_default()))
}
