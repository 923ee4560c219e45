//! Where `new` puts the CI job. The end-to-end suite runs it.

use serde_json::Value;

use crate::project::Project;

const WORKFLOW: &str = ".github/workflows/scaffold.yml";

fn repository() -> Project {
    let repository = Project::empty();
    repository.write(".git/HEAD", "ref: refs/heads/main\n");
    repository
}

fn new(folder: &str, ci: &str) -> String {
    format!("new {folder} --example us-keypairs --ci {ci}")
}

fn yaml(project: &Project, path: &str) -> Value {
    serde_yaml::from_str(&project.read(path)).unwrap()
}

fn folder_of(workflow: &Value) -> &Value {
    &workflow["defaults"]["run"]["working-directory"]
}

#[test]
fn outside_a_repository_the_project_is_the_top() {
    let home = Project::empty();
    home.run(&new("a", "github")).ok().says("SCAFFOLD_GIT_URL");
    assert_eq!(folder_of(&yaml(&home, &format!("a/{WORKFLOW}"))), ".");
    home.run(&new("b", "gitlab")).ok().never_says("include:");
    assert!(yaml(&home, "b/.gitlab-ci.yml")["scaffold"].is_object());
}

#[test]
fn workflows_go_to_the_top_of_a_repository_and_overwrite_nothing() {
    let repository = repository();
    repository.run(&new("ops/a", "github")).ok().says(WORKFLOW);
    let second = repository
        .run(&(new("b", "github") + " --format json"))
        .ok();
    second.says("\"../.github/workflows/scaffold-us-keypairs.yml\"");
    repository
        .run(&format!("-C ops {}", new("../1.0", "github")))
        .ok();
    for (name, folder) in [
        ("", "ops/a"),
        ("-us-keypairs", "b"),
        ("-us-keypairs-2", "1.0"),
    ] {
        let workflow = yaml(
            &repository,
            &format!(".github/workflows/scaffold{name}.yml"),
        );
        assert_eq!(folder_of(&workflow), folder);
        assert!(!repository.has(&format!("{folder}/.github")));
    }
}

#[test]
fn a_gitlab_file_that_is_there_already_is_to_include_the_job() {
    let repository = repository();
    repository
        .run(&new("a", "gitlab"))
        .ok()
        .never_says("include:");
    let first = repository.read(".gitlab-ci.yml");
    for (folder, path) in [
        ("b", "b/scaffold.gitlab-ci.yml"),
        (".", "scaffold.gitlab-ci.yml"),
    ] {
        repository
            .run(&new(folder, "gitlab"))
            .ok()
            .says(&format!("- local: {path}\n"));
        let needs = &yaml(&repository, path)["scaffold-us-keypairs-validate"]["needs"];
        assert_eq!(needs[0], "scaffold-us-keypairs");
    }
    assert_eq!(repository.read(".gitlab-ci.yml"), first);
}

#[test]
fn a_folders_name_stays_text() {
    let repository = repository();
    let arguments = [
        "new",
        "a: #${{ b }} @JOB@",
        "--example",
        "us-keypairs",
        "--ci",
        "github",
    ];
    repository.run_with(&arguments, "").ok();
    assert_eq!(
        folder_of(&yaml(&repository, WORKFLOW)),
        "a: #${{ '${{' }} b }} @JOB@"
    );
}

#[test]
fn a_job_names_only_the_projects_engine() {
    for (ci, path) in [("github", WORKFLOW), ("gitlab", ".gitlab-ci.yml")] {
        for (engine, other) in [("tofu", "terraform"), ("terraform", "tofu")] {
            let home = Project::empty();
            home.run(&format!("{} --engine {engine}", new(".", ci)))
                .ok();
            let job = home.read(path);
            assert!(
                job.contains(&format!("{engine} -chdir")) && !job.contains(other),
                "{job}"
            );
        }
    }
}
