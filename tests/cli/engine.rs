//! The top-level `engine`, which hints and READMEs follow.

use crate::inventories::estate;
use crate::project::Project;

/// What a project prints and writes through a rename, a moved state and a wrong state file.
fn everything_said(key: &str) -> String {
    let project = Project::new(&format!("{key}{}", estate()));
    let mut runs = vec![
        project.run("generate").ok(),
        project.run("rename volumes.data disk").ok(),
        project.run_with(&["prune", "--state", "-"], "{}").exits(2),
    ];
    let backend = "  prod:\n    backend: {ovh_s3: {bucket: acme-state, region: GRA}}\n";
    project.edit("  prod:\n", backend);
    runs.push(project.refuses("generate", "state-moved"));
    runs.push(project.run("generate --format json").exits(1));
    let printed = runs.iter().map(|run| run.transcript(""));
    printed.collect::<String>() + &project.read("terraform/prod/README.md")
}

#[test]
fn every_hint_and_readme_names_the_engine() {
    for (key, engine, other) in [
        ("", "tofu", "terraform"),
        ("engine: terraform\n", "terraform", "tofu"),
    ] {
        let said = everything_said(key);
        for verb in [
            "init`",
            "init -migrate",
            "state pull`",
            "-chdir",
            "plan -out",
        ] {
            assert!(said.contains(&format!("{engine} {verb}")), "{verb}\n{said}");
            assert!(!said.contains(&format!("{other} {verb}")), "{verb}\n{said}");
        }
    }
}

#[test]
fn changing_the_engine_changes_no_code() {
    let project = Project::generated(&estate());
    let before = project.tree();
    project.edit("name: acme", "name: acme\nengine: pulumi");
    project.refuses("generate", "invalid-value");
    project.edit("pulumi", "terraform");
    assert_eq!(project.forecast("generate"), [""; 0]);
    for (path, text) in project.tree().iter().filter(|it| it.0.ends_with(".tf")) {
        assert_eq!(*text, before[path]);
    }
}

#[test]
fn new_takes_the_engine() {
    for source in ["--example openstack", "--cloud ibm --region eu-de"] {
        let home = Project::empty();
        let run = home.run(&format!("new acme {source} --engine terraform"));
        run.ok().says("terraform init").never_says("tofu");
        assert!(
            home.read("acme/inventory.yaml")
                .contains("\nengine: terraform\n")
        );
        for readme in ["acme/README.md", "acme/terraform/main/README.md"] {
            assert!(!home.read(readme).contains("tofu"), "{readme}");
        }
    }
}

#[test]
fn new_takes_the_only_engine_that_is_installed() {
    let home = Project::empty();
    home.write("bin/terraform", "");
    let mut new = home.command();
    new.env("PATH", home.path("bin"));
    new.args(["new", "acme", "--example", "openstack"]);
    assert!(new.output().unwrap().status.success());
    assert!(
        home.read("acme/inventory.yaml")
            .contains("engine: terraform")
    );
}
