//! What `renamed_from` says that an item was: `[KIND.]KEY[.COPY][.PART]`.

use crate::model::{Item, Stack};
use crate::names::EntryName;
use crate::schema;
use crate::source::Span;
use crate::yaml::Node;

pub(super) struct Former {
    pub entry: EntryName,
    /// The names after the key. Only the old record can tell a copy's from a part's.
    pub within: Vec<String>,
    /// It is said of one copy, under `per_copy`.
    pub is_of_one_copy: bool,
    /// The former entry stays, and lists something as `unknown`, where the item has no such list.
    pub leaves_unknown: bool,
    pub span: Span,
}

/// What the item's own copy says, and then what its entry says.
pub(super) fn formers(stack: &Stack, item: &Item) -> Vec<Former> {
    let Some(own) = item.fields.get("renamed_from") else {
        return Vec::new();
    };
    let entry = stack.entry(&item.kind.name, &item.key);
    let of_entry = entry.and_then(|entry| entry.pair.value.get("renamed_from"));
    let of_copy = Some(own).filter(|own| of_entry.is_none_or(|it| it.span != own.span));
    let said = [(of_copy, true), (of_entry, false)].into_iter();
    said.filter_map(|(node, is_of_one_copy)| parse(node?, stack, item, is_of_one_copy))
        .collect()
}

fn parse(node: &Node, stack: &Stack, item: &Item, is_of_one_copy: bool) -> Option<Former> {
    let names: Vec<&str> = node.text()?.split('.').collect();
    let (kind, key, within) = match &names[..] {
        [kind, key, within @ ..] if schema::kind(kind).is_some() => (*kind, key, within),
        [key, within @ ..] => (item.kind.name.as_str(), key, within),
        [] => return None,
    };
    let former = stack.entry(kind, key).filter(|_| kind == item.kind.name);
    let has_unknown = former.is_some_and(|it| !it.pair.value.items_of("unknown").is_empty());
    Some(Former {
        leaves_unknown: has_unknown && !item.fields.has("unknown"),
        entry: EntryName::new(kind, key),
        within: within.iter().map(|&name| name.to_owned()).collect(),
        is_of_one_copy,
        span: node.span,
    })
}
