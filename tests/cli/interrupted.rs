//! A run that is killed in an edit of several files, and one whose journal is then lost.

use std::collections::BTreeMap;
use std::fs;

use scaffold::internals::{FileChange, Step, Writes, steps};

use crate::inventories::{SITE, estate};
use crate::project::Project;

const JOURNAL: &str = ".scaffold-journal";
const EDIT: &str = "region remove eu SBG5 --forget all";
const QA: &str = "stacks:
  qa:
    volumes:
      a: {in: all, size: 1}
      one: {in: eu/SBG5, size: 1}
";

/// A project before and after an edit of two files, and the writes between the two.
struct Edit {
    start: Project,
    finished: Project,
    writes: Writes,
}

impl Edit {
    fn new() -> Self {
        let start = Project::new(&format!("include: qa.yaml\n{}", estate()));
        start.write("qa.yaml", QA);
        start.write("terraform/prod/own.tf", "# mine\n");
        start.run("generate").ok();
        let finished = start.copy();
        let files = finished.run(&format!("{EDIT} --format json")).ok().json();
        let writes = writes_between(&start, &finished, &files["files"]);
        assert_eq!(writes.inputs.len(), 3);
        Self {
            start,
            finished,
            writes,
        }
    }

    /// The project as a kill leaves it, in the middle of a step.
    fn stopped_at(&self, stop: usize) -> Project {
        let project = self.start.copy();
        let steps = steps(&self.writes);
        for step in &steps[..stop] {
            step.run(&project.path("")).unwrap();
        }
        match &steps[stop] {
            Step::Write(path, text) => project.write(path, &text[..text.len() / 2]),
            Step::Replace(path, text) => project.write(&format!("{path}.scaffold-tmp"), &**text),
            _ => {}
        }
        project
    }

    fn stopped_in(&self, path: &str) -> Project {
        let steps = steps(&self.writes);
        self.stopped_at(steps.iter().position(|step| step.path() == path).unwrap())
    }
}

/// The writes that a run reported.
fn writes_between(start: &Project, finished: &Project, files: &serde_json::Value) -> Writes {
    let (before, after) = (start.tree(), finished.tree());
    let mut writes = Writes::default();
    for file in files.as_array().unwrap() {
        let path = file["path"].as_str().unwrap();
        let change = FileChange {
            path: path.to_owned(),
            before: before.get(path).cloned(),
            after: after.get(path).cloned(),
        };
        match path.split('/').collect::<Vec<_>>()[..] {
            ["terraform", stack, ..] => {
                writes.roots.insert(format!("terraform/{stack}"));
                writes.generated.push(change);
            }
            _ => writes.inputs.push(change),
        }
    }
    writes
}

#[test]
fn an_edit_of_two_files_is_whole_or_absent_wherever_it_stops() {
    let edit = Edit::new();
    let inventory = edit.finished.read("inventory.yaml");
    // Later steps write generated files, which `files.rs` stops at.
    let steps = steps(&edit.writes);
    let first_generated = steps
        .iter()
        .position(|step| matches!(step, Step::Write(..)));
    for stop in 1..=first_generated.unwrap() {
        let project = edit.stopped_at(stop);
        let is_begun = project.read("inventory.yaml") == inventory;
        project.run("generate --forget all").ok();
        let whole = if is_begun {
            &edit.finished
        } else {
            &edit.start
        };
        assert_eq!(project.tree(), whole.tree(), "step {stop}");
    }
}

#[test]
fn half_an_edit_is_read_as_whole_and_still_needs_its_approval() {
    let project = Edit::new().stopped_in("qa.yaml");
    let before = project.tree();
    project.run("check").ok().says("its edit reached `qa.yaml`");
    project.run("show").ok().never_says("volumes.one");
    project.refuses("generate --check --forget all", "output-stale");
    project.refuses("generate", "removal-unapproved");
    assert_eq!(project.tree(), before);
}

#[test]
fn an_edit_that_is_taken_back_or_edited_further_is_not_forced_on_the_user() {
    let edit = Edit::new();
    let project = edit.stopped_in("qa.yaml");
    project.write("inventory.yaml", edit.start.read("inventory.yaml"));
    project.run("generate").ok().never_says("interrupted");
    assert_eq!(project.tree(), edit.start.tree());

    let project = edit.stopped_in("qa.yaml");
    let own = QA.replace("eu/SBG5", "eu/GRA11");
    project.write("qa.yaml", &own);
    project
        .run("generate --forget all")
        .ok()
        .says("warning[run-interrupted]");
    assert_eq!(project.read("qa.yaml"), own);
}

#[test]
fn a_new_project_that_has_its_inventory_is_completed() {
    let finished = Project::empty();
    let files = finished
        .run("new . --example us-keypairs --format json")
        .ok()
        .json();
    let writes = writes_between(&Project::empty(), &finished, &files["files"]);
    let edit = Edit {
        start: Project::empty(),
        finished,
        writes,
    };
    let project = edit.stopped_in(".gitignore");
    project.run("generate").ok();
    assert_eq!(project.tree(), edit.finished.tree());
}

#[test]
fn a_lost_journal_is_named_and_force_finishes_the_run() {
    let edit = Edit::new();
    let damages: [(Option<&[u8]>, &str); 5] = [
        (None, "is missing or empty"),
        (Some(b""), "is missing or empty"),
        (Some(b"\xc3\x28\0"), "cannot be read: it is not UTF-8"),
        (Some(b"<<<<<<< HEAD\n"), "cannot be read: line 1"),
        (Some(b"terraform/qa/_incomplete.tf\n"), "does not list all"),
    ];
    for (journal, fault) in damages {
        let project = edit.stopped_in("terraform/prod/main.tf");
        match journal {
            Some(bytes) => project.write(JOURNAL, bytes),
            None => fs::remove_file(project.path(JOURNAL)).unwrap(),
        }
        let refused = project
            .refuses("generate", "run-interrupted")
            .says(fault)
            .says("deletes `terraform/prod/modules/eu_sbg5/main.tf`")
            .says("scaffold generate --force");
        if journal.is_none() {
            refused.never_says("file-edited");
            project.write("terraform/prod/removed.tf", "# Genera");
            project.refuses("generate --check", "run-interrupted");
            project.run("generate --force").ok();
            assert_eq!(project.tree(), edit.finished.tree());
        }
    }
}

#[test]
fn a_marker_or_a_damaged_journal_alone_is_not_up_to_date() {
    let project = Project::generated(&estate());
    let whole = project.tree();
    for path in ["terraform/prod/_incomplete.tf", JOURNAL] {
        project.write(path, "scaffold was interrupted");
        project.refuses("generate --check", "run-interrupted");
        project.run("generate --force").ok();
        assert_eq!(project.tree(), whole);
    }
}

#[test]
fn a_journal_is_not_believed_about_other_files() {
    let project = Project::generated(&estate());
    let written = serde_json::json!({"path": SITE, "before": null, "after": project.read(SITE)});
    let whole: BTreeMap<String, String> = project.tree();
    for path in ["../outside.yaml", ".git/hooks/pre-commit"] {
        let unwritten = serde_json::json!({"path": path, "before": null, "after": "x"});
        project.write(JOURNAL, format!("{written}\n{unwritten}\ninventory.yaml\n"));
        project
            .refuses("generate", "run-interrupted")
            .says("line 2");
        project.run("generate --force").ok();
        assert!(!project.has(path));
        assert_eq!(project.tree(), whole);
    }
}
