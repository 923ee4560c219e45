//! The forecast against the real OpenStack provider's plan, for each plain argument of each type.
//!
//! Nothing is applied. The state is made up from the plan that would create the resources.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Map, Value, json};

use crate::estate::Estate;
use crate::inventories::{HEAD, OTHER_UUID, UUID};
use crate::project::Project;
use crate::support::{Engine, Root, both_engines, schemas};

both_engines!(the_forecast_is_the_plan_for_every_argument);

/// Where the forecast is not the plan on purpose: the type, the argument and the reason.
const DIFFERENCES: &[(&str, &str, &str)] = &[
    (
        "openstack_compute_instance_v2",
        "security_groups",
        "refused: the instance would keep its groups",
    ),
    (
        "openstack_compute_volume_attach_v2",
        "device",
        NEVER_APPLIED,
    ),
    (
        "openstack_lb_listener_v2",
        "client_authentication",
        "the provider takes NONE for unset",
    ),
    (
        "openstack_networking_floatingip_v2",
        "subnet_id",
        NEVER_APPLIED,
    ),
    (
        "openstack_networking_floatingip_v2",
        "subnet_ids",
        NEVER_APPLIED,
    ),
    (
        "openstack_networking_port_v2",
        "security_group_ids",
        "refused: the port would be in no group",
    ),
    (
        "openstack_networking_router_v2",
        "external_subnet_ids",
        NEVER_APPLIED,
    ),
    (
        "openstack_networking_subnet_v2",
        "no_gateway",
        "refused: the subnet would stay without a gateway",
    ),
    (
        "openstack_objectstorage_account_v1",
        "metadata",
        "the provider keeps a map that is taken out",
    ),
    (
        "openstack_objectstorage_container_v1",
        "name",
        NEVER_APPLIED,
    ),
];
const NEVER_APPLIED: &str = "refused: the provider plans an update that it never carries out";

/// Two values for an argument whose form the provider checks, by the end of its name.
const FORMED: &[(&str, [&str; 2])] = &[
    ("cidr", ["10.0.0.0/24", "10.0.1.0/24"]),
    ("remote_ip_prefix", ["10.0.0.0/24", "10.0.1.0/24"]),
    ("addresses", ["10.0.0.0/24", "10.0.1.0/24"]),
    ("apiserver_port", ["6443", "8443"]),
    ("auth_algorithm", ["sha256", "sha512"]),
    ("direction", ["ingress", "egress"]),
    ("dns_domain", ["a.example.", "b.example."]),
    ("encapsulation_mode", ["tunnel", "transport"]),
    ("encryption_algorithm", ["aes-128", "aes-256"]),
    ("ethertype", ["IPv4", "IPv6"]),
    (
        "expiration",
        ["2040-01-01T00:00:00Z", "2041-01-01T00:00:00Z"],
    ),
    (
        "expires_at",
        ["2040-01-01T00:00:00Z", "2041-01-01T00:00:00Z"],
    ),
    ("flavor_data", [r#"{"a":1}"#, r#"{"a":2}"#]),
    ("ike_version", ["v1", "v2"]),
    ("image_id", [UUID, OTHER_UUID]),
    ("ip_version", ["4", "6"]),
    ("method", ["get", "post"]),
    ("peer_ip", ["10.0.0.1", "10.0.0.2"]),
    ("pfs", ["group5", "group14"]),
    // The provider takes no other value.
    ("phase1_negotiation_mode", ["main", "main"]),
    ("transform_protocol", ["esp", "ah"]),
    ("protocol", ["tcp", "udp"]),
    ("url", ["https://a.example", "https://b.example"]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    Changed,
    TakenOut,
}

#[derive(Clone)]
struct Case {
    resource_type: String,
    argument: String,
    edit: Edit,
    before: Value,
    after: Value,
}

fn the_forecast_is_the_plan_for_every_argument(engine: Engine) {
    let cases = cases();
    let estate = Estate::on_lab(
        engine,
        Project::new(&format!("{HEAD}include: [entries.yaml]\n")),
    );
    let (project, root) = (&estate.project, estate.root("prod"));
    write_entries(project, cases.iter().map(|case| (case, &case.before)));
    project.run("generate").ok();
    make_up_state(project, &root);
    let unedited = planned(&root);
    assert!(unedited.is_empty(), "{unedited:?}");

    let forecast = forecast(project, &cases);
    // With no lock, nothing is refused, so the engine sees every edit.
    write_entries(project, cases.iter().map(|case| (case, &case.after)));
    let fresh = Project::new(&project.read("inventory.yaml"));
    fresh.write("entries.yaml", project.read("entries.yaml"));
    fresh.run("generate").ok();
    let module = "terraform/prod/modules/eu_gra11/main.tf";
    project.write(module, fresh.read(module));
    let plan = planned(&root);

    let (mut surprises, mut differences) = (Vec::new(), 0);
    for (index, case) in cases.iter().enumerate() {
        let address = format!("module.eu_gra11.{}.c{index}", case.resource_type);
        let planned = plan.get(&address).copied().unwrap_or("nothing");
        let foreseen = forecast.get(&index).map_or("nothing", String::as_str);
        let is_deliberate = DIFFERENCES.iter().any(|(resource_type, argument, _)| {
            case.resource_type == *resource_type && case.argument == *argument
        });
        if planned != foreseen {
            differences += 1;
            let Case {
                resource_type,
                argument,
                edit,
                ..
            } = case;
            surprises.extend((!is_deliberate).then(|| {
                format!("{resource_type}.{argument} {edit:?}: {foreseen}, planned {planned}")
            }));
        }
    }
    println!("{} edits, {differences} differences", cases.len());
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    assert!(cases.len() > 1000);
}

/// By address. The made-up state marks nothing as sensitive, and to mark a value is no change of it.
fn planned(root: &Root) -> BTreeMap<String, &'static str> {
    let plan = root.plan_with(&["-refresh=false"]);
    let mut actions = plan.actions();
    for resource in plan.json["resource_changes"].as_array().unwrap() {
        if resource["change"]["before"] == resource["change"]["after"]
            && resource["change"]["actions"] == json!(["update"])
        {
            actions.remove(resource["address"].as_str().unwrap());
        }
    }
    actions
        .into_iter()
        .map(|(address, words)| (address, *words.first().unwrap()))
        .collect()
}

/// What scaffold says of each edit, by its index. One that it refuses is `refused`.
fn forecast(project: &Project, cases: &[Case]) -> BTreeMap<usize, String> {
    let mut said = BTreeMap::new();
    loop {
        let edited = cases.iter().enumerate().map(|(index, case)| {
            (
                case,
                if said.contains_key(&index) {
                    &case.before
                } else {
                    &case.after
                },
            )
        });
        write_entries(project, edited);
        let report = project.run("generate --dry-run --format json").json();
        if report["ok"] == true {
            for change in report["forecast"].as_array().unwrap() {
                let index = change["entry"].as_str().unwrap()["resources.c".len()..]
                    .parse()
                    .unwrap();
                if change["action"] != "ignored" {
                    said.insert(index, change["action"].as_str().unwrap().to_owned());
                }
            }
            return said;
        }
        for problem in report["diagnostics"].as_array().unwrap() {
            if problem["severity"] == "error" {
                assert_ne!(problem["approvals"], json!([]), "{problem}");
                let index = problem["line"].as_u64().unwrap() as usize - FIRST_LINE;
                assert!(
                    said.insert(index, "refused".to_owned()).is_none(),
                    "{problem}"
                );
            }
        }
    }
}

/// That of the first entry.
const FIRST_LINE: usize = 6;

fn write_entries<'a>(project: &Project, bodies: impl Iterator<Item = (&'a Case, &'a Value)>) {
    let mut text =
        "stacks:\n  prod:\n    protect: false\n    preflight: false\n    resources:\n".to_owned();
    for (index, (case, body)) in bodies.enumerate() {
        let entry =
            json!({"type": case.resource_type, "args": body["args"], "blocks": body["blocks"]});
        // No two entries are alike.
        let entry = entry.to_string().replace("INDEX", &index.to_string());
        text += &format!("      c{index}: {entry}\n");
    }
    project.write("entries.yaml", text);
}

/// Writes the state that an apply would leave, with an empty value for whatever the cloud decides.
fn make_up_state(project: &Project, root: &Root) {
    let plan = root.plan_with(&["-refresh=false"]).json;
    let planned = plan["planned_values"]["root_module"]["child_modules"][0]["resources"]
        .as_array()
        .unwrap();
    let table = schemas::of("openstack");
    let resources: Vec<Value> = planned.iter().map(|resource| {
        let mut attributes = resource["values"].clone();
        fill(&mut attributes, &table[resource["type"].as_str().unwrap()]);
        attributes["id"] = "made-up".into();
        json!({
            "module": "module.eu_gra11", "mode": "managed", "type": resource["type"], "name": resource["name"],
            "provider": format!("provider[{}].eu_gra11", resource["provider_name"]),
            "instances": [{"schema_version": resource["schema_version"], "attributes": attributes}],
        })
    }).collect();
    let state = json!({"version": 4, "serial": 1, "lineage": "made-up", "resources": resources});
    fs::write(
        project.path("terraform/prod/terraform.tfstate"),
        state.to_string(),
    )
    .unwrap();
}

fn fill(attributes: &mut Value, row: &Value) {
    for (name, field) in fields(row) {
        let value = &mut attributes[name];
        if let Some(blocks) = value.as_array_mut().filter(|_| field["syntax"] == "block") {
            blocks.iter_mut().for_each(|block| fill(block, field));
        } else if value.is_null() && field["computed"] == true {
            *value = match field["type"].as_str().unwrap() {
                "string" => json!("computed"),
                "number" => json!(0),
                "bool" => json!(false),
                map if map.starts_with("map") => json!({}),
                _ => json!([]),
            };
        }
    }
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (resource_type, row) in schemas::of("openstack").as_object().unwrap() {
        if !resource_type.starts_with("openstack_") {
            continue;
        }
        for (name, field) in fields(row) {
            let is_settable = field["required"] == true || field["optional"] == true;
            if !is_settable
                || field["syntax"] == "block"
                || field["choices"]
                    .as_array()
                    .is_some_and(|all| all.len() == 1)
            {
                continue;
            }
            let mut before = body(row, Some(name));
            if resource_type == "openstack_networking_bgp_peer_v2" && name == "password" {
                before["args"]["auth_type"] = "md5".into();
            }
            let mut add = |edit, after| {
                let (resource_type, argument) = (resource_type.clone(), name.clone());
                cases.push(Case {
                    resource_type,
                    argument,
                    edit,
                    before: before.clone(),
                    after,
                });
            };
            let mut changed = before.clone();
            changed["args"][name] = sample(name, field, 1);
            if resource_type == "openstack_networking_bgp_peer_v2" && name == "auth_type" {
                changed["args"]["password"] = sample("password", &row["fields"]["password"], 1);
            }
            add(Edit::Changed, changed);

            // scaffold writes the region by itself.
            let without = body(row, None);
            let mut taken_out = before.clone();
            taken_out["args"]
                .as_object_mut()
                .unwrap()
                .shift_remove(name);
            if name != "region" && taken_out == without {
                add(Edit::TakenOut, taken_out);
            }
        }
    }
    cases
}

/// What is required, with one argument more and whatever that needs.
fn body(row: &Value, wanted: Option<&String>) -> Value {
    let mut names: Vec<&str> = wanted.map(String::as_str).into_iter().collect();
    for (name, field) in fields(row) {
        let groups = ["exactly_one_of", "at_least_one_of"].map(|group| texts(&field[group]));
        let leads_group = groups
            .iter()
            .any(|group| !group.is_empty() && !group.iter().any(|other| names.contains(other)));
        if field["required"] == true || leads_group {
            names.push(name);
        }
    }
    for name in names.clone() {
        names.extend(texts(&row["fields"][name]["required_with"]));
    }
    let (mut args, mut blocks) = (Map::new(), Map::new());
    for (name, field) in fields(row).filter(|(name, _)| names.contains(&name.as_str())) {
        if field["syntax"] == "block" {
            blocks.insert(name.clone(), json!([body(field, None)["args"]]));
        } else {
            args.insert(name.clone(), sample(name, field, 0));
        }
    }
    json!({"args": args, "blocks": blocks})
}

/// The first or the second of two values for a field.
fn sample(name: &str, field: &Value, which: usize) -> Value {
    let value_type = field["type"].as_str().unwrap();
    let formed = FORMED.iter().find(|(end, _)| name.ends_with(end));
    let plain = match (
        formed,
        field["choices"].get(which).or(field["choices"].get(0)),
    ) {
        (_, Some(choice)) => choice.clone(),
        (Some((_, values)), _) => json!(values[which]),
        _ if value_type.contains("number") => json!(which + 1),
        _ if value_type.contains("bool") => json!(which == 0),
        _ => json!(["aINDEX.", "bINDEX."][which]),
    };
    match value_type.split_once('(') {
        Some(("map", _)) => json!({"k": plain}),
        Some(_) => json!([plain]),
        // A secret is not taken as plain text.
        None if field["sensitive"] == true
            || ["password", "psk", "sync_key"]
                .iter()
                .any(|it| name.contains(it)) =>
        {
            json!({"hcl": format!("lower({plain})")})
        }
        None => plain,
    }
}

fn fields(row: &Value) -> impl Iterator<Item = (&String, &Value)> {
    row["fields"].as_object().into_iter().flatten()
}

fn texts(list: &Value) -> Vec<&str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect()
}
