//! Makes a set of edits to a file, and proves the result.
//!
//! Every edit is made twice: to the text, and to the plain value. The new text is accepted only
//! if it reads back as that value, so an odd layout or a shared anchor can cause a refusal but
//! never a wrong file.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::action::{Edit, YamlEdit};
use super::meaning::{change, is_same_file, plain};
use super::text::EditedText;
use super::tree::{Tree, path_to};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::yaml::parse::parse;

/// Makes all of the edits or none. Every path leads through `text` as it is now.
/// `file` is the number by which a refusal names the text.
pub fn apply(text: &str, file: u32, edits: &[Edit]) -> Result<String, Box<Diagnostic>> {
    let mut problems = Diagnostics::default();
    let tree = match parse(text, file, &mut problems) {
        Some(root) if !problems.has_errors() => Tree::new(root),
        _ => return Err(problems.into_sorted().swap_remove(0).into()),
    };
    // When all the users of an anchor change alike, the anchor is the one thing to edit.
    let mut at_anchors: Vec<Edit> = edits.iter().map(|edit| at_anchor(edit, &tree)).collect();
    let mut seen = HashSet::new();
    at_anchors.retain(|edit| seen.insert(edit.clone()));
    if let Some(edited) = attempt(text, &tree, &at_anchors, edits) {
        return Ok(edited);
    }
    // Otherwise each user gets a value of its own.
    if let Some(edited) = attempt(text, &tree, edits, edits) {
        return Ok(edited);
    }
    let failing = edits
        .chunks(1)
        .find(|one| attempt(text, &tree, one, one).is_none());
    Err(refusal(&failing.unwrap_or(edits)[0], &tree).into())
}

/// The same edit where its value is written, which for an alias or a merge is the anchor.
fn at_anchor(edit: &Edit, tree: &Tree) -> Edit {
    Edit {
        path: anchor_path(edit, tree).unwrap_or_else(|| edit.path.clone()),
        action: edit.action.clone(),
    }
}

/// `None` if the value is written at the edit's own path, or nowhere yet.
fn anchor_path(edit: &Edit, tree: &Tree) -> Option<Vec<String>> {
    let steps = tree.follow(&edit.path);
    if steps.len() < edit.path.len() {
        return None;
    }
    let target = steps.last()?;
    // An alias of a list stands elsewhere than its items, and they show where the anchor is.
    let first_item = match edit.action {
        YamlEdit::Append(_) => target.node.items().first(),
        _ => None,
    };
    let span = first_item.map_or(target.head, |item| item.span);
    let is_written_here = steps
        .iter()
        .all(|step| step.head == span || step.node.span.contains(span));
    if is_written_here {
        return None;
    }
    let mut path = path_to(&tree.root, span)?;
    if first_item.is_some() {
        path.pop();
    }
    Some(path)
}

/// The text after the edits in `made`, if it means what those in `meant` ask for.
fn attempt(text: &str, tree: &Tree, made: &[Edit], meant: &[Edit]) -> Option<String> {
    let mut intended = plain(&tree.root);
    for edit in last_first(tree, meant) {
        change(&mut intended, &edit.path, &edit.action)?;
    }
    let mut edited = EditedText::new(text, &tree.root);
    edited.make_all(last_first(tree, made))?;
    is_same_file(plain(edited.root()), intended).then(|| edited.into_text())
}

/// From the end of the file to its start, so that no edit moves what a later one names.
fn last_first<'a>(tree: &Tree, edits: &'a [Edit]) -> Vec<&'a Edit> {
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_cached_key(|edit| {
        let positions: Vec<usize> = tree
            .follow(&edit.path)
            .iter()
            .map(|child| child.position)
            .collect();
        // A map gains its new keys first, since an edit to the map itself may rename it.
        let exists = positions.len() == edit.path.len();
        (Reverse(positions), exists)
    });
    edits
}

fn refusal(edit: &Edit, tree: &Tree) -> Diagnostic {
    let nearest = tree
        .follow(&edit.path)
        .last()
        .map_or(tree.root.span, |child| child.head);
    let message = format!(
        "`{}` cannot be edited without changing something else",
        edit.path.join(".")
    );
    error(Code::EditByHand, message)
        .at(nearest)
        .note("an anchor, an alias or `<<` shares it, or it is written in an unusual way")
        .help(format!(
            "{} by hand, or write out what it shares and run the command again",
            edit.action.in_words()
        ))
}
