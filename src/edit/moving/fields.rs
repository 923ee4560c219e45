//! An entry's fields, written so that they mean in another stack what they did in their own.

use serde_json::Value as Json;

use crate::edit::mentions;
use crate::edit::outline::{Entry, Outline};
use crate::edit::paths::NewFile;
use crate::edit::placing;
use crate::edit::reading::Reading;
use crate::edit::spot::Spot;
use crate::model::{Model, Stack};
use crate::yaml::edit::plain;

/// These tell how the objects came into the old stack.
const ORIGINS: [&str; 3] = ["import", "order", "renamed_from"];

/// With what the entry had from blueprints and defaults written out.
pub(super) fn for_stack(entry: &Entry, to: &Stack, outline: &Outline, reading: &Reading) -> Json {
    let written = match &entry.layers[..] {
        [only] if only.node.is_map() => only.node,
        _ => entry.fields,
    };
    let spot = Spot::unwritten(written);
    let (file, sources) = (to.span.file, &reading.sources);
    let mut fields = plain(&NewFile { file, sources }.fields(written, &entry.kind.paths));
    for text in spot.descendants_where(&|node| node.text().is_some_and(|it| it.contains("{stack}")))
    {
        let is_in_json = text.path.iter().any(|step| step == "json");
        if text.key() == "format" || (matches!(text.key(), "name" | "existing") && !is_in_json) {
            let filled = text
                .node
                .text()
                .unwrap_or_default()
                .replace("{stack}", &entry.stack.key);
            put(&mut fields, &text, filled);
        }
    }
    pin_mentions(&spot, entry, to, &reading.model, &mut fields);
    drop_origins(&mut fields);
    if !has_same_places(entry.stack, to) {
        let places = entry.places.iter().map(|place| outline.selector(place));
        fields["in"] = placing::one_or_many(&places.collect::<Vec<_>>());
    }
    shut_out_defaults(entry, to, outline, &mut fields);
    fields
}

fn put(fields: &mut Json, spot: &Spot, text: String) {
    let steps = spot.path.iter();
    let escaped = steps.map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1")));
    if let Some(value) = fields.pointer_mut(&escaped.collect::<String>()) {
        *value = text.into();
    }
}

/// A key gets its `STACK:` where the new stack would find another entry under it.
fn pin_mentions(spot: &Spot, entry: &Entry, to: &Stack, model: &Model, fields: &mut Json) {
    for mention in mentions::below(spot) {
        let [home] = mention.homes(model, entry.stack)[..] else {
            continue;
        };
        let is_itself = home.key == entry.stack.key && mention.names(&entry.name());
        let mut others = model.in_reach(to).filter(|other| other.key != home.key);
        if is_itself || home.key == to.key {
            put(fields, &mention.spot, mention.with_stack(None));
        } else if others.any(|other| mention.is_key_of(other)) {
            put(fields, &mention.spot, mention.with_stack(Some(&home.key)));
        }
    }
}

/// From the entry and from its overrides.
fn drop_origins(fields: &mut Json) {
    let Some(fields) = fields.as_object_mut() else {
        return;
    };
    fields.retain(|key, _| !ORIGINS.contains(&key.as_str()));
    for key in ["per_region", "per_copy"] {
        if let Some(overrides) = fields.get_mut(key).and_then(Json::as_object_mut) {
            overrides.values_mut().for_each(drop_origins);
            overrides.retain(|_, it| it.as_object().is_none_or(|it| !it.is_empty()));
            if overrides.is_empty() {
                fields.shift_remove(key);
            }
        }
    }
}

fn has_same_places(a: &Stack, b: &Stack) -> bool {
    let ids = a.places.iter().map(|place| &place.id);
    ids.eq(b.places.iter().map(|place| &place.id))
}

/// A null keeps out each default of the new stack that the entry did not have.
fn shut_out_defaults(entry: &Entry, to: &Stack, outline: &Outline, fields: &mut Json) {
    let owners = outline.owners.iter();
    for owner in owners.filter(|owner| owner.stacks.iter().any(|stack| stack.key == to.key)) {
        let Some(defaults) = owner.spot.follow(&["defaults", &entry.kind.name]) else {
            continue;
        };
        for pair in defaults.node.pairs() {
            if fields.get(&*pair.key).is_none() {
                fields[&*pair.key] = Json::Null;
            }
        }
    }
}
