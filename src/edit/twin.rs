//! `--like`: an entry's fields at the old site, made fit for the new one.

use std::collections::HashSet;
use std::net::IpAddr;

use super::arrival::Arrival;
use super::assignment::FieldName;
use super::outline::Outline;
use super::overrides::fields_at;
use super::spot::Spot;
use crate::model::Place;
use crate::names::Reference;
use crate::providers::is_uuid;
use crate::schema::Scope;
use crate::yaml::{Node, Value};

/// The cloud does not read these, so an ID in them is only text.
const FREE_TEXT: [&str; 7] = [
    "annotations",
    "description",
    "labels",
    "metadata",
    "settings",
    "tags",
    "user_data",
];

/// What could not be copied as it was.
#[derive(Default)]
pub struct Uncarried {
    /// IDs of objects in the old region.
    pub ids: Vec<FieldName>,
    /// Availability zones, where the new region has none to choose.
    pub zones: Vec<FieldName>,
}

pub fn copy(arrival: &mut Arrival, old: &Place, outline: &Outline, uncarried: &mut Uncarried) {
    let fields = without_imports(&fields_at(arrival.entry, old));
    // What another site says too is not the old site's own, and means the same from anywhere.
    let others = arrival.siblings.iter().filter(|(at, _)| at.id != old.id);
    let shared: HashSet<String> = others
        .flat_map(|(_, fields)| fields.texts())
        .map(str::to_owned)
        .collect();
    arrival.wanted = fields.clone();
    let whole = Spot::unwritten(&fields);
    for (spot, reference) in whole.references() {
        if !spot.node.text().is_some_and(|text| shared.contains(text))
            && let Some(reference) = at_twin(reference, arrival, old, outline)
        {
            arrival.set(&spot.path, &reference.to_string().into());
        }
    }
    for spot in whole.descendants() {
        let Some(text) = spot.node.text().filter(|text| !shared.contains(*text)) else {
            continue;
        };
        if arrival.is_stated(&spot.path) || spot.path.iter().any(|it| FREE_TEXT.contains(&&**it)) {
            continue;
        }
        let is_found_by_address = spot.key() == "existing" && text.parse::<IpAddr>().is_ok();
        if is_id(text) || is_found_by_address {
            uncarried.ids.push(arrival.field(&spot.path));
        } else if let Some(zone) = zone_like(text, old, arrival.site) {
            if zone.is_null() {
                uncarried.zones.push(arrival.field(&spot.path));
            }
            arrival.set(&spot.path, &zone);
        } else if matches!(spot.key(), "name" | "existing")
            && spot.node.boolean().is_none()
            && arrival.entry.kind.scope != Scope::Spanning
        {
            arrival.set(&spot.path, &name_like(text, old, arrival.site).into());
        }
    }
}

/// Makes a name that must be unique differ from the old site's.
pub fn add_region_to_name(arrival: &mut Arrival) {
    let name = arrival.wanted.text_of("name").unwrap_or(arrival.entry.key);
    let region = arrival.site.region_name().unwrap_or_default();
    let name = format!("{name}-{}", region.to_lowercase());
    arrival.set(&["name".to_owned()], &name.into());
}

/// A UUID, also after a prefix such as `r006-`.
pub fn is_id(text: &str) -> bool {
    const LONGEST_PREFIX: usize = 5;
    const UUID: usize = 36;
    let start = text.len().checked_sub(UUID);
    let start = start.filter(|&start| start <= LONGEST_PREFIX);
    start
        .and_then(|start| text.get(start..))
        .is_some_and(is_uuid)
}

fn without_imports(fields: &Node) -> Node {
    fields.map_children(|pair, value| match pair {
        Some(pair) if &*pair.key == "per_copy" => {
            value.map_children(|_, copy| copy.without(&["import"]))
        }
        _ => value.clone(),
    })
}

/// A reference from the old site to itself, as one from the new site to itself.
fn at_twin(
    reference: Reference,
    arrival: &Arrival,
    old: &Place,
    outline: &Outline,
) -> Option<Reference> {
    let selector = reference.site.as_deref()?;
    let targets = outline.referents(arrival.entry.stack, &reference);
    let is_at = |site: &Place| targets.iter().any(|target| target.is_at(&site.id));
    let is_at_both = is_at(old) && is_at(arrival.site);
    // An account's key names the whole of an entry that spans sites.
    let names_old = old.is_named_by(selector) && old.narrowness(selector) > 0;
    (is_at_both && names_old).then(|| Reference {
        site: Some(outline.selector(arrival.site)),
        ..reference
    })
}

/// If the text is a zone of the old region: the new one's in the same position, or null.
fn zone_like(text: &str, old: &Place, new: &Place) -> Option<Node> {
    let mut old_zones = old.region.as_ref()?.zones.iter();
    let position = old_zones.position(|zone| zone.eq_ignore_ascii_case(text))?;
    Some(match new.region.as_ref()?.zones.get(position) {
        Some(zone) => zone.as_str().into(),
        None => Node::new(Value::Null),
    })
}

/// A name that holds the old region's as a word of its own gets the new one's, in the same case.
fn name_like(name: &str, old: &Place, new: &Place) -> String {
    let [old, new] = [old, new].map(|place| place.region_name().unwrap_or_default());
    let spellings = [
        (old.to_lowercase(), new.to_lowercase()),
        (old.to_owned(), new.to_owned()),
    ];
    for (old, new) in spellings {
        if let Some((before, after)) = name.split_once(&old)
            && !before.ends_with(char::is_alphanumeric)
            && !after.starts_with(char::is_alphanumeric)
        {
            return format!("{before}{new}{after}");
        }
    }
    name.to_owned()
}
