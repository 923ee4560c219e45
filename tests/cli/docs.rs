//! The docs' inventories and commands are run, and their tables are held against the code.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use scaffold::internals::Code;
use serde_json::Value;
use strum::VariantNames;

use crate::project::Project;

fn files(folder: &str, ending: &str) -> Vec<PathBuf> {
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

fn read(path: impl AsRef<Path>) -> String {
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

#[test]
fn every_command_shown_is_one_that_scaffold_takes() {
    let pages = pages();
    let lines = pages
        .iter()
        .flat_map(|page| blocks(page))
        .filter(|(language, _)| matches!(*language, "sh" | "console"))
        .flat_map(|(_, text)| text.lines());
    let commands = lines
        .flat_map(|line| line.trim_start_matches("$ ").split(['|', '&']))
        .filter_map(|command| command.trim().strip_prefix("scaffold "));
    let commands: BTreeSet<&str> = commands
        .filter_map(|command| command.split(['#', '>', '\\']).next())
        .collect();
    assert!(commands.len() > 10);
    for command in commands {
        Project::example("ovh-eu-us")
            .run(&command.replace('"', ""))
            .never_says("try '--help'");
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

#[test]
fn every_key_of_the_schemas_is_in_the_docs() {
    let docs = pages().concat();
    for path in files("schemas", ".json") {
        let schema: Value = serde_json::from_str(&read(&path)).unwrap();
        let sections = ["accounts", "stacks"]
            .map(|section| &schema["properties"][section]["additionalProperties"]);
        for owner in [&schema, &schema["$defs"]["entry"]]
            .into_iter()
            .chain(sections)
        {
            for key in owner["properties"]
                .as_object()
                .into_iter()
                .flat_map(|keys| keys.keys())
            {
                assert!(
                    docs.contains(&format!("`{key}`")),
                    "`{key}` of {}",
                    path.display()
                );
            }
        }
    }
}

/// The code map lists the modules in an order in which each imports only those before it.
#[test]
fn imports_run_one_way() {
    let page = read("docs/architecture.md");
    let cells = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split("` |").next());
    let order: Vec<&str> = cells.flat_map(|cell| cell.split("`, `")).collect();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in files("src", ".rs") {
        let module = path
            .strip_prefix(&root)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .replace(".rs", "");
        if ["lib", "main", "build"].contains(&module.as_str()) {
            continue;
        }
        let position = order
            .iter()
            .position(|name| *name == module)
            .expect(&module);
        for rest in read(&path).split("crate::").skip(1) {
            let named = match rest.strip_prefix('{') {
                Some(several) => several.split('}').next(),
                None => rest.split([':', ';']).next(),
            };
            for name in named.unwrap().split(',').map(str::trim) {
                assert!(
                    order[..=position].contains(&name),
                    "{} imports {name}",
                    path.display()
                );
            }
        }
    }
}
