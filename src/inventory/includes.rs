//! The files that the inventory's `include` names.

use std::collections::HashSet;

use crate::diagnostic::{Code, Diagnostics, error, warning};
use crate::folder::{self, Folder};
use crate::source::Span;
use crate::yaml::Node;

pub struct Included {
    pub path: String,
    /// The pattern that names it.
    pub named_at: Span,
}

/// Each file once, and never the main file itself.
pub fn find(
    root: &Node,
    main_file: &str,
    folder: &dyn Folder,
    diagnostics: &mut Diagnostics,
) -> Vec<Included> {
    let mut files = Vec::new();
    for node in root.one_or_many_of("include") {
        let Some(written) = node.text() else { continue };
        let named_at = node.span;
        let pattern = folder::beside(main_file, written);
        match matches(&pattern, folder) {
            Ok(paths) if !paths.is_empty() => {
                files.extend(paths.into_iter().map(|path| Included { path, named_at }));
            }
            Ok(_) if written.contains(['*', '?', '[']) => {
                let problem = warning(Code::UnreadableFile, "this pattern matches no file");
                diagnostics.push(problem.at(named_at));
            }
            // A plain path that is missing is reported when it is read.
            Ok(_) => files.push(Included {
                path: pattern,
                named_at,
            }),
            Err(cause) => {
                let problem = error(
                    Code::UnreadableFile,
                    format!("cannot include this: {cause}"),
                );
                diagnostics.push(problem.at(named_at));
            }
        }
    }
    let mut seen = HashSet::from([main_file.to_owned()]);
    files.retain(|file| seen.insert(file.path.clone()));
    files
}

fn matches(pattern: &str, folder: &dyn Folder) -> Result<Vec<String>, String> {
    if !folder::stays_inside(pattern) {
        return Err("it leaves the project".to_owned());
    }
    let pattern = glob::Pattern::new(pattern).map_err(|cause| cause.msg)?;
    folder.glob(&pattern).map_err(|cause| cause.to_string())
}
