//! The CI job of a new project, and where a forge looks for it.

use super::answers::{Answers, Ci};
use super::templates;
use crate::diagnostic::shell_word;
use crate::folder;
use crate::names::Engine;
use crate::yaml::write;

/// The commit that this binary was built from, or else the tag of its version.
const REVISION: &str = env!("SCAFFOLD_REVISION");

const GITHUB_FOLDER: &str = ".github/workflows";
const GITLAB_FILE: &str = ".gitlab-ci.yml";

/// The git repository that a project is made in.
pub struct Repository<'a> {
    /// The project's folder in it, which is `.` at the top.
    pub folder: &'a str,
    /// Whether something is at a path from the top.
    pub has: &'a dyn Fn(&str) -> bool,
}

pub struct Job {
    /// From the top of the repository, or from the project if it is in none.
    pub path: String,
    pub text: String,
    /// What the user must still do for the forge to run it.
    pub steps: String,
}

impl Job {
    /// `None` if no job is wanted.
    pub fn new(answers: &Answers, repository: &Repository) -> Option<Self> {
        let (ci, project) = (answers.ci, &answers.name);
        let (template, path) = match ci {
            Ci::None => return None,
            Ci::Github => ("github.yml", github_path(project, repository)),
            Ci::Gitlab => ("gitlab.yml", gitlab_path(repository)),
        };
        let is_included = ci == Ci::Gitlab && path != GITLAB_FILE;
        let mut steps = format!(
            "\n4. The CI job is {path}, from the top of the repository.\n   Set its variable SCAFFOLD_GIT_URL to where you install scaffold from.\n"
        );
        let mut name = "scaffold".to_owned();
        if is_included {
            // Its jobs share one pipeline with the user's, and perhaps with another project's.
            name = format!("scaffold-{project}");
            steps += &format!(
                "   Add it to {GITLAB_FILE}, which must have the stage `test`:\n     include:\n       - local: {}\n",
                write::scalar(&path)
            );
        }
        let text = fill(
            templates::text(template),
            &name,
            answers.engine,
            repository.folder,
        );
        Some(Self { path, text, steps })
    }
}

/// Every file of the folder is a workflow, so any free name will do.
fn github_path(project: &str, repository: &Repository) -> String {
    let mut path = format!("{GITHUB_FOLDER}/scaffold.yml");
    let mut attempt = 1;
    while (repository.has)(&path) {
        path = match attempt {
            1 => format!("{GITHUB_FOLDER}/scaffold-{project}.yml"),
            _ => format!("{GITHUB_FOLDER}/scaffold-{project}-{attempt}.yml"),
        };
        attempt += 1;
    }
    path
}

/// GitLab reads one file. If the repository has it already, the job goes beside the inventory.
fn gitlab_path(repository: &Repository) -> String {
    if (repository.has)(GITLAB_FILE) {
        folder::beside("", &format!("{}/scaffold{GITLAB_FILE}", repository.folder))
    } else {
        GITLAB_FILE.to_owned()
    }
}

/// A workflow is full of `{{`, so its blanks are `@NAME@` and not Tera's.
fn fill(template: &str, name: &str, engine: Engine, folder: &str) -> String {
    let (version, action, image) = match engine {
        Engine::Terraform => (
            "1.15.5",
            "hashicorp/setup-terraform@v3",
            "hashicorp/terraform",
        ),
        Engine::Tofu => (
            "1.11.5",
            "opentofu/setup-opentofu@v1",
            "ghcr.io/opentofu/opentofu",
        ),
    };
    let change_folder = format!("cd \"$CI_PROJECT_DIR\"/{}", shell_word(folder));
    let text = template
        .replace("@REVISION@", REVISION)
        .replace("@JOB@", name)
        .replace("@ENGINE@", engine.program())
        .replace("@ENGINE_VERSION@", version)
        .replace("@ENGINE_IMAGE@", image)
        .replace("@SETUP_ACTION@", action);
    // The folder's name comes last, so that no blank is looked for in it.
    match text.contains("@FOLDER@") {
        true => text.replace(
            "@FOLDER@",
            &write::scalar(&folder.replace("${{", "${{ '${{' }}")),
        ),
        false => text.replace("@CHANGE_FOLDER@", &write::scalar(&change_folder)),
    }
}
