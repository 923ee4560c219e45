//! What `generate` does to the disk: only its own files, all or nothing.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use scaffold::internals::{self, Approval, Flag, Request, Step, Target, Workspace, steps};

use crate::inventories::{SITE, estate, with_stack};
use crate::person::Person;
use crate::project::Project;

fn two_stacks() -> String {
    with_stack("volumes: {a: {size: 1}}")
        + "  test:\n    protect: true\n    preflight: true\n    volumes: {b: {size: 2}}\n"
}

#[test]
fn dry_run_diff_and_check_write_nothing() {
    let project = Project::generated(&estate());
    let before = project.edit("size: 10", "size: 20").tree();
    project
        .run("generate --dry-run --diff")
        .ok()
        .says("+  size                 = 20")
        .says("Would write 2 files.");
    project
        .refuses("generate --check", "output-stale")
        .says(SITE);
    project.run("check").ok();
    assert_eq!(project.tree(), before);
}

#[test]
fn only_what_changes_is_rewritten_and_json_names_the_stacks() {
    let project = Project::generated(&two_stacks());
    let old = std::time::UNIX_EPOCH;
    project.tree().keys().for_each(|path| {
        fs::File::open(project.path(path))
            .unwrap()
            .set_modified(old)
            .unwrap()
    });
    project
        .edit("size: 1", "size: 3")
        .edit("size: 2", "size: 4");
    let json = project
        .run("-C terraform/test generate --stack prod --format json")
        .ok()
        .json();
    assert_eq!(json["changed_stacks"], serde_json::json!(["prod"]));
    let touched: Vec<String> = project
        .tree()
        .into_keys()
        .filter(|path| {
            fs::metadata(project.path(path))
                .unwrap()
                .modified()
                .unwrap()
                != old
        })
        .collect();
    assert_eq!(touched, ["inventory.yaml", "scaffold.lock", SITE]);
    project.refuses("generate --check", "output-stale");
    project.refuses("generate --stack pord", "unknown-reference");
}

#[test]
fn a_hand_edit_is_refused_with_its_diff_until_forced() {
    let project = Project::generated(&estate());
    project.edit_file(SITE, "b3-8\"", "b3-16\"\n  admin_pass = \"FAKESECRET\"");
    project
        .refuses("generate", "file-edited")
        .says("b3-16")
        .says("scaffold generate --force")
        .never_says("FAKESECRET");
    project.run("generate --force").ok();
    assert_eq!(project.tree(), Project::generated(&estate()).tree());
}

#[test]
fn a_crlf_checkout_is_not_a_hand_edit() {
    let project = Project::generated(&estate());
    project
        .tree()
        .iter()
        .for_each(|(path, text)| project.write(path, text.replace('\n', "\r\n")));
    project.run("generate --check").ok();
    project.edit("size: 10", "size: 20").run("generate").ok();
}

#[test]
fn files_of_the_user_are_never_touched() {
    let project = Project::new(&estate());
    project.write("terraform/prod/main.tf", "# mine\n");
    project.refuses("generate --force", "file-not-ours");
    fs::remove_file(project.path("terraform/prod/main.tf")).unwrap();
    let own = "terraform/prod/modules/eu_sbg5/own.tf";
    project.write(own, "# mine\n");
    project.run("generate").ok();

    project
        .copy()
        .edit("  eu:\n", "  europe:\n    renamed_from: eu\n")
        .refuses("generate", "own-files-in-the-way");
    project
        .edit(", SBG5", "")
        .refuses("generate --destroy eu/SBG5", "own-files-in-the-way")
        .says(own);
    project.run("generate --forget eu/SBG5").ok();
    assert_eq!(project.read(own), "# mine\n");
}

#[test]
fn a_missing_or_damaged_lock_is_refused_with_the_way_back() {
    let project = Project::generated(&estate());
    let (before, lock) = (project.tree(), project.read("scaffold.lock"));
    for damaged in [
        lock.replace("end prod", "=======\nend prod"),
        lock.replace("end prod\n", ""),
        lock.replace("file main.tf", "file ../../inventory.tf"),
    ] {
        project.write("scaffold.lock", damaged);
        project
            .refuses("generate --force", "lock-unusable")
            .says("from one commit");
    }
    project.write("scaffold.lock", lock.replace("version 2", "version 3"));
    project
        .refuses("generate", "lock-unusable")
        .says("upgrade scaffold");

    fs::remove_file(project.path("scaffold.lock")).unwrap();
    project
        .refuses("generate --force", "lock-unusable")
        .says("git checkout -- scaffold.lock");
    project
        .copy()
        .edit(", SBG5", "")
        .refuses("generate --relock --force", "lock-unusable");
    project.run("generate --relock").ok();
    assert_eq!(project.tree(), before);

    // History is in the lock alone, so code that holds some cannot give it back.
    project.edit(", SBG5", "").run("generate --forget all").ok();
    fs::remove_file(project.path("scaffold.lock")).unwrap();
    project.refuses("generate --relock", "lock-unusable");
}

#[test]
fn branches_that_change_different_stacks_merge() {
    let base = Project::generated(&two_stacks());
    let [ours, theirs, both] = [(); 3].map(|()| base.copy());
    for project in [&ours, &both] {
        project
            .edit("a: {size: 1}", "z: {size: 1, renamed_from: a}")
            .run("generate")
            .ok();
    }
    for project in [&theirs, &both] {
        project
            .edit("    preflight: true\n", "    backend: {s3: {bucket: b}}\n")
            .run("generate --migrated test:")
            .ok();
    }
    let locks = [&ours, &base, &theirs].map(|project| project.path("scaffold.lock"));
    let merged = Command::new("git")
        .args(["merge-file", "--stdout"])
        .args(locks)
        .output()
        .expect("git");
    assert!(merged.status.success());
    assert_eq!(
        String::from_utf8(merged.stdout).unwrap(),
        both.read("scaffold.lock")
    );
}

#[test]
fn runs_at_once_take_turns() {
    let project = Project::generated(&estate());
    let expected = project.edit(", SBG5]", ", DE1]").copy();
    expected.run("generate --destroy all").ok();
    let start = |_| {
        project
            .command()
            .args(["generate", "--destroy", "all"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut run in (0..6).map(start).collect::<Vec<_>>() {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(project.tree(), expected.tree());
}

#[test]
fn a_terminal_is_told_of_a_wait_and_of_a_slow_run() {
    let project = Project::new(&two_stacks());
    let other_run = Workspace::open(&project.path(""), || ()).unwrap();
    let mut person = Person::runs(&project.path(""), &["check"]);
    person.sees("Waiting for another scaffold run");
    std::thread::sleep(Duration::from_secs(1));
    drop(other_run);
    person
        .sees("\rChecking stack 0 of 2")
        .sees("   \rThe inventory is valid")
        .leaves_with(0);
}

/// Stops the real sequence of writes at every point, with the next file half written.
#[test]
fn a_run_stopped_anywhere_cannot_be_planned_and_is_completed() {
    let start = Project::generated(&(estate() + "  old: {}\n"));
    start
        .edit(", SBG5]", ", DE1]")
        .edit("  old: {}", "  new: {renamed_from: old}");
    let command = "generate --forget eu/SBG5 --migrated new:";
    let finished = start.copy();
    finished.run(command).ok();
    let approvals = vec![
        Approval {
            flag: Flag::Forget,
            target: Target::parse("eu/SBG5").unwrap(),
        },
        Approval {
            flag: Flag::Migrated,
            target: Target::stack("new"),
        },
    ];
    let request = Request {
        approvals,
        ..Default::default()
    };
    let outcome = internals::run(
        &Workspace::open(&start.path(""), || ()).unwrap(),
        &request,
        &mut |_, _| (),
    );
    let steps = steps(&outcome.writes);
    assert!(steps.len() > 30);
    let root_of = |project: &Project, root: &str| {
        project
            .tree()
            .into_iter()
            .filter(|(path, _)| path.starts_with(root))
            .collect::<Vec<_>>()
    };

    for stop in 0..steps.len() {
        let project = start.copy();
        steps[..stop]
            .iter()
            .for_each(|step| step.run(&project.path("")).unwrap());
        match &steps[stop] {
            Step::Write(path, text) => project.write(path, &text[..text.len() / 2]),
            Step::Mark(path) => project.write(path, "scaffold was interr"),
            _ => {}
        }
        for root in ["terraform/prod/", "terraform/old/", "terraform/new/"] {
            let is_whole = [&start, &finished]
                .iter()
                .any(|whole| root_of(whole, root) == root_of(&project, root));
            assert!(
                is_whole
                    || hcl_edit::parser::parse_body(
                        &project.read(&format!("{root}_incomplete.tf"))
                    )
                    .is_err(),
                "step {stop}"
            );
        }
        // Once the lock is written, the approvals are on record.
        let is_committed = project.read("scaffold.lock") == finished.read("scaffold.lock");
        project
            .run(if is_committed { "generate" } else { command })
            .ok();
        assert_eq!(project.tree(), finished.tree(), "step {stop}");
    }
}

#[test]
fn a_write_that_fails_ends_cleanly_and_is_completed() {
    let project = Project::generated(&estate());
    let finished = project.edit(", SBG5]", ", DE1]").copy();
    finished.run("generate --forget all").ok();
    // As on a full disk, writes fail past a size: first the journal's, then the lock's.
    for blocks in [0, 2] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" generate --forget all");
        let output = Command::new("sh")
            .args(["-c", &script, crate::project::BINARY])
            .current_dir(project.path(""))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("File too large"));
        assert!(project.has("terraform/prod/modules/eu_sbg5/main.tf"));
    }
    project.run("generate --forget all").ok();
    assert_eq!(project.tree(), finished.tree());
}

#[test]
fn nothing_is_written_outside_the_output_folder() {
    for output in [
        "../out",
        "/tmp/out",
        ".",
        "a/../..",
        ".git/hooks",
        "'a\\..\\..'",
    ] {
        Project::new(&format!("output: {output}\n{}", estate())).refuses("generate", "unsafe-path");
    }
    Project::new(&estate().replace("prod:", "../prod:")).refuses("generate", "invalid-name");
    for link in [
        "terraform",
        "terraform/prod/modules",
        "terraform/prod/main.tf",
        "scaffold.lock",
        ".scaffold-journal",
    ] {
        let (project, outside) = (Project::new(&estate()), Project::empty());
        fs::create_dir_all(project.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(
            outside.path(if link.contains('.') { "file" } else { "" }),
            project.path(link),
        )
        .unwrap();
        project
            .run("generate --force")
            .exits(2)
            .says("symbolic link");
        assert!(outside.tree().is_empty() && !project.has("scaffold.lock"));
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_files_nor_the_status() {
    let status = |project: &Project| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        project
            .command()
            .args(["generate", "--diff"])
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status()
            .unwrap()
            .code()
    };
    let project = Project::new(&estate());
    assert_eq!(status(&project), Some(0));
    assert_eq!(project.tree(), Project::generated(&estate()).tree());
    assert_eq!(status(project.edit(", SBG5", "")), Some(1));
}

#[test]
fn a_read_only_folder_ends_cleanly() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let (project, tools) = (Project::new(&estate()), Project::empty());
    let before = project.tree();
    let mut command = project.command();
    // Root may write anywhere, so it runs a copy of the binary as nobody.
    if fs::metadata(project.path("")).unwrap().uid() == 0 {
        fs::set_permissions(tools.path(""), fs::Permissions::from_mode(0o755)).unwrap();
        assert!(
            Command::new("cp")
                .arg(crate::project::BINARY)
                .arg(tools.path(""))
                .status()
                .unwrap()
                .success()
        );
        command = Command::new(tools.path("scaffold"));
        command.current_dir(project.path("")).uid(65534);
    }
    fs::set_permissions(project.path(""), fs::Permissions::from_mode(0o555)).unwrap();
    let output = command.arg("generate").output().unwrap();
    fs::set_permissions(project.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("Permission denied"));
    assert_eq!(project.tree(), before);
}
