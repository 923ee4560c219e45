//! The user's own code in a folder that is going away. Nothing would call it any more, so the
//! engine would destroy its resources.

use std::collections::BTreeSet;

use super::written::Written;
use crate::diagnostic::{Code, Diagnostics, error, list};
use crate::folder::Folder;
use crate::lock::{Fate, StackRecord};
use crate::names::Address;

const CODE_ENDINGS: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];

/// `half_done` is what an interrupted run was writing, which is not the user's either.
pub fn check(
    project: &dyn Folder,
    old: &Written,
    new: &StackRecord,
    half_done: &BTreeSet<String>,
    diagnostics: &mut Diagnostics,
) {
    for folder in folders_going_away(old, new) {
        let mut own = project.find(&folder, "*").unwrap_or_default();
        own.retain(|path| is_code(path) && !was_generated(old, path) && !half_done.contains(path));
        if !own.is_empty() {
            let message = format!("{folder} is going away, and holds files of yours");
            let help = "move them to the module that takes its place, with `moved` blocks for their resources, or delete them";
            diagnostics.push(
                error(Code::OwnFilesInTheWay, message)
                    .note(list(own))
                    .help(help),
            );
        }
    }
}

fn folders_going_away(old: &Written, new: &StackRecord) -> Vec<String> {
    let is_moved = old.folder != new.folder;
    let mut folders = Vec::new();
    for name in old.files.keys() {
        // Every generated module has this file.
        let Some(module) = name.strip_suffix("/versions.tf") else {
            continue;
        };
        let stays = new.files.contains_key(name);
        if is_moved || !(stays || is_forgotten(new, module)) {
            folders.push(format!("{}/{module}", old.folder));
        }
    }
    if is_moved || (is_destroyed(new) && !old.removed_stack) {
        folders.push(old.folder.clone());
    }
    folders
}

/// A module is forgotten as a whole, with the user's resources in it, so those come to no harm.
fn is_forgotten(record: &StackRecord, module_folder: &str) -> bool {
    let module = Address::of_module(module_folder.trim_start_matches("modules/"));
    record.forgotten_modules.contains(&module)
}

fn is_destroyed(record: &StackRecord) -> bool {
    let mut removed = record.removed.values();
    record.removed_stack && removed.any(|resource| resource.fate != Some(Fate::Forget))
}

fn is_code(path: &str) -> bool {
    CODE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

fn was_generated(old: &Written, path: &str) -> bool {
    old.files.contains_key(&path[old.folder.len() + 1..])
}
