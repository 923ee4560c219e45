//! The words for what stands in an edit's way.

use std::collections::BTreeSet;

use crate::diagnostic::{Code, Diagnostic, error, list};
use crate::lock::Located;
use crate::regen::diff::Obstacle;
use crate::regen::matching::Matching;

pub(super) fn explain(obstacle: Obstacle, edited: Located, matching: &Matching) -> Diagnostic {
    match obstacle {
        Obstacle::Protection(paths) => protected(edited, paths),
        Obstacle::Holds(held) => holds(edited, &matching.name_of(held)),
        Obstacle::GoesWith(taker) => goes_with(edited, taker),
        Obstacle::Loses(lost) => loses(edited, matching.find(lost).expect("it has a new name")),
        Obstacle::Stale(path, used) => stale(edited, path, &matching.name_of(used)),
        Obstacle::Skipping(paths) => skips(edited, paths),
        Obstacle::Rebuild(paths) => rebuilt(edited, paths),
        Obstacle::Shrinking(paths) => shrinks(edited, paths),
        Obstacle::Unsetting(path) => cannot_unset(edited, path),
        Obstacle::NeverApplied(paths) => never_applied(edited, paths),
    }
}

fn protected(edited: Located, paths: &[String]) -> Diagnostic {
    let message = format!("`{}` is protected, and would be replaced", edited.entry);
    let mut problem = error(Code::ReplaceUnapproved, message)
        .note(format!("a change of {} forces that", top_level(paths)));
    if let Some(loss) = &edited.rule().protect {
        problem = problem.note(loss);
    }
    for caution in paths
        .iter()
        .filter_map(|path| edited.rule().cautions.get(path))
    {
        problem = problem.help(caution);
    }
    if paths
        .iter()
        .any(|path| path == "name" || path == "key_pair")
    {
        problem =
            problem.help("a new key or a copy changes the default name; `name` keeps the old one");
    }
    problem
}

pub(super) fn returns_changed(returning: Located, paths: &[String]) -> Diagnostic {
    let message = format!(
        "`{}` comes back with another {}",
        returning.entry,
        top_level(paths)
    );
    error(Code::ReplaceUnapproved, message)
        .note("if its destruction was never applied, the plan would replace it")
        .help("give it the value that it had; or, if it is gone, run `scaffold prune` first")
}

fn holds(holder: Located, held: &str) -> Diagnostic {
    let holder = &holder.entry;
    let message = format!("`{held}` must be replaced, and cannot be while `{holder}` uses it");
    error(Code::ReplaceUnapproved, message)
        .help("add a new one under another key and move over to it, or replace both")
}

fn goes_with(taken: Located, taker: &str) -> Diagnostic {
    let message = format!(
        "the cloud would delete `{}` along with `{taker}`",
        taken.name()
    );
    error(Code::ReplaceUnapproved, message)
        .note("it is attached with `delete_on_termination`, which no plan shows and `prevent_destroy` does not stop")
        .help("to keep it, turn that off in the cloud, and confirm that")
}

fn loses(user: Located, renamed: Located) -> Diagnostic {
    let field = match renamed.copy.as_str() {
        "" => "`name`".to_owned(),
        copy => format!("`per_copy: {{{copy}: {{name: OLD}}}}`"),
    };
    let user = &user.entry;
    let renamed = match renamed.address.split_stack() {
        Some((stack, _)) => format!("{stack}:{}", renamed.entry),
        None => renamed.entry.to_string(),
    };
    let message = format!("a new name for `{renamed}` would replace `{user}`");
    error(Code::ReplaceUnapproved, message)
        .note("the provider finds it again by its old name, so a later plan would miss it")
        .help(format!("keep the old one with {field} on `{renamed}`"))
}

fn rebuilt(edited: Located, paths: &[String]) -> Diagnostic {
    let (entry, arguments) = (&edited.entry, top_level(paths));
    let message = format!("`{entry}` would be rebuilt in place, which loses its data");
    error(Code::ReplaceUnapproved, message).note(format!(
        "a change of {arguments} does that, and `prevent_destroy` does not stop it"
    ))
}

fn shrinks(edited: Located, paths: &[String]) -> Diagnostic {
    let name = if edited.part.is_empty() {
        edited.entry.to_string()
    } else {
        edited.name()
    };
    let message = format!("{} of `{name}` cannot shrink", top_level(paths));
    error(Code::NeverApplied, message)
        .note("the plan would pass, and the apply would fail")
        .help("put the old value back, or add another entry and copy the data")
}

fn skips(edited: Located, paths: &[String]) -> Diagnostic {
    let message = format!(
        "{} of `{}` can go up only one minor version at a time",
        top_level(paths),
        edited.entry
    );
    let help = "generate and apply each version in turn; if the cloud has the one before already, confirm that";
    error(Code::NeverApplied, message)
        .note("the plan would pass, and the apply would fail")
        .help(help)
}

fn stale(edited: Located, path: &str, used: &str) -> Diagnostic {
    let message = format!(
        "`{}` would stay bound to the address that `{used}` has now",
        edited.name()
    );
    error(Code::NeverApplied, message)
        .note("the apply would pass, and no later plan would show it")
        .help(format!(
            "give it the new one as `{path}` in its `args`, in the same edit"
        ))
}

fn cannot_unset(edited: Located, path: &str) -> Diagnostic {
    let unset = &edited.rule().never_unset[path];
    let name = path.trim_end_matches(".#");
    let message = format!("`{name}` cannot be taken out of `{}`", edited.entry);
    let help = unset.help.as_deref();
    error(Code::NeverApplied, message)
        .note(&unset.why)
        .help(help.unwrap_or("take it out by hand, then confirm that"))
}

fn never_applied(edited: Located, paths: &[String]) -> Diagnostic {
    let (entry, arguments) = (&edited.entry, top_level(paths));
    let message = format!("the provider never applies a change of {arguments} to `{entry}`");
    let mut help = "put the old value back".to_owned();
    if let Some(counter) = paths
        .iter()
        .find_map(|path| edited.rule().counted_by.get(path))
    {
        help += &format!(", or change `{counter}` along with it");
    }
    error(Code::NeverApplied, message).help(help)
}

/// The arguments and blocks that these paths lie in, as a list in words.
pub(super) fn top_level(paths: &[String]) -> String {
    list(top_level_names(paths))
}

pub(super) fn top_level_names<'a>(
    paths: impl IntoIterator<Item = &'a String>,
) -> BTreeSet<&'a str> {
    let names = paths
        .into_iter()
        .map(|path| path.split('.').next().unwrap_or(path));
    names.collect()
}
