//! The written half of a type's row, in sentences.

use crate::diagnostic::list;
use crate::providers::{Ignore, Rule};

pub(super) fn sentences(rule: &Rule) -> Vec<String> {
    let mut all = Vec::new();
    if let Some(loss) = &rule.protect {
        all.push(format!("Protected by default: {loss}."));
    }
    if rule.ordered {
        all.push("Creating one places an order, so it needs `order: true` or `import`.".to_owned());
    }
    if let Some(import) = &rule.import {
        all.push(match &import.id {
            Some(id) if !id.contains("{id}") => format!("Imported as `{id}`."),
            Some(id) => format!("`import` takes {}, for `{id}`.", import.form.description()),
            None => format!("`import` takes {}.", import.form.description()),
        });
    }
    for ignore in &rule.ignore {
        all.push(ignored("Ignores", ignore));
    }
    for ignore in &rule.ignore_imported {
        all.push(ignored("Once imported, ignores", ignore));
    }
    if let Some(why) = &rule.destroy_last {
        all.push(format!("Its replacement is created first. {why}"));
    }
    if let Some(argument) = &rule.spans {
        all.push(format!(
            "Dropping one of `{argument}` deletes it in that region."
        ));
    }
    for (start, paths) in [
        ("Can only grow", &rule.grows_only),
        ("Keeps its value when taken out", &rule.kept_when_unset),
    ] {
        if !paths.is_empty() {
            all.push(format!("{start}: {}.", list(paths)));
        }
    }
    for (path, unset) in &rule.never_unset {
        all.push(format!("`{path}` cannot be taken out: {}.", unset.why));
    }
    for (path, caution) in &rule.cautions {
        all.push(format!("When `{path}` changes: {caution}."));
    }
    if !rule.held_by.is_empty() {
        let users = list(rule.held_by.keys());
        all.push(format!("It cannot be deleted while used by {users}."));
    }
    all
}

fn ignored(start: &str, ignore: &Ignore) -> String {
    let condition = match &ignore.when {
        Some(switch) => format!(" while `{switch}` is set"),
        None if ignore.unset => " while not set".to_owned(),
        None => String::new(),
    };
    format!("{start} {}{condition}. {}", list(&ignore.args), ignore.why)
}
