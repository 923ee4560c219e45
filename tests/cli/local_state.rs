//! A stack's folder does not change without its local state.

use std::process::Command;

use crate::inventories::with_stack;
use crate::project::Project;

const RENAME: &str = "rename prod live --migrated prod:";
const STATE: &str = r#"{"version": 4, "resources": [
  {"mode": "managed", "type": "terraform_data", "name": "a", "provider": "p"}]}"#;

fn with_state(settings: &str, path: &str, state: &str) -> Project {
    let project = Project::generated(&with_stack(&format!(
        "volumes: {{a: {{size: 1}}}}\n{settings}"
    )));
    project.write(&format!("terraform/prod/{path}"), state);
    project
}

/// Runs the `mv` that the refusal prints, and then the command again.
#[track_caller]
fn assert_advice_leads_on(project: &Project, command: &str) {
    let refused = project.refuses(command, "state-moved");
    let moves = refused.stderr.lines().filter(|line| line.contains(" mv "));
    let script = moves.collect::<Vec<_>>().join("\n");
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script]).current_dir(project.path(""));
    assert!(shell.status().unwrap().success(), "{script}");
    project.run(command).ok().never_says("state-moved");
}

#[test]
fn a_rename_waits_for_the_state_to_move() {
    for (settings, path, state) in [
        ("", "terraform.tfstate", STATE),
        ("", "terraform.tfstate", r#"{"encrypted_data": "AAAA"}"#),
        ("", "terraform.tfstate.d/blue/terraform.tfstate", STATE),
        (
            "backend: {local: {path: ./s/my.tfstate}}",
            "s/my.tfstate",
            STATE,
        ),
    ] {
        let project = with_state(settings, path, state);
        project.refuses("rename prod live --unapplied all --force", "state-moved");
        assert_advice_leads_on(&project, RENAME);
        assert_eq!(project.read(&format!("terraform/live/{path}")), state);
        assert!(!project.has("terraform/prod"));
    }
}

#[test]
fn the_advice_fits_a_folder_that_is_there_already_and_a_new_output() {
    let project = with_state("", "terraform.tfstate", STATE);
    project.write("terraform/live/notes.txt", "mine");
    assert_advice_leads_on(&project, RENAME);
    assert_eq!(project.read("terraform/live/terraform.tfstate"), STATE);

    project.edit("name: acme", "name: acme\noutput: it's/code");
    assert_advice_leads_on(&project, "generate --migrated all");
    assert_eq!(project.read("it's/code/live/terraform.tfstate"), STATE);
}

#[test]
fn a_state_that_holds_nothing_or_is_not_in_use_stops_no_rename() {
    let empty = r#"{"version": 4, "resources": []}"#;
    for (settings, path, state) in [
        ("", "terraform.tfstate", ""),
        ("", "terraform.tfstate", empty),
        ("backend: {s3: {bucket: b}}", "terraform.tfstate", STATE),
        (
            "backend: {local: {path: ../../a.tfstate}}",
            "../../a.tfstate",
            STATE,
        ),
    ] {
        with_state(settings, path, state).run(RENAME).ok();
    }
}

#[test]
fn a_state_that_git_left_behind_is_pointed_out() {
    let project = with_state("", "terraform.tfstate", "");
    project.run(RENAME).ok();
    project.write("terraform/prod/terraform.tfstate", STATE);
    project
        .run("generate --check")
        .ok()
        .says("warning[state-moved]: terraform/prod/terraform.tfstate");
    project.write("terraform/prod/main.tf", "# A root of my own.\n");
    project.run("generate --check").ok().never_says("warning");
}
