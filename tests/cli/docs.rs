//! The docs' inventories and commands are run, and their tables are held against the code.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use scaffold::internals::{Code, command_line};
use serde_json::Value;
use strum::VariantNames;

use crate::project::Project;

pub fn files(folder: &str, ending: &str) -> Vec<PathBuf> {
    let (mut found, mut folders) = (
        Vec::new(),
        vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)],
    );
    while let Some(folder) = folders.pop() {
        let paths = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let (more, files): (Vec<_>, Vec<_>) = paths.partition(|path| path.is_dir());
        folders.extend(more);
        found.extend(
            files
                .into_iter()
                .filter(|path| path.to_string_lossy().ends_with(ending)),
        );
    }
    found
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn pages() -> Vec<String> {
    files("docs", ".md")
        .into_iter()
        .chain(["README.md".into()])
        .map(read)
        .collect()
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
}

/// A whole inventory starts a project. The `console` and `hcl` blocks after it must be true of that project.
#[test]
fn inventories_and_transcripts_are_true() {
    let mut checked = 0;
    for page in pages() {
        let mut project = None;
        for (language, text) in blocks(&page) {
            match (language, &project) {
                ("yaml", _) if text.starts_with("version: 1\n") => {
                    project = Some(Project::generated(text))
                }
                ("hcl", Some(project)) => {
                    assert!(
                        project.tree().values().any(|file| file.contains(text)),
                        "no file has:\n{text}"
                    )
                }
                ("console", Some(project)) => {
                    for (command, shown) in format!("\n{text}")
                        .split("\n$ ")
                        .skip(1)
                        .map(|step| step.split_once('\n').unwrap_or((step, "")))
                    {
                        // The end-to-end suite runs those that need an engine.
                        let Some(arguments) = command.strip_prefix("scaffold ") else {
                            break;
                        };
                        let run = project.run(arguments);
                        assert_eq!(
                            format!("{}{}", run.stderr, run.stdout).trim_end(),
                            shown.trim_end(),
                            "{command}"
                        );
                    }
                }
                _ => continue,
            }
            checked += 1;
        }
    }
    assert!(checked >= 8, "only {checked} blocks were checked");
}

/// The arguments of each `scaffold` in a script, up to a pipe, a redirection or a comment.
fn commands_in(script: &str) -> Vec<Vec<String>> {
    let mut commands = Vec::new();
    for line in script.replace("\\\n", " ").lines() {
        for part in line.trim_start_matches("$ ").split(['|', '&', ';']) {
            if let Some(arguments) = part.trim().strip_prefix("scaffold ") {
                commands.push(words(arguments));
            }
        }
    }
    commands
}

/// Splits at spaces, except in quotes.
fn words(arguments: &str) -> Vec<String> {
    let mut words = Vec::new();
    for (index, piece) in arguments.split(['"', '\'']).enumerate() {
        if index % 2 == 1 {
            words.push(piece.to_owned());
        } else {
            words.extend(piece.split_whitespace().map(str::to_owned));
        }
    }
    let is_argument = |word: &String| !word.starts_with(['#', '>', '<']);
    words.into_iter().take_while(is_argument).collect()
}

/// What the real parser of the command line finds wrong with these arguments.
fn mistake_in(arguments: &[String]) -> Option<ErrorKind> {
    let parser = command_line().no_binary_name(true);
    let mistake = parser.try_get_matches_from(arguments).err()?;
    mistake.use_stderr().then(|| mistake.kind())
}

/// The examples under `--help`, of this command and of those under it.
fn help_examples(command: &clap::Command) -> String {
    let own = command.get_after_help().unwrap_or_default().to_string();
    let others: String = command.get_subcommands().map(help_examples).collect();
    format!("{own}\n{others}")
}

#[test]
fn every_command_shown_is_one_that_scaffold_takes() {
    let mut commands = commands_in(&help_examples(&command_line()));
    for page in pages() {
        for (language, text) in blocks(&page) {
            match language {
                "sh" => commands.extend(commands_in(text)),
                "console" => commands.extend(commands_in(&typed_lines(text))),
                _ => {}
            }
        }
    }
    assert!(commands.len() > 30, "only {} were found", commands.len());
    for command in commands {
        assert_eq!(mistake_in(&command), None, "{command:?}");
    }
    let wrong = commands_in("true | scaffold generate \\\n  --forgett 'a b' > file");
    assert_eq!(wrong, [["generate", "--forgett", "a b"]]);
    assert_eq!(mistake_in(&wrong[0]), Some(ErrorKind::UnknownArgument));
}

fn typed_lines(transcript: &str) -> String {
    let typed = transcript.lines().filter(|line| line.starts_with("$ "));
    typed.collect::<Vec<_>>().join("\n")
}

/// In a sentence a command may lack its arguments, or have placeholders for them.
#[test]
fn every_command_and_flag_in_a_sentence_exists() {
    for page in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        let spans = prose.split('`').skip(1).step_by(2);
        for command in spans.flat_map(|span| commands_in(&span.replace('\n', " "))) {
            let is_unknown = matches!(
                mistake_in(&command),
                Some(ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand)
            );
            assert!(!is_unknown || command[0] == "COMMAND", "{command:?}");
        }
    }
}

#[test]
fn every_diagnostic_has_a_section_and_every_section_a_diagnostic() {
    let used: BTreeSet<&str> = Code::VARIANTS.iter().copied().collect();
    let page = read("docs/diagnostics.md");
    let own = page.split("\n# ").next().unwrap();
    assert_eq!(
        used,
        own.lines()
            .filter_map(|line| line.strip_prefix("## "))
            .collect()
    );
}

fn schema(path: impl AsRef<Path>) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

fn keys_of(schema: &Value) -> BTreeSet<&str> {
    let properties = schema["properties"].as_object().unwrap();
    properties.keys().map(String::as_str).collect()
}

/// The names that a cell or a line has in backticks.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// The cells of each row of the tables whose head starts with these words.
fn rows<'a>(page: &'a str, head: &str) -> Vec<Vec<&'a str>> {
    let tables = page.split("\n\n").filter(|block| block.starts_with(head));
    let lines = tables.flat_map(|table| table.lines().skip(2));
    lines
        .map(|line| line.split('|').skip(1).collect())
        .collect()
}

#[test]
fn the_tables_of_the_inventory_have_exactly_the_keys_of_its_schema() {
    let page = read("docs/inventory.md");
    let inventory = schema("schemas/inventory.json");
    let common = schema("schemas/common.json");
    let each_of = |section: &str| &inventory["properties"][section]["additionalProperties"];
    for (heading, owner) in [
        ("# The inventory", &inventory),
        ("## Accounts", each_of("accounts")),
        ("## Stacks", each_of("stacks")),
        ("## Entries", &common["$defs"]["entry"]),
    ] {
        let section = page.split_once(heading).unwrap().1;
        let first_table = section.split("\n\n").find(|block| block.starts_with('|'));
        let rows = rows(first_table.unwrap(), "|");
        let mut listed: BTreeSet<&str> = rows.iter().flat_map(|row| names_in(row[0])).collect();
        listed.remove("x-...");
        assert_eq!(listed, keys_of(owner), "{heading}");
    }
}

/// The Field column of a kind's rows, in which a row with no kind goes on from the one above.
fn fields_listed<'a>(page: &'a str, kind: &str) -> BTreeSet<&'a str> {
    let mut fields = BTreeSet::new();
    let mut is_of_kind = false;
    for row in rows(page, "| Kind | Field |") {
        if !row[0].trim().is_empty() {
            is_of_kind = names_in(row[0]).any(|name| name == kind);
        }
        if is_of_kind {
            fields.extend(names_in(row[1]));
        }
    }
    fields
}

#[test]
fn the_rows_of_a_kind_have_exactly_the_fields_of_its_schema() {
    let pages = pages();
    let common = schema("schemas/common.json");
    let of_every_entry = keys_of(&common["$defs"]["entry"]);
    for path in files("schemas/kinds", ".json") {
        let kind = path.file_stem().unwrap().to_str().unwrap();
        let page = pages
            .iter()
            .find(|page| !fields_listed(page, kind).is_empty())
            .unwrap_or_else(|| panic!("no page has rows for `{kind}`"));
        let shared = page
            .lines()
            .filter(|line| line.starts_with("Every kind takes"));
        let mut elsewhere: BTreeSet<&str> = shared.flat_map(names_in).collect();
        elsewhere.extend(&of_every_entry);
        let schema = schema(&path);
        assert_eq!(
            &fields_listed(page, kind) - &elsewhere,
            &keys_of(&schema) - &elsewhere,
            "{kind}"
        );
    }
}
