//! Everything that scaffold writes and prints for the examples and the test inventories, held
//! byte for byte against `tests/golden`.
//!
//! A golden file only shows that nothing changed. After a change that is meant,
//! `SCAFFOLD_BLESS=1 cargo test golden` writes them again.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::inventories::{estate, raw_project};
use crate::project::Project;

#[test]
fn examples() {
    for name in Project::example_names() {
        assert_golden(
            &format!("example-{name}"),
            &first_run(&Project::example(&name)),
        );
    }
}

#[test]
fn test_inventories() {
    let inventories = [
        ("ibm", include_str!("../inventories/ibm.yaml")),
        (
            "ovh-created",
            include_str!("../inventories/ovh-created.yaml"),
        ),
        (
            "ovh-imported",
            include_str!("../inventories/ovh-imported.yaml"),
        ),
        (
            "ovh-network",
            include_str!("../inventories/ovh-network.yaml"),
        ),
    ];
    for (name, inventory) in inventories {
        assert_golden(name, &first_run(&Project::new(inventory)));
    }
    assert_golden("raw", &first_run(&raw_project()));
}

#[test]
fn a_stored_project() {
    let project = Project::new(include_str!("../stored/1/inventory.yaml"));
    project.write("scaffold.lock", include_str!("../stored/1/scaffold.lock"));
    assert_golden("stored-1", &first_run(&project));
}

/// One project through a series of edits, each run without approvals and then with them.
#[test]
fn a_series_of_edits() {
    let project = Project::generated(&estate());
    let edits = [
        ("size: 10", "size: 5", "--replace volumes.data"),
        ("image: Debian 12", "image: Debian 13", ""),
        ("10.1.0.0/24", "10.2.0.0/24", "--replace instances.web"),
        ("spare: {", "extra: {renamed_from: spare, ", ""),
        ("[GRA11, SBG5]", "[GRA11]", "--forget eu/SBG5"),
        ("1a1a1a1a1a1a4a1a", "3c3c3c3c3c3c4c3c", "--migrated eu"),
        ("  eu:\n", "  europe:\n    renamed_from: eu\n", ""),
        ("  prod:\n", "  live:\n", "--destroy prod:"),
    ];
    let mut transcript = String::new();
    for (from, to, approvals) in edits {
        project.edit(from, to);
        transcript += &format!("# {from:?} becomes {to:?}\n");
        transcript += &record(&project, "generate --dry-run");
        transcript += &record(&project, &format!("generate --format json {approvals}"));
        transcript += &project.read("scaffold.lock");
    }
    assert_golden("edits", &(transcript + &files(project.tree())));
}

/// What generating prints, for people and for programs, and the files that it writes.
fn first_run(project: &Project) -> String {
    let before = project.tree();
    let for_people = record(project, "generate --dry-run");
    let for_programs = record(project, "generate --format json");
    let mut written = project.tree();
    written.retain(|path, text| before.get(path) != Some(text));
    for_people + &for_programs + &files(written)
}

fn record(project: &Project, arguments: &str) -> String {
    project.run(arguments).transcript(arguments.trim_end())
}

fn files(tree: BTreeMap<String, String>) -> String {
    tree.iter()
        .map(|(path, text)| format!("==> {path}\n{text}"))
        .collect()
}

#[track_caller]
fn assert_golden(name: &str, actual: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{name}.txt"));
    if std::env::var_os("SCAFFOLD_BLESS").is_some() {
        fs::write(&path, actual).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap();
    let diff = similar::TextDiff::from_lines(expected.as_str(), actual);
    assert!(
        expected == actual,
        "{} differs:\n{}",
        path.display(),
        diff.unified_diff()
    );
}
