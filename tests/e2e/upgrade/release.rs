//! The earlier release. `tests/upgrade/run` builds it, and names its checkout in `SCAFFOLD_RELEASE`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::project::Project;
use crate::support::setting;

fn path(path: &str) -> PathBuf {
    PathBuf::from(setting("SCAFFOLD_RELEASE")).join(path)
}

pub fn example(name: &str) -> Project {
    Project::of_folder(&path(&format!("examples/{name}")))
}

pub fn test_inventory(name: &str) -> Project {
    Project::new(&fs::read_to_string(path(&format!("tests/inventories/{name}.yaml"))).unwrap())
}

/// Its examples, and the inventories that have every kind. None is generated yet.
pub fn projects() -> Vec<Project> {
    let examples = fs::read_dir(path("examples")).unwrap();
    let examples = examples.map(|folder| Project::of_folder(&folder.unwrap().path()));
    let others = ["ibm", "ovh-created", "ovh-imported", "ovh-network"];
    examples.chain(others.map(test_inventory)).collect()
}

/// Runs a command that must pass, and returns its standard output.
#[track_caller]
pub fn run(project: &Project, arguments: &str) -> String {
    let output = Command::new(path("target/debug/scaffold"))
        .args(arguments.split_whitespace())
        .current_dir(project.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}
