//! An item's own share of its entry's `import`.

use std::sync::Arc;

use foldhash::HashSet;

use super::entry::Entry;
use crate::model::place::Place;
use crate::schema::Scope;
use crate::yaml::{Node, Pair, Value};

/// The fields, with an `import` that is given by site or by copy narrowed down to one item's.
pub(super) fn narrowed(
    entry: &Entry,
    fields: Node,
    place: &Place,
    copy: Option<&str>,
    copies: &HashSet<&str>,
) -> Node {
    let Some(written) = fields.pair("import") else {
        return fields;
    };
    let own = Pair {
        value: share(entry, &written.value, place, copy, copies).into(),
        ..written.clone()
    };
    let only_import = fields.with(Value::Map(Arc::new([own])));
    fields.without(&["import"]).overridden_by(&only_import)
}

/// Goes down through maps by site and by copy, to an ID or a map by part.
fn share(
    entry: &Entry,
    import: &Node,
    place: &Place,
    copy: Option<&str>,
    copies: &HashSet<&str>,
) -> Option<Node> {
    if import.pairs().next().is_none() {
        return Some(import.clone());
    }
    let is_by_copy = import.pairs().all(|pair| copies.contains(&*pair.key));
    if is_by_copy {
        return share(entry, import.get(copy?)?, place, copy, copies);
    }
    let keys = import.pairs().map(|pair| &*pair.key);
    let selectors: Vec<&str> = keys.filter(|key| entry.is_selector(key)).collect();
    let others = import.without(&selectors);
    let has_others = others.pairs().next().is_some();
    // A spanning entry's own ID stands beside those of its sites.
    let is_by_site = !has_others || (entry.kind.scope == Scope::Spanning && !selectors.is_empty());
    if !is_by_site {
        return Some(import.clone());
    }
    let here = selectors.iter().filter(|key| place.is_named_by(key));
    match here.max_by_key(|key| place.narrowness(key)) {
        Some(narrowest) => share(entry, import.get(narrowest)?, place, copy, copies),
        None if has_others => share(entry, &others, place, copy, copies),
        None => None,
    }
}
