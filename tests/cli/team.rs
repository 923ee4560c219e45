//! `diff`, `generate --since` and merges.

use crate::inventories::{guarded_volumes, two_layers, volume};
use crate::project::Project;

const END: &str = "      # the end\n";
const START: &str = "      # before a\n";

fn repository() -> Project {
    let project = Project::generated(&guarded_volumes());
    project.under_git().git("branch base");
    project
}

fn add(project: &Project, key: &str, at: &str) {
    project.commit_edit(at, &(volume(key) + at), "");
}

/// Each line of a command's forecast as `ACTION TARGET`, whether it passes or not.
fn lines(project: &Project, command: &str) -> Vec<String> {
    let json = project.run(&format!("{command} --format json")).json();
    let changes = json["forecast"].as_array().unwrap().iter();
    changes
        .map(|it| format!("{} {}", it["action"], it["target"]).replace('"', ""))
        .collect()
}

/// What a branch has approved needs no second approval, and `--since` has nothing to add to it.
#[track_caller]
fn assert_passes(project: &Project, revision: &str) {
    project
        .run(&format!("diff {revision}"))
        .ok()
        .never_says("warning");
    let before = project.tree_without_counts();
    let copy = project.copy();
    copy.run(&format!("generate --since {revision}")).ok();
    assert_eq!(copy.tree_without_counts(), before);
}

#[test]
fn a_branch_is_forecast_as_a_whole_with_harm_first() {
    let project = repository();
    add(&project, "new", END);
    add(&project, "passing", START);
    project
        .commit_run("rename volumes.b second")
        .commit_run("rename volumes.second third");
    project.commit_edit(&volume("passing"), "", "--destroy all");
    project.commit_edit(&volume("c"), "", "--destroy all");
    let before = project.tree();
    assert_eq!(
        lines(&project, "diff base"),
        [
            "destroy volumes.c",
            "move volumes.third",
            "create volumes.new"
        ]
    );
    assert_passes(&project, "base");
    project
        .run("diff base --format markdown")
        .ok()
        .says("| **destroy** | prod | eu/GRA11 | volumes.c |");
    project
        .run("diff HEAD")
        .ok()
        .says("No resource changes since HEAD.");
    assert!(before == project.tree());
}

#[test]
fn every_approval_of_a_branch_counts() {
    let commands = [
        "remove volumes.a --forget all",
        "generate --replace volumes.a",
        "region add eu SBG5",
        "rename eu europe",
        "rename prod: live --migrated all",
    ];
    for command in commands {
        let project = repository();
        assert_passes(project.commit_run(command), "base");
    }
    for flag in ["--forget", "--destroy"] {
        let project = repository();
        project.commit_run("region add eu SBG5").git("branch two");
        assert_passes(
            project.commit_run(&format!("region remove eu SBG5 {flag} all")),
            "two",
        );
    }
    let edits = [
        (
            "a: {in: all,",
            "a: {in: all, args: {availability_zone: other},",
            "--replace volumes.a",
        ),
        ("a: {in: all,", "a: {in: all, protect: false,", ""),
        (
            "  prod:\n",
            "  prod:\n    backend: {local: {path: other.tfstate}}\n",
            "--migrated prod:",
        ),
    ];
    for (from, to, flags) in edits {
        let project = repository();
        assert_passes(project.commit_edit(from, to, flags), "base");
    }
}

#[test]
fn a_revert_that_loses_a_volume_fails_until_it_is_approved() {
    let project = repository();
    add(&project, "data", END);
    project.git("branch applied").git("revert HEAD");
    project.run("generate --check").ok();
    project
        .refuses("diff applied", "removal-unapproved")
        .says("`volumes.data` has left stack `prod`")
        .says("scaffold generate --since applied --destroy prod:volumes.data");
    assert_eq!(lines(&project, "diff applied"), ["destroy volumes.data"]);
    project
        .run("diff applied --format markdown")
        .exits(1)
        .says("**Error: `volumes.data` has left");
    project.refuses("generate --since applied", "removal-unapproved");
    assert_passes(
        project.commit_run("generate --since applied --destroy prod:volumes.data"),
        "applied",
    );
    assert!(
        project
            .read("terraform/prod/guard.tf")
            .contains("released[\"module.eu_gra11.openstack_blockstorage_volume_v3.data")
    );
    project.run("generate --check").ok();
}

#[test]
fn a_reverted_rename_needs_its_move_back() {
    for command in ["rename volumes.a first", "rename eu europe"] {
        let project = repository();
        project
            .commit_run(command)
            .git("branch applied")
            .git("revert HEAD");
        project
            .refuses("diff applied", "history-missing")
            .says("scaffold generate --since applied");
        let forecast = lines(&project, "generate --since applied");
        assert!(
            !forecast.is_empty() && forecast.iter().all(|line| line.starts_with("move ")),
            "{forecast:?}"
        );
        assert_passes(&project, "applied");
    }
}

#[test]
fn a_reverted_replacement_is_another_replacement() {
    let project = repository();
    project.commit_edit(
        "a: {in: all,",
        "a: {in: all, args: {availability_zone: one},",
        "--replace volumes.a",
    );
    project.commit_edit("zone: one", "zone: other", "--replace volumes.a");
    project.git("branch applied").git("revert HEAD");
    project.refuses("diff applied", "replace-unapproved");
    assert_passes(
        project.commit_run("generate --since applied --replace volumes.a"),
        "applied",
    );
}

#[test]
fn a_reverted_stack_comes_back_to_be_destroyed() {
    let project = repository();
    project.commit_edit(
        "stacks:\n",
        "stacks:\n  test: {volumes: {scratch: {size: 1}}}\n",
        "",
    );
    project.git("branch applied").git("revert HEAD");
    project
        .refuses("diff applied", "removal-unapproved")
        .says("stack `test` has left");
    assert_passes(
        project.commit_run("generate --since applied --destroy test:"),
        "applied",
    );
    assert!(project.has("terraform/test/removed.tf"));
}

#[test]
fn a_prune_is_no_change() {
    let project = repository();
    project
        .commit_run("rename volumes.a first")
        .git("branch applied");
    crate::layer_guards::prune(&project, "prod");
    assert!(lines(&project, "diff applied").is_empty());
    assert_passes(&project, "applied");
}

#[test]
fn turning_the_guard_off_is_warned_of() {
    repository()
        .commit_edit("guard: true", "guard: false", "")
        .run("diff base")
        .ok()
        .says("the guard is turned off");
}

#[test]
fn a_revision_must_be_one_that_git_knows() {
    let project = repository();
    for command in ["diff", "generate --since", "stacks --since"] {
        for name in ["nowhere", "^HEAD", "HEAD:inventory.yaml"] {
            project
                .run(&format!("{command} {name}"))
                .exits(2)
                .says(&format!("`{name}`"));
        }
    }
    project.run("diff -- --output=x").exits(2);
    assert!(!project.has("x"));
    project.run("generate --format markdown").exits(2);
    Project::generated(&guarded_volumes())
        .run("diff HEAD")
        .exits(2);
}

#[test]
fn a_revision_from_before_the_project_has_nothing() {
    let home = Project::empty();
    home.under_git()
        .write("ops/inventory.yaml", guarded_volumes());
    home.run("-C ops generate").ok();
    assert_eq!(lines(&home, "-C ops diff HEAD").len(), 3);
    assert!(lines(home.commit(), "-C ops diff HEAD").is_empty());
}

/// `main` has added a volume and renamed it, and `feature` has added another and destroyed one.
fn merging() -> Project {
    let project = repository();
    add(&project, "z", END);
    project
        .commit_run("rename volumes.z data")
        .git("checkout -b feature base");
    add(&project, "mine", START);
    project.commit_edit(&volume("b"), "", "--destroy all");
    project
}

#[test]
fn a_merge_keeps_the_history_of_both_sides() {
    for style in ["merge", "diff3"] {
        for taken in [None, Some("--ours"), Some("--theirs")] {
            let project = merging();
            project
                .git(&format!("config merge.conflictStyle {style}"))
                .merge_with_conflicts("main");
            project
                .refuses("stacks", "lock-unusable")
                .says("run `scaffold generate`");
            if let Some(side) = taken {
                project.git(&format!("checkout {side} scaffold.lock terraform"));
            }
            project.run("generate").ok();
            assert!(
                project
                    .tree()
                    .values()
                    .all(|text| !text.contains("<<<<<<<"))
            );
            assert!(
                project
                    .read("terraform/prod/moved.tf")
                    .contains("volume_v3.z")
            );
            assert!(
                project
                    .read("terraform/prod/removed.tf")
                    .contains("volume_v3.b")
            );
            project.commit().run("generate --check").ok();
            assert_passes(&project, "HEAD^1");
            assert_passes(&project, "HEAD^2");
        }
    }
}

#[test]
fn a_new_region_of_one_side_gets_the_entries_of_the_other() {
    let project = repository();
    project
        .commit_run("region add eu SBG5")
        .git("checkout -b feature base");
    add(&project, "z", END);
    project.merge_with_conflicts("main").run("generate").ok();
    assert!(
        project
            .read("terraform/prod/modules/eu_sbg5/main.tf")
            .contains("\"z\"")
    );
    assert_passes(project.commit(), "main");
}

#[test]
fn sides_that_disagree_on_a_fate_are_asked_about() {
    let project = repository();
    project
        .commit_edit(&volume("b"), "", "--destroy all")
        .git("checkout -b feature base");
    project
        .commit_edit(&volume("b"), "", "--forget all")
        .merge_with_conflicts("main");
    project
        .refuses("generate", "merge-disagrees")
        .says("forgets `volumes.b`, and the other destroys it");
    for (flag, code) in [
        ("--forget", "destroy = false"),
        ("--destroy", "destroy = true"),
    ] {
        let copy = project.copy();
        copy.run(&format!("generate {flag} prod:volumes.b")).ok();
        assert!(copy.read("terraform/prod/removed.tf").contains(code));
    }
}

#[test]
fn what_both_sides_remove_under_different_keys_is_one_removal() {
    let project = repository();
    let without = project.read("inventory.yaml").replace(&volume("b"), "");
    project.commit_run("rename volumes.b second");
    project.write("inventory.yaml", without);
    project
        .commit_run("generate --forget all")
        .git("checkout -b feature base");
    project
        .commit_edit(&volume("b"), "", "--forget all")
        .merge_with_conflicts("main");
    project.run("generate").ok();
    for (file, block) in [("removed.tf", "removed {"), ("moved.tf", "moved {")] {
        let code = project.read(&format!("terraform/prod/{file}"));
        assert_eq!(code.matches(block).count(), 1, "{code}");
    }
}

#[test]
fn a_merge_that_drops_what_neither_side_dropped_is_refused() {
    let project = merging();
    project
        .merge_with_conflicts("main")
        .edit(&volume("mine"), "");
    project
        .refuses("generate", "removal-unapproved")
        .says("volumes.mine");
    project.run("generate --destroy volumes.mine").ok();
}

#[test]
fn stacks_since_a_revision_are_those_that_the_change_reaches() {
    let project = Project::generated(&two_layers());
    let stacks = |flags: &str| {
        project
            .run(&format!("stacks {flags}"))
            .ok()
            .stdout
            .replace("terraform/", "")
    };
    project.under_git();
    assert_eq!(stacks("--since HEAD"), "");
    assert_eq!(stacks("--reverse"), "app\nnet\n");
    project.commit_edit("10.2.0.0", "10.4.0.0", "");
    assert_eq!(stacks("--since HEAD^"), "net\n");
    project.commit_edit("10.1.0.0", "10.3.0.0", "--replace app:");
    assert_eq!(stacks("--since HEAD^"), "net\napp\n");
    project
        .run("diff HEAD~2")
        .ok()
        .says("replace instances.web");
    project.edit("[lan]", "[public]").commit_edit(
        "      lan: {in: all, cidr: 10.3.0.0/24}\n",
        "",
        "--replace app:",
    );
    assert_eq!(stacks("--since HEAD^"), "app\nnet\n");
    let json = project.run("stacks --format json").ok().json();
    assert_eq!(json["groups"], serde_json::json!([["net"], ["app"]]));
    assert_eq!(json["stacks"][1]["needs"][0], "net");
}
