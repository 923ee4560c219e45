//! The CI jobs that `new` writes, with their own commands run as a forge would run them.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::estate::Estate;
use crate::inventories::with_stack;
use crate::project::{BINARY, Project};
use crate::support::{Engine, Output, Root, both_engines};

both_engines!(github_checks_a_pull_request, gitlab_checks_a_merge_request);

/// The project's folder in the repository.
const FOLDER: &str = "ops/it's infra";
const NO_COMMIT: &str = "0000000000000000000000000000000000000000";
const DATA: &str = "      data: {size: 1}\n";

/// `tests/install/run` installs with the real one. This one notes its arguments, and copies.
const CARGO: &str = r#"#!/bin/sh
echo "$*" >>"$RUNNER/installs"
while [ "$1" != --root ]; do shift; done
mkdir -p "$2/bin" && ln -s "$BINARY" "$2/bin/scaffold"
"#;

/// A repository with a project in it, on the branch `main`, and a machine to run its job on.
struct Forge {
    estate: Estate,
    repository: Project,
    runner: Project,
    job: String,
}

impl Forge {
    fn new(engine: Engine, kind: &str, job_path: &str) -> Self {
        let inventory =
            with_stack("preflight: false\nvolumes:\n  base: {size: 1}\n  data: {size: 1}")
                + "  other:\n    preflight: false\n    server_groups: {a: {policy: affinity}}\n";
        let mut forge = Self {
            estate: Estate::on_lab(engine, Project::new(&inventory)),
            repository: Project::empty(),
            runner: Project::empty(),
            job: String::new(),
        };
        for (name, text) in [("bin/cargo", CARGO), ("bin/rustup", "#!/bin/sh\n")] {
            forge.runner.write(name, text);
            let mode = fs::Permissions::from_mode(0o755);
            fs::set_permissions(forge.runner.path(name), mode).unwrap();
        }
        forge.shell("git init --quiet --initial-branch main");
        let flags = format!(
            "--example us-keypairs --ci {kind} --engine {}",
            engine.program()
        );
        let arguments: Vec<&str> = ["new", FOLDER]
            .into_iter()
            .chain(flags.split(' '))
            .collect();
        forge.repository.run_with(&arguments, "").ok();
        forge.job = forge.repository.read(job_path);
        forge.shell("cd \"$FOLDER\" && rm -r terraform scaffold.lock");
        forge.commit(&forge.estate.project.read("inventory.yaml"), "");
        forge
    }

    /// With the lab's credentials, which only the commands around `review` use.
    fn machine(&self) -> Root {
        let mut machine = self.estate.root("prod");
        machine.dir = self.repository.path("");
        let tools = self.runner.path("bin");
        let path = format!("{}:{}", tools.display(), std::env::var("PATH").unwrap());
        machine
            .envs([
                ("HOME", self.runner.path("")),
                ("RUNNER", self.runner.path("")),
            ])
            .envs([
                ("PATH", path.as_str()),
                ("BINARY", BINARY),
                ("FOLDER", FOLDER),
            ])
            .env("SCAFFOLD_GIT_URL", "file:///scaffold.git")
    }

    #[track_caller]
    fn shell(&self, script: &str) -> String {
        let output = self.machine().run_tool("bash", &["-ec", script]);
        output.expect_ok().stdout.trim().to_owned()
    }

    fn commit(&self, inventory: &str, approvals: &str) {
        self.repository
            .write(&format!("{FOLDER}/inventory.yaml"), inventory);
        self.shell(&format!(
            "\"$BINARY\" -C \"$FOLDER\" generate {approvals}
            git add \"$FOLDER\"
            git -c user.name=test -c user.email=test@example.org commit --quiet --message edit"
        ));
    }

    /// Starts a branch that drops a protected volume. Returns the commit of `main`.
    fn branch_that_destroys(&self) -> String {
        let base = self.shell("git update-ref refs/remotes/origin/main main; git rev-parse main");
        self.shell("git checkout --quiet -b change");
        let inventory = self.estate.project.read("inventory.yaml");
        self.commit(&inventory.replace(DATA, ""), "--destroy volumes.data");
        base
    }

    /// Leaves the lock as a `git revert` would: without the volume, and without an approval.
    fn lose_the_approval(&self) {
        self.shell("cd \"$FOLDER\" && rm -r terraform scaffold.lock");
        let inventory = self.estate.project.read("inventory.yaml");
        self.commit(&inventory.replace(DATA, ""), "");
    }

    /// The stacks in which the engine has run since this was last asked.
    fn validated(&self) -> String {
        self.shell(
            "cd \"$FOLDER/terraform\"
            for stack in *; do [ ! -d $stack/.terraform ] || echo $stack; done
            rm -rf */.terraform */.terraform.lock.hcl",
        )
    }

    fn yaml(&self) -> Value {
        serde_yaml::from_str(&self.job).unwrap()
    }

    /// Runs the workflow's steps up to the first that fails. Also returns the summary.
    fn run_on_github(&self, base_branch: &str, before: &str) -> (Output, String) {
        let workflow = self.yaml();
        let files = ["GITHUB_PATH", "GITHUB_ENV", "GITHUB_STEP_SUMMARY"];
        let mut script = String::new();
        for step in workflow["jobs"]["check"]["steps"].as_array().unwrap() {
            let Some(run) = step["run"].as_str() else {
                continue;
            };
            let condition = match step["if"].as_str() {
                None => "true",
                Some("env.BASE != ''") => "[ -n \"$BASE\" ]",
                Some(other) => panic!("this test does not know the condition {other}"),
            };
            script +=
                "set -a; . \"$GITHUB_ENV\"; PATH=$(tr '\\n' : <\"$GITHUB_PATH\")$PATH; set +a\n";
            script += &format!("if {condition}; then (\n{run}\n) fi\n");
        }
        files.iter().for_each(|name| self.runner.write(name, ""));
        let mut machine = self
            .machine()
            .envs(files.map(|name| (name, self.runner.path(name))))
            .envs([("GITHUB_BASE_REF", base_branch), ("BEFORE", before)])
            .env(
                "SCAFFOLD_REV",
                workflow["env"]["SCAFFOLD_REV"].as_str().unwrap(),
            );
        let folder = &workflow["defaults"]["run"]["working-directory"];
        machine.dir.push(folder.as_str().unwrap());
        let output = machine.run_tool("bash", &["-eo", "pipefail", "-c", &script]);
        (output, self.runner.read("GITHUB_STEP_SUMMARY"))
    }

    /// Runs one job. The engines' images have no bash.
    fn run_on_gitlab(&self, name: &str, shell: &str, variables: &[(&str, &str)]) -> Output {
        let job = &self.yaml()[name];
        let lines = ["before_script", "script"].map(|key| job[key].as_array().unwrap());
        let lines: Vec<&str> = lines
            .into_iter()
            .flatten()
            .map(|line| line.as_str().unwrap())
            .collect();
        let own = job["variables"].as_object().into_iter().flatten();
        self.machine()
            .env("CI_PROJECT_DIR", self.repository.path(""))
            .env("CI_COMMIT_BEFORE_SHA", NO_COMMIT)
            .envs(own.map(|(name, value)| (name, value.as_str().unwrap())))
            .envs(variables.iter().copied())
            .run_tool(shell, &["-ec", &lines.join("\n")])
    }

    /// The first run installs the pinned revision, and later ones find it in the cache.
    fn assert_installed_once(&self, revision: &Value) {
        let installs = self.runner.read("installs");
        assert_eq!(installs.lines().count(), 1);
        let pin = format!("--rev {} ", revision.as_str().unwrap());
        assert!(installs.contains(&pin), "{installs}");
    }
}

#[track_caller]
fn assert_shows_the_destruction(summary: &str) {
    let is_shown = summary.to_lowercase().contains("destroy") && summary.contains("volumes.data");
    assert!(is_shown && !summary.contains("volumes.base"), "{summary}");
}

fn github_checks_a_pull_request(engine: Engine) {
    let forge = Forge::new(engine, "github", ".github/workflows/scaffold.yml");
    forge.shell("actionlint");
    forge.run_on_github("", NO_COMMIT).0.expect_ok();
    assert_eq!(forge.validated(), "other\nprod");

    let base = forge.branch_that_destroys();
    let (output, summary) = forge.run_on_github("main", "");
    assert!(
        output
            .expect_ok()
            .unwrapped()
            .contains("The configuration is valid")
    );
    assert_shows_the_destruction(&summary);
    assert_eq!(forge.validated(), "prod");

    forge.lose_the_approval();
    for (base_branch, before) in [("main", ""), ("", base.as_str())] {
        let (output, summary) = forge.run_on_github(base_branch, before);
        assert!(!output.ok, "{}", output.text);
        assert!(summary.contains("volumes.data"), "{summary}");
    }
    forge.assert_installed_once(&forge.yaml()["env"]["SCAFFOLD_REV"]);

    let commented = forge
        .job
        .lines()
        .filter_map(|line| line.strip_prefix("#   "));
    let reviewed = forge.shell(&format!(
        "set -o pipefail; PATH=$HOME/.scaffold/bin:$PATH; cd \"$FOLDER/terraform/other\"\n{}",
        commented.collect::<Vec<_>>().join("\n")
    ));
    assert!(reviewed.contains("The plan harms nothing"), "{reviewed}");
    assert_eq!(forge.estate.eu.names("GRA11", "server_groups").len(), 1);
}

fn gitlab_checks_a_merge_request(engine: Engine) {
    let forge = Forge::new(engine, "gitlab", ".gitlab-ci.yml");
    let stacks = || forge.repository.read("scaffold-stacks.txt");
    forge.run_on_gitlab("scaffold", "bash", &[]).expect_ok();
    assert_eq!(stacks().lines().count(), 2);

    let base = forge.branch_that_destroys();
    let request = [("CI_MERGE_REQUEST_DIFF_BASE_SHA", base.as_str())];
    forge
        .run_on_gitlab("scaffold", "bash", &request)
        .expect_ok();
    assert_shows_the_destruction(&forge.repository.read("scaffold-forecast.md"));
    forge
        .run_on_gitlab("scaffold-validate", "sh", &[])
        .expect_ok();
    assert_eq!(forge.validated(), "prod");

    let own = format!("{FOLDER}/terraform/prod/own.tf");
    forge
        .repository
        .write(&own, "output \"a\" { value = var.absent }\n");
    assert!(!forge.run_on_gitlab("scaffold-validate", "sh", &[]).ok);

    forge.repository.write("modules/own/main.tf", "# mine\n");
    forge.shell("git add modules");
    forge
        .run_on_gitlab("scaffold", "bash", &request)
        .expect_ok();
    assert_eq!(stacks().lines().count(), 2);

    forge.lose_the_approval();
    assert!(!forge.run_on_gitlab("scaffold", "bash", &request).ok);
    forge.assert_installed_once(&forge.yaml()["scaffold"]["variables"]["SCAFFOLD_REV"]);
}
