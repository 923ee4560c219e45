//! What an edit means: the same change, made to a plain value that has no layout to keep.

use serde_json::{Map, Value as Json};

use super::action::YamlEdit;
use crate::yaml::node::{Node, Value};

/// The value of a node, with the keys that are set to null.
pub fn plain(node: &Node) -> Json {
    match &node.value {
        Value::List(items) => items.iter().map(plain).collect(),
        Value::Map(pairs) | Value::Computed(pairs) => pairs
            .iter()
            .map(|pair| (&*pair.key, plain(&pair.value)))
            .collect(),
        _ => node.to_json(),
    }
}

/// `None` if the path or the action does not fit the value.
pub fn change(value: &mut Json, path: &[String], action: &YamlEdit) -> Option<()> {
    let Some((step, rest)) = path.split_first() else {
        return change_itself(value, action);
    };
    if value.is_null() {
        *value = Json::Object(Map::new());
    }
    match value {
        Json::Object(pairs) => match action {
            YamlEdit::Remove if rest.is_empty() => pairs.shift_remove(step).map(drop),
            YamlEdit::RenameKey(name) if rest.is_empty() => rename_key(pairs, step, name),
            _ => change(pairs.entry(step).or_insert(Json::Null), rest, action),
        },
        Json::Array(items) => {
            let index = step.parse().ok().filter(|&index| index < items.len())?;
            if rest.is_empty() && *action == YamlEdit::Remove {
                items.remove(index);
                return Some(());
            }
            change(&mut items[index], rest, action)
        }
        _ => None,
    }
}

fn change_itself(value: &mut Json, action: &YamlEdit) -> Option<()> {
    match action {
        YamlEdit::Set(new) | YamlEdit::SetFirst(new) | YamlEdit::SetInStyle(new) => {
            *value = new.clone()
        }
        YamlEdit::Append(new) => {
            let mut items = match value.take() {
                Json::Array(items) => items,
                Json::Null => Vec::new(),
                lone => vec![lone],
            };
            items.push(new.clone());
            *value = Json::Array(items);
        }
        YamlEdit::Clear => *value = Json::Null,
        YamlEdit::Remove | YamlEdit::RenameKey(_) => return None,
    }
    Some(())
}

fn rename_key(pairs: &mut Map<String, Json>, old: &str, new: &str) -> Option<()> {
    let position = pairs.keys().position(|key| key == old)?;
    let value = pairs.shift_remove(old)?;
    if pairs.contains_key(new) {
        return None;
    }
    pairs.shift_insert(position, new.to_owned(), value);
    Some(())
}

/// Whether two files mean the same. A top-level `x-` key only holds anchors, and does not count.
pub fn is_same_file(mut found: Json, mut intended: Json) -> bool {
    for file in [&mut found, &mut intended] {
        if let Some(pairs) = file.as_object_mut() {
            pairs.retain(|key, _| !key.starts_with("x-"));
        }
    }
    is_same(&found, &intended)
}

/// Equality, but for a number such as `1.0`, which our parser keeps as the text typed.
fn is_same(found: &Json, intended: &Json) -> bool {
    match (found, intended) {
        (Json::String(text), Json::Number(number)) => *text == number.to_string(),
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => found == intended,
    }
}
