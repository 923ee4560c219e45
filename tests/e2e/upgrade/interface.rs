//! What was written against an earlier release goes on working: flags, JSON and template overrides.

use std::collections::BTreeSet;

use serde_json::Value;

use super::release;
use crate::project::Project;

#[test]
#[ignore = "needs tests/upgrade/run"]
fn every_command_keeps_its_flags() {
    let (nowhere, mut commands, mut seen) = (Project::empty(), vec![String::new()], 0);
    while let Some(command) = commands.pop() {
        let asked = format!("{command} --help");
        let (old, new) = (release::run(&nowhere, &asked), nowhere.run(&asked).ok());
        let (old_flags, new_flags) = (flags(&old), flags(&new.stdout));
        let lost: Vec<_> = old_flags.difference(&new_flags).collect();
        assert!(lost.is_empty(), "{command}: {lost:?}");
        commands.extend(subcommands(&old).map(|name| format!("{command} {name}")));
        seen += 1;
    }
    assert!(seen > 15);
}

fn flags(help: &str) -> BTreeSet<&str> {
    let lines = help.lines().filter(|line| line.trim().starts_with('-'));
    let words = lines.flat_map(|line| line.split([' ', ',']).filter(|it| !it.is_empty()).take(2));
    words.filter(|word| word.starts_with('-')).collect()
}

fn subcommands(help: &str) -> impl Iterator<Item = &str> {
    let section = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let lines = section.take_while(|line| !line.is_empty());
    let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !matches!(*name, "" | "help"))
}

#[test]
#[ignore = "needs tests/upgrade/run"]
fn json_keeps_its_keys_and_their_types() {
    for project in release::projects() {
        for command in [
            "check",
            "generate --dry-run",
            "show",
            "region list",
            "templates",
            "explain over-limit",
        ] {
            let asked = format!("{command} --format json");
            let old = serde_json::from_str(&release::run(&project, &asked)).unwrap();
            let (old, new) = (
                typed_paths(&old),
                typed_paths(&project.run(&asked).ok().json()),
            );
            let lost: Vec<_> = old.difference(&new).collect();
            assert!(lost.is_empty(), "{command}: {lost:?}");
        }
    }
}

/// Such as `.forecast[].address: text`, for each value that is set.
fn typed_paths(json: &Value) -> BTreeSet<String> {
    let below = |step: String, inner| {
        typed_paths(inner)
            .into_iter()
            .map(move |it| step.clone() + &it)
    };
    match json {
        Value::Object(pairs) => pairs
            .iter()
            .flat_map(|(key, it)| below(format!(".{key}"), it))
            .collect(),
        Value::Array(items) => items
            .iter()
            .flat_map(|it| below("[]".to_owned(), it))
            .collect(),
        Value::String(_) => [": text".to_owned()].into(),
        Value::Number(_) => [": number".to_owned()].into(),
        Value::Bool(_) => [": flag".to_owned()].into(),
        Value::Null => BTreeSet::new(),
    }
}

#[test]
#[ignore = "needs tests/upgrade/run"]
fn projects_forecast_nothing_with_or_without_every_template_overridden() {
    for plain in release::projects() {
        let overridden = plain.copy();
        release::run(&overridden, "templates --all");
        assert!(overridden.has("templates/kinds/instances.tf.tera"));
        for project in [plain, overridden] {
            release::run(&project, "generate");
            assert_eq!(project.forecast("generate"), [""; 0]);
        }
    }
}
