//! The lifecycle table, held against the providers' schemas.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::support::{Engine, Root, schemas};

#[test]
#[ignore = "needs tests/e2e/run"]
fn every_type_and_argument_in_the_table_exists() {
    let mut rows = rows_without_a_cloud();
    for provider in ["openstack", "ovh", "ibm"] {
        rows.extend(schemas::of(provider).as_object().unwrap().clone());
    }
    let rows = Value::Object(rows);
    let block_of = |name: &str| &rows[name];
    let (mut missing, mut not_kept, mut checked) = (Vec::new(), Vec::new(), 0);
    for file in fs::read_dir(schemas::folder()).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "yaml") {
            continue;
        }
        let mut table: serde_yaml::Value =
            serde_yaml::from_slice(&fs::read(path).unwrap()).unwrap();
        table.apply_merge().unwrap();
        let table: BTreeMap<String, Value> =
            serde_yaml::from_value(table["types"].clone()).unwrap_or_default();
        // `module` stands for a call of a module, which has no schema.
        for (name, rule) in table.iter().filter(|(name, _)| *name != "module") {
            let lookup = &rows[format!("data.{name}")];
            for path in texts(&rule["routes"]["lookup"])
                .into_iter()
                .flat_map(placeholders)
            {
                missing.extend((!has(lookup, path)).then(|| format!("data.{name}.{path}")));
            }
            let mut fields = rule.as_object().unwrap().keys();
            let suits_a_lookup =
                fields.all(|field| field == "routes" || field == "in_storage_region");
            if suits_a_lookup && rule["routes"]["read"].is_null() && !lookup.is_null() {
                continue;
            }
            // These have no shape, or only that of a data source.
            if block_of(name).is_null()
                && rule["unstudied"] == true
                && (!lookup.is_null() || name.starts_with("ibm_") || name.starts_with("random_"))
            {
                continue;
            }
            // The provider keeps a value only where it may compute one.
            for path in texts(&rule["kept_when_unset"]) {
                let field = field(block_of(name), path);
                not_kept.extend(
                    (field["syntax"] != "block" && field["computed"] != true)
                        .then(|| format!("{name}.{path}")),
                );
            }
            let users = ["held_by", "named_by", "name_kept_by"]
                .into_iter()
                .flat_map(|field| rule[field].as_object())
                .flatten();
            for (user, paths) in users {
                let unknown = texts(paths)
                    .into_iter()
                    .filter(|path| !has(block_of(user), path));
                missing.extend(unknown.map(|path| format!("{user}.{path}")));
            }
            missing.extend(block_of(name).is_null().then(|| name.clone()));
            for path in rule
                .as_object()
                .unwrap()
                .iter()
                .flat_map(|(field, value)| paths(field, value))
            {
                checked += 1;
                missing.extend((!has(block_of(name), &path)).then(|| format!("{name}.{path}")));
            }
        }
    }
    assert!(missing.is_empty(), "not in the schemas: {missing:#?}");
    assert!(not_kept.is_empty(), "not computed: {not_kept:#?}");
    assert!(checked > 250, "only {checked} arguments were found");
}

/// The arguments that one field of a rule names, each as its path from the resource.
fn paths(field: &str, value: &Value) -> Vec<String> {
    let Some(block) = value["block"].as_str() else {
        let arguments = arguments(field, value).into_iter();
        return arguments.map(str::to_owned).collect();
    };
    ["through", "when", "unless"]
        .into_iter()
        .flat_map(|key| texts(&value[key]))
        .map(|argument| format!("{block}.{argument}"))
        .collect()
}

/// The arguments of a field that is not about one block. A new field has to be sorted in here.
fn arguments<'a>(field: &str, value: &'a Value) -> Vec<&'a str> {
    match field {
        "unstudied" | "in_storage_region" | "order_plan" | "holds" | "makes_secret"
        | "region_check" | "adopt" | "protect" | "ordered" | "destroy_last" | "held_by"
        | "named_by" | "name_kept_by" | "only_joins" => Vec::new(),
        "never_unset" => {
            let paths = value.as_object().unwrap().iter();
            paths
                .flat_map(|(path, unset)| [vec![path.as_str()], texts(&unset["unless"])].concat())
                .collect()
        }
        "replaces"
        | "rebuilds"
        | "never_applied"
        | "grows_only"
        | "kept_when_unset"
        | "spans"
        | "secrets"
        | "replaces_when_toggled"
        | "grows_by_one"
        | "restated"
        | "name_in"
        | "holds_states" => texts(value),
        "counted_by" | "repeats" => {
            let pairs = value.as_object().unwrap().iter();
            pairs
                .flat_map(|(blocks, counter)| [blocks.as_str(), counter.as_str().unwrap()])
                .collect()
        }
        "values" | "unique" | "cautions_if" => {
            let rows = value.as_array().unwrap().iter();
            rows.flat_map(|row| {
                ["args", "with", "unless", "edited"]
                    .map(|key| texts(&row[key]))
                    .concat()
            })
            .collect()
        }
        "cautions" | "spellings" | "tracks" | "ranks" => value
            .as_object()
            .unwrap()
            .keys()
            .map(String::as_str)
            .collect(),
        "ignore" | "ignore_imported" => {
            let ignores = value.as_array().unwrap().iter();
            ignores
                .flat_map(|ignore| [texts(&ignore["args"]), texts(&ignore["when"])].concat())
                .collect()
        }
        "import" => texts(&value["id"])
            .into_iter()
            .flat_map(placeholders)
            .chain(texts(&value["is"]))
            .collect(),
        "routes" => {
            let routes = ["read", "create", "update", "delete"]
                .into_iter()
                .flat_map(|verb| texts(&value[verb]));
            routes.flat_map(placeholders).collect()
        }
        _ => panic!("this test does not know the field `{field}`"),
    }
}

fn texts(value: &Value) -> Vec<&str> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
        .collect()
}

/// `{id}` is the user's ID, and no argument.
fn placeholders(pattern: &str) -> impl Iterator<Item = &str> {
    pattern
        .split('{')
        .skip(1)
        .map(|piece| piece.split('}').next().unwrap())
        .filter(|name| *name != "id")
}

fn has(row: &Value, path: &str) -> bool {
    !field(row, path).is_null()
}

/// Null if the row has none at this path.
fn field<'a>(row: &'a Value, path: &str) -> &'a Value {
    let names = path.trim_end_matches(".#").split('.');
    names.fold(row, |outer, name| {
        &outer["fields"][name.split('[').next().unwrap()]
    })
}

/// The types of `hashicorp/time` and of the engine's own provider, as the tables would have them.
fn rows_without_a_cloud() -> Map<String, Value> {
    let folder = TempDir::new().unwrap();
    let code = "resource \"terraform_data\" \"a\" {}\nresource \"time_static\" \"a\" {}\n";
    fs::write(folder.path().join("main.tf"), code).unwrap();
    let root = Root::new(Engine::Tofu, folder.path());
    root.init();
    let dump = root.run(&["providers", "schema", "-json"]).json();
    let mut rows = Map::new();
    for provider in dump["provider_schemas"].as_object().unwrap().values() {
        for (name, schema) in provider["resource_schemas"].as_object().unwrap() {
            rows.insert(
                name.clone(),
                json!({"fields": schema["block"]["attributes"]}),
            );
        }
    }
    rows
}
