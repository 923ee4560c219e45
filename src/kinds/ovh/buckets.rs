//! `buckets`.

use std::net::Ipv4Addr;

use super::members;
use crate::diagnostic::{Code, error};
use crate::kinds::Scope;

pub fn prepare(scope: &mut Scope) {
    let fields = scope.fields;
    match scope
        .region()
        .filter(|region| region.is_local_zone() && region.storage.is_none())
    {
        Some(region) => scope.set("storage_region", region.name.as_str()),
        None => scope.need_storage_region(),
    }
    // No bucket's name has capitals, and `{region}` does.
    let name = scope.item.name.to_ascii_lowercase();
    if !is_bucket_name(&name) {
        let problem = error(
            Code::InvalidName,
            format!("`{name}` cannot be the name of a bucket"),
        );
        let help = "give it a `name` of 3 to 63 letters, digits, `-` and `.`, with a letter or digit at each end";
        scope.report(
            problem
                .at(fields.get("name").map_or(scope.item.span, |name| name.span))
                .help(help),
        );
    }
    scope.set("name", name);
    if scope.item.is_existing() {
        return;
    }
    let is_us = scope
        .account()
        .endpoint
        .is_some_and(|endpoint| endpoint.realm == "us");
    scope.claim_name(if is_us { "OVHcloud US" } else { "OVHcloud" });
    versioning(scope);
    if let Some(region) = fields
        .get("replicate_to")
        .and_then(|replica| replica.get("region"))
    {
        let region = scope.copy_region(region);
        scope.set("replica_region", region);
    }
    scope.set("users", members(fields.get("users")));
}

fn is_bucket_name(name: &str) -> bool {
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    (3..=63).contains(&name.len())
        && name.split('.').all(is_label)
        && name.parse::<Ipv4Addr>().is_err()
}

fn versioning(scope: &mut Scope) {
    let written = scope.fields.get("versioning");
    let needing = ["object_lock", "replicate_to"]
        .into_iter()
        .find_map(|key| scope.fields.pair(key));
    let status = match written.map(|written| written.boolean()) {
        Some(Some(true)) => Some("enabled"),
        Some(Some(false)) => Some("disabled"),
        Some(None) => Some("suspended"),
        None => needing.map(|_| "enabled"),
    };
    if let Some((written, needing)) = written.zip(needing).filter(|_| status != Some("enabled")) {
        let problem = error(
            Code::ConflictingKeys,
            format!("`{}` needs versioning", needing.key),
        )
        .at(written.span);
        scope.report(
            problem
                .label(needing.span, "needed for this")
                .help("write `versioning: true`"),
        );
    }
    scope.set("versioning", status);
}
