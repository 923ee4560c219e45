//! Changes to a YAML file that touch only the lines that they must.
//!
//! Every change is made twice: to the text, and to the plain value. The new text is accepted only
//! if it reads back as that value, so an odd layout or a shared anchor can cause a refusal but
//! never a wrong file.

mod draft;
mod splice;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use serde_json::Value as Json;

use super::{Node, Value, parse, write};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::source::Span;
use draft::Draft;

/// A path has a key for each map and an index, in digits, for each list.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub path: Vec<String>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Creates the maps on the way. A new key goes last; text keeps the quotes of what it replaces.
    Set(Json),
    /// The same, but a new key goes first.
    SetFirst(Json),
    /// Adds to a list. Nothing, or a lone value, becomes a list.
    Append(Json),
    /// Takes out a key or a list item.
    Remove,
    RenameKey(String),
}

impl Edit {
    pub fn new(path: &[impl AsRef<str>], action: Action) -> Self {
        Self {
            path: path.iter().map(|step| step.as_ref().to_owned()).collect(),
            action,
        }
    }

    /// The same edit where the value is written, which for an alias or a merge is the anchor.
    fn at_anchor(&self, root: &Node) -> Self {
        let origin =
            follow(root, &self.path).and_then(|(span, node)| match (&self.action, node.items()) {
                (Action::Append(_), [first, ..]) => {
                    Some(path_to(root, first.span)?.split_last()?.1.to_vec())
                }
                _ => path_to(root, span),
            });
        Self {
            path: origin.unwrap_or_else(|| self.path.clone()),
            action: self.action.clone(),
        }
    }

    fn refusal(&self, root: &Node) -> Diagnostic {
        let path = self.path.join(".");
        let nearest = (1..=self.path.len())
            .rev()
            .find_map(|length| follow(root, &self.path[..length]));
        let by_hand = match &self.action {
            Action::Set(value) | Action::SetFirst(value) => {
                format!("set it to `{}`", write::flow(value))
            }
            Action::Append(value) => format!("add `{}` to it", write::flow(value)),
            Action::Remove => "remove it".to_owned(),
            Action::RenameKey(name) => format!("rename it to `{name}`"),
        };
        error(
            Code::EditByHand,
            format!("`{path}` cannot be edited without changing something else"),
        )
        .at(nearest.map_or(root.span, |(span, _)| span))
        .note("an anchor, an alias or `<<` shares it, or it is written in an unusual way")
        .help(format!(
            "{by_hand} by hand, or write out what it shares and run the command again"
        ))
    }
}

/// Makes all of the edits or none. Every path names a place in `text` as it is now.
/// `file` is the number by which a refusal names the text.
pub fn apply(text: &str, file: u32, edits: &[Edit]) -> Result<String, Box<Diagnostic>> {
    let mut problems = Diagnostics::default();
    let Some(root) = parse(text, file, &mut problems).filter(|_| !problems.has_errors()) else {
        return Err(problems.into_sorted().swap_remove(0).into());
    };
    // When all the users of an anchor change alike, the anchor is the one place to edit.
    let mut at_anchors: Vec<Edit> = Vec::new();
    for edit in edits {
        let moved = edit.at_anchor(&root);
        if !at_anchors.contains(&moved) {
            at_anchors.push(moved);
        }
    }
    let attempt = |made: &[Edit], meant: &[Edit]| attempt(text, &root, made, meant);
    attempt(&at_anchors, edits)
        .or_else(|| attempt(edits, edits))
        .ok_or_else(|| {
            let fails_alone = |edit: &&Edit| {
                let alone = std::slice::from_ref(*edit);
                attempt(alone, alone).is_none()
            };
            edits
                .iter()
                .find(fails_alone)
                .unwrap_or(&edits[0])
                .refusal(&root)
                .into()
        })
}

/// The path of the key or value that is written at `span`.
pub fn path_to(node: &Node, span: Span) -> Option<Vec<String>> {
    let mut children = children(node).filter(|(_, at, _)| node.span.contains(*at));
    let (step, at, child) =
        children.find(|(_, at, child)| *at == span || child.span.contains(span))?;
    let mut path = if at == span || child.span == span {
        Vec::new()
    } else {
        path_to(child, span)?
    };
    path.insert(0, step);
    Some(path)
}

/// The text after `made`, if it means what `meant` asks for.
fn attempt(text: &str, root: &Node, made: &[Edit], meant: &[Edit]) -> Option<String> {
    let mut intended = plain(root);
    for edit in last_first(root, meant) {
        change(&mut intended, &edit.path, &edit.action)?;
    }
    let mut draft = Draft::new(text, root);
    for edit in last_first(root, made) {
        draft.make(edit)?;
    }
    let (text, root) = draft.finish()?;
    let mut found = plain(&root);
    // A top-level `x-` key only holds anchors, and means nothing by itself.
    for pairs in [&mut found, &mut intended]
        .into_iter()
        .filter_map(Json::as_object_mut)
    {
        pairs.retain(|key, _| !key.starts_with("x-"));
    }
    same(&found, &intended).then_some(text)
}

/// In this order, no edit moves what a later one names.
fn last_first<'a>(root: &Node, edits: &'a [Edit]) -> Vec<&'a Edit> {
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_cached_key(|edit| {
        let mut node = root;
        let positions = edit.path.iter().map_while(|step| {
            let (position, _, next) = child(node, step)?;
            node = next;
            Some(position)
        });
        let positions: Vec<usize> = positions.collect();
        // A map gains its new keys before it can be renamed.
        (
            Reverse(positions.clone()),
            positions.len() == edit.path.len(),
        )
    });
    edits
}

/// Each child's step, the span that stands for it (a key's, or an item's own), and its value.
fn children(node: &Node) -> impl Iterator<Item = (String, Span, &Node)> {
    let pairs = node
        .all_pairs()
        .iter()
        .map(|pair| (pair.key.to_string(), pair.span, &pair.value));
    pairs.chain(
        node.items()
            .iter()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item.span, item)),
    )
}

/// The same for one child, with its position in place of its step.
fn child<'a>(node: &'a Node, step: &str) -> Option<(usize, Span, &'a Node)> {
    match node
        .all_pairs()
        .iter()
        .enumerate()
        .find(|(_, pair)| &*pair.key == step)
    {
        Some((position, pair)) => Some((position, pair.span, &pair.value)),
        None => step
            .parse()
            .ok()
            .and_then(|at: usize| node.items().get(at).map(|item| (at, item.span, item))),
    }
}

fn follow<'a>(root: &'a Node, path: &[String]) -> Option<(Span, &'a Node)> {
    path.iter().try_fold((root.span, root), |(_, node), step| {
        child(node, step).map(|(_, at, next)| (at, next))
    })
}

/// The value of a node, with the keys that are set to null.
pub fn plain(node: &Node) -> Json {
    match &node.value {
        Value::List(items) => items.iter().map(plain).collect(),
        Value::Map(pairs) => pairs
            .iter()
            .map(|pair| (&*pair.key, plain(&pair.value)))
            .collect(),
        _ => node.to_json(),
    }
}

fn change(value: &mut Json, path: &[String], action: &Action) -> Option<()> {
    if value.is_null() && !path.is_empty() {
        *value = Json::Object(Default::default());
    }
    match (path, action, value) {
        ([], Action::Set(new) | Action::SetFirst(new), value) => *value = new.clone(),
        ([], Action::Append(new), Json::Array(items)) => items.push(new.clone()),
        ([], Action::Append(new), value) => {
            *value = Some(value.take())
                .into_iter()
                .filter(|old| !old.is_null())
                .chain([new.clone()])
                .collect();
        }
        ([key], Action::Remove, Json::Object(pairs)) => drop(pairs.shift_remove(key)?),
        ([index], Action::Remove, Json::Array(items)) => {
            items.remove(index.parse().ok().filter(|&index| index < items.len())?);
        }
        ([key], Action::RenameKey(name), Json::Object(pairs)) => {
            let position = pairs.keys().position(|other| other == key)?;
            let value = pairs
                .shift_remove(key)
                .filter(|_| !pairs.contains_key(name))?;
            pairs.shift_insert(position, name.clone(), value);
        }
        ([key, rest @ ..], _, Json::Object(pairs)) => {
            change(pairs.entry(key).or_insert(Json::Null), rest, action)?;
        }
        ([index, rest @ ..], _, Json::Array(items)) => {
            change(items.get_mut(index.parse::<usize>().ok()?)?, rest, action)?;
        }
        _ => return None,
    }
    Some(())
}

/// Equality, but for a number such as `1.0`, which our parser keeps as the text typed.
fn same(found: &Json, intended: &Json) -> bool {
    match (found, intended) {
        (Json::String(text), Json::Number(number)) => *text == number.to_string(),
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => found == intended,
    }
}
