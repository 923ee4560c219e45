//! A local state lies in its stack's folder, and git ignores it. When the folder changes and the
//! state stays behind, the next plan creates everything again.

use std::collections::BTreeSet;

use super::written::Written;
use crate::diagnostic::{Code, Diagnostic, error, list, shell_word, warning};
use crate::folder::{self, Folder};
use crate::hcl::{self, Block};
use crate::limits;
use crate::state::State;

const DEFAULT_FILE: &str = "terraform.tfstate";
const DEFAULT_WORKSPACES: &str = "terraform.tfstate.d";

/// No approval lifts this refusal: `--migrated` says that the state has moved, and it has not.
pub fn left_behind(project: &dyn Folder, old: &Written, new_folder: &str) -> Option<Diagnostic> {
    if old.folder == new_folder {
        return None;
    }
    let mut states = states_in(project, &old.folder, &old.backend);
    states.retain(|name| !holds_resources(project, &format!("{new_folder}/{name}")));
    if states.is_empty() {
        return None;
    }
    let message = format!(
        "the local state is still in {}, and the stack's folder becomes {new_folder}",
        old.folder
    );
    let is_taken = project
        .find(new_folder, "**/*")
        .is_ok_and(|files| !files.is_empty());
    let commands = if is_taken {
        let each = |name| move_command(&[&old.folder, new_folder].map(|to| format!("{to}/{name}")));
        states.iter().map(each).collect()
    } else {
        vec![move_command(&[old.folder.clone(), new_folder.to_owned()])]
    };
    let problem = error(Code::StateMoved, message)
        .note(format!("this concerns {}", list(&states)))
        .note("the next plan would find no state, and create everything again");
    Some(problem.help(format!(
        "move it, then run this again:\n    {}",
        commands.join("\n    ")
    )))
}

/// States in folders that hold no code any more, as after pulling a commit that renames a stack.
/// `written` are the roots that this run writes.
pub fn stranded(project: &dyn Folder, output: &str, written: &BTreeSet<String>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let states = project.find(output, &format!("*/{DEFAULT_FILE}"));
    for path in states.unwrap_or_default() {
        let root = folder::beside(&path, ".");
        let code = ["*.tf", "*.tf.json", "*.tofu"].map(|pattern| project.find(&root, pattern));
        let has_code =
            written.contains(&root) || code.iter().flatten().any(|files| !files.is_empty());
        if !has_code && holds_resources(project, &path) {
            let message = format!("{path} holds resources, and no stack has that folder");
            let help = "if the stack was renamed, move the state to its new folder before any plan; if this is an old copy, delete it";
            warnings.push(warning(Code::StateMoved, message).help(help));
        }
    }
    warnings
}

/// The states with resources that a backend keeps under a root, by their paths in it.
fn states_in(project: &dyn Folder, root: &str, backend: &str) -> Vec<String> {
    let backend = hcl::parse_block(backend).unwrap_or_else(|| Block::new("backend", &["local"]));
    if backend.name() != "local" {
        return Vec::new();
    }
    let setting = |name, default: &str| {
        let written = backend.literal(name).unwrap_or_else(|| default.to_owned());
        folder::beside(&format!("{root}/backend.tf"), &written)
    };
    let workspaces = setting("workspace_dir", DEFAULT_WORKSPACES);
    let mut paths = vec![setting("path", DEFAULT_FILE)];
    let of_workspaces = project.find(&workspaces, &format!("*/{DEFAULT_FILE}"));
    paths.extend(of_workspaces.unwrap_or_default());
    let mut names = Vec::new();
    for path in paths {
        if let Some(name) = path.strip_prefix(&format!("{root}/"))
            && holds_resources(project, &path)
        {
            names.push(name.to_owned());
        }
    }
    names
}

/// A state that cannot be parsed, such as an encrypted one, is taken to hold some.
fn holds_resources(project: &dyn Folder, path: &str) -> bool {
    match project.read(path, limits::RECORD_BYTES) {
        Ok(bytes) if bytes.trim_ascii().is_empty() => false,
        Ok(bytes) => !State::parse(&bytes).is_ok_and(|state| state.resources.is_empty()),
        Err(cause) => cause.kind() != std::io::ErrorKind::NotFound,
    }
}

fn move_command([from, to]: &[String; 2]) -> String {
    let [from_word, to_word] = [from, to].map(|path| path_word(path));
    let parent = folder::beside(to, ".");
    if parent == folder::beside(from, ".") {
        format!("mv {from_word} {to_word}")
    } else {
        format!(
            "mkdir -p {} && mv {from_word} {to_word}",
            path_word(&parent)
        )
    }
}

/// A path that a command does not take for a flag.
fn path_word(path: &str) -> String {
    let dot = if path.starts_with('-') { "./" } else { "" };
    shell_word(&format!("{dot}{path}"))
}
