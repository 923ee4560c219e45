//! What the catalog lets an editor offer for an account: subsidiaries, presets and regions.

use serde_json::{Value, json};

use super::choices::{any_case, one_of};
use crate::catalog::{self, CLOUDS, Region};
use crate::schema::embedded::merge_missing;

/// Adds to the schema of an account.
pub(super) fn offer_catalog(account: &mut Value) {
    let subsidiaries: Vec<&str> = catalog::subsidiaries().collect();
    let presets: Vec<&String> = catalog::presets().map(|preset| &preset.name).collect();
    merge_missing(
        &mut account["properties"]["subsidiary"],
        one_of(
            &subsidiaries,
            "an OVHcloud subsidiary, such as FR, CA or US",
        ),
    );
    merge_missing(
        &mut account["properties"]["preset"],
        one_of(&presets, "a known cloud; for another, give `auth_url`"),
    );

    let mut rules = Vec::new();
    for cloud in CLOUDS.iter() {
        for endpoint in &cloud.endpoints {
            let codes: Vec<&str> = endpoint.subsidiaries.iter().map(String::as_str).collect();
            let reached = cloud.regions.iter().filter(|it| it.realm == endpoint.realm);
            rules.push(regions_when(account, "subsidiary", &codes, reached));
        }
        for preset in &cloud.presets {
            rules.push(regions_when(
                account,
                "preset",
                &[&preset.name],
                &preset.regions,
            ));
        }
        if cloud.endpoints.is_empty() && !cloud.regions.is_empty() {
            rules.push(regions_when(
                account,
                "cloud",
                &[&cloud.name],
                &cloud.regions,
            ));
        }
    }
    account["allOf"] = rules.into();
}

/// An account whose `key` has one of these values reaches these regions. A region that it
/// declares is a map, and passes.
fn regions_when<'a>(
    account: &Value,
    key: &str,
    values: &[&str],
    regions: impl IntoIterator<Item = &'a Region>,
) -> Value {
    let regions = Vec::from_iter(regions);
    let names: Vec<&String> = regions.iter().map(|region| &region.name).collect();
    let expected = "a region of this account; declare a new one as {name: X, country: FR}";
    let mut items = one_of(&names, expected);
    let open = regions.iter().filter(|region| !region.legacy);
    items["examples"] = open.map(|region| region.name.as_str()).collect();
    let condition = json!({"type": "string", "pattern": any_case(values)});
    json!({
        "if": {"required": [key], "properties": described(account, key, condition)},
        "then": {"properties": described(account, "regions", json!({"items": items}))},
    })
}

/// Repeats the key's description, since an editor may show that of any schema which matches.
fn described(account: &Value, key: &str, mut schema: Value) -> Value {
    schema["description"] = account["properties"][key]["description"].clone();
    json!({key: schema})
}
