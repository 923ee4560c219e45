//! A command that cannot run still answers in JSON, if that was asked for.

use scaffold::internals::command_line;

use crate::inventories::estate;
use crate::project::{Project, Run};

/// Returns the message.
#[track_caller]
fn assert_fails_in_json(run: Run, code: &str) -> String {
    let json = run.exits(2).json();
    assert_eq!((&json["version"], &json["ok"]), (&1.into(), &false.into()));
    let [diagnostic] = &json["diagnostics"].as_array().unwrap()[..] else {
        panic!("{json}");
    };
    assert_eq!(diagnostic["code"], code, "{json}");
    assert_eq!(diagnostic["severity"], "error");
    diagnostic["message"].as_str().unwrap().to_owned()
}

fn names_under(command: &clap::Command) -> Vec<String> {
    let mut names = Vec::new();
    for child in command.get_subcommands() {
        let name = child.get_name();
        names.push(name.to_owned());
        names.extend(
            names_under(child)
                .iter()
                .map(|rest| format!("{name} {rest}")),
        );
    }
    names
}

#[test]
fn a_wrong_flag_of_any_command() {
    let project = Project::empty();
    for command in names_under(&command_line()) {
        for line in [
            format!("{command} --bogus --format json"),
            format!("--format=json {command} --bogus"),
        ] {
            let message = assert_fails_in_json(project.run(&line), "wrong-usage");
            assert!(message.contains("--bogus"), "{line}: {message}");
        }
    }
}

#[test]
fn every_other_cause() {
    let project = Project::generated(&estate());
    project.write("text", "not JSON");
    std::os::unix::fs::symlink("keys", project.path("templates")).unwrap();
    for (line, code, part) in [
        ("", "wrong-usage", "command"),
        ("region", "wrong-usage", "command"),
        ("genrate", "wrong-usage", "genrate"),
        ("prune", "wrong-usage", "--state <FILE>"),
        ("generate --forget a:b:c", "wrong-usage", "a:b:c"),
        ("completions dos", "wrong-usage", "dos"),
        ("rename volumes.data", "missing-answer", ""),
        ("-C nowhere check", "cannot-run", "nowhere"),
        ("prune --state absent", "cannot-run", "absent"),
        ("adopt --state text", "cannot-run", "JSON"),
        ("review text", "cannot-run", "JSON"),
        (
            "new . --example us-keypairs",
            "cannot-run",
            "never overwrites",
        ),
        ("templates instances", "cannot-run", "symbolic link"),
    ] {
        let message = assert_fails_in_json(project.run(&format!("{line} --format json")), code);
        assert!(message.contains(part), "{line}: {message}");
    }
    for line in ["check", "generate", "show", "region add eu DE1"] {
        let run = Project::empty().run(&format!("{line} --format json"));
        assert_fails_in_json(run.says("error: there is no inventory.yaml"), "cannot-run");
    }
}

#[test]
fn nothing_else_prints_json() {
    let project = Project::empty();
    for line in [
        "check",
        "check --bogus",
        "check --format yaml",
        "show -- --format json",
    ] {
        assert_eq!(project.run(line).exits(2).stdout, "", "{line}");
    }
    let help = project.run("check --format json --help").ok();
    assert!(help.stdout.starts_with("Validate"));
}
