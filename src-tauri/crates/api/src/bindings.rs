//! Writes the table as TypeScript, and tests that the UI's copy is current.

use std::borrow::Cow;
use std::{env, fs};

use serde_json::json;
use specta::datatype::{DataType, Primitive};
use specta::{Format, FormatError, Type, Types};
use specta_typescript::{Exporter, FrameworkExporter, Number, Typescript};
use specta_util::Remapper;

use crate::{Access, COMMANDS, Command, Error, Event, PageData};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/api/bindings.ts");
const HEADER: &str = "// Generated from src-tauri/crates/api/src/table.rs. Do not edit.";

/// Words are also looked for in notes, so a query is free of labels only if it is made of other filters.
const TOPICS_READ: &str = r#"const FILTERS_WITHOUT_LABELS = /(^|\s)-?(?!-|(label|flag|cause|judge|author|recheck|is):)[\w.@-]+:("[^"]*"|\S+)/gi;

/** The topics on which the answer to one call depends. `args` are the call's arguments, in order. */
export function topicsRead(name: CommandName, args: readonly unknown[]): Topic[] {
	const { reads, queries = [] } = table[name];
	const at = (path: string) => path.split(".").reduce<unknown>((it, key) => (it as Record<string, unknown> | null)?.[key], args);
	const needsLabels = (query: unknown) => typeof query === "string" && query.replace(FILTERS_WITHOUT_LABELS, "").trim() !== "";
	return queries.flatMap(at).some(needsLabels) ? [...reads, "labels", "codebook"] : reads;
}
"#;

pub struct Signature {
    pub arguments: Vec<(&'static str, DataType)>,
    pub response: DataType,
    pub progress: DataType,
    pub queries: &'static [&'static str],
}

/// Serde's JSON, in which no number is NaN or too large for JavaScript.
struct Wire(Remapper);

impl Wire {
    fn new() -> Self {
        use Primitive::*;
        let number = <Number>::definition(&mut Types::default());
        let rule = |rules: Remapper, kind| rules.rule(DataType::Primitive(kind), number.clone());
        Self([usize, isize, u64, i64, f32, f64].into_iter().fold(Remapper::new(), rule))
    }
}

impl Format for Wire {
    fn map_types(&self, types: &Types) -> Result<Cow<'_, Types>, FormatError> {
        Ok(Cow::Owned(self.0.remap_types(specta_serde::Format.map_types(types)?.into_owned())))
    }

    fn map_type(&self, types: &Types, one: &DataType) -> Result<Cow<'_, DataType>, FormatError> {
        Ok(Cow::Owned(self.0.remap_dt(specta_serde::Format.map_type(types, one)?.into_owned())))
    }
}

fn camel_case(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let mut words = name.split('_');
    words.next().map(String::from).into_iter().chain(words.map(capitalised)).collect()
}

fn function(command: &Command, signature: &Signature, exporter: &FrameworkExporter) -> String {
    let written = |one| exporter.reference(one).unwrap();
    let names = Vec::from_iter(signature.arguments.iter().map(|(name, _)| camel_case(name)));
    let typed =
        names.iter().zip(&signature.arguments).map(|(name, it)| format!("{name}: {}", written(&it.1)));
    let job = command.is_job.then(|| format!("job: Job<{}>", written(&signature.progress)));
    format!(
        "\t{}: ({}) => call<{}>(\"{}\", {{{}}}{}),\n",
        camel_case(command.name),
        Vec::from_iter(typed.chain(job)).join(", "),
        written(&signature.response),
        command.name,
        names.join(", "),
        if command.is_job { ", job" } else { "" },
    )
}

fn row(command: &Command, signature: &Signature) -> String {
    let (access, reads) = (json!(command.access), json!(command.reads));
    let by_position = |query: &&str| {
        let (name, fields) = query.split_at(query.find('.').unwrap_or(query.len()));
        let position = signature.arguments.iter().position(|(argument, _)| *argument == name);
        format!("{}{fields}", position.expect("`queries` names an argument"))
    };
    let queries = Some(Vec::from_iter(signature.queries.iter().map(by_position))).filter(|it| !it.is_empty());
    let queries = queries.map(|it| format!(", queries: {}", json!(it))).unwrap_or_default();
    format!("\t{}: {{access: {access}, reads: {reads}{queries}}},\n", command.name)
}

fn typescript() -> String {
    let mut types = Types::default().register::<Error>().register::<PageData>();
    types = types.register::<Event>().register::<Access>();
    let rows = Vec::from_iter(COMMANDS.iter().map(|command| (command, (command.signature)(&mut types))));
    let exporter = Exporter::from(Typescript::default()).framework_prelude(HEADER);
    let exporter = exporter.framework_runtime(move |exporter| {
        let functions = String::from_iter(rows.iter().map(|(it, types)| function(it, types, &exporter)));
        let table = String::from_iter(rows.iter().map(|(it, types)| row(it, types)));
        let names = String::from_iter(COMMANDS.iter().map(|command| format!("\n\t| \"{}\"", command.name)));
        Ok(Cow::Owned(format!(
            "import {{ call, type Job }} from \"./call\";\n\n\
             export const commands = {{\n{functions}}};\n\n\
             export type CommandName ={names};\n\n\
             export const table: Record<CommandName, {{access: Access, reads: Topic[], queries?: string[]}}> = \
             {{\n{table}}};\n\n{TOPICS_READ}"
        )))
    });
    exporter.export(&types, Wire::new()).unwrap()
}

#[test]
fn the_committed_bindings_are_current() {
    let fresh = typescript();
    if fs::read_to_string(PATH).unwrap_or_default() != fresh {
        assert!(
            env::var_os("UPDATE_BINDINGS").is_some(),
            "ui/src/api/bindings.ts is stale: run `UPDATE_BINDINGS=1 cargo test -p fathom-api --lib`"
        );
        fs::write(PATH, fresh).unwrap();
    }
}
