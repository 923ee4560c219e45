//! OVHcloud's kinds on the stand-in provider: the real schema, and no API.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::inventories::with_stack;
use crate::project::Project;
use crate::support::{Engine, OvhMock, Plan, Root, both_engines, published_providers};

both_engines!(
    every_kind_is_created,
    every_kind_is_imported_or_looked_up,
    an_imported_vrack_is_never_replaced,
    planning_an_import_orders_nothing,
    raw_entries_become_kinds_by_moves_alone,
    a_later_stack_is_applied_in_an_ordered_project,
    an_ordered_vrack_survives_being_imported_again,
    a_private_network_gains_and_loses_a_region,
    a_private_network_is_not_imported_without_one_of_its_regions,
    a_private_network_is_forgotten_and_then_looked_up,
    the_kubernetes_example_applies_in_both_environments,
);

const CREATED: &str = include_str!("../inventories/ovh-created.yaml");
const IMPORTED: &str = include_str!("../inventories/ovh-imported.yaml");
const NETWORK: &str = include_str!("../inventories/ovh-network.yaml");

const CORE: &str = "module.eu.ovh_vrack.core";
const APP: &str = "module.eu.ovh_cloud_project_network_private.app";
const SUBNET: &str = "ovh_cloud_project_network_private_subnet_v2.app_subnet";

/// The stack's root, with invented credentials and with these values from the stand-in.
pub fn root(engine: Engine, project: &Project, stack: &str, values: &Value) -> Root {
    let variables = project.read(&format!("terraform/{stack}/variables.tf"));
    let names = variables
        .lines()
        .filter_map(|line| line.strip_prefix("variable \"")?.split('"').next());
    Root::new(engine, project.path(&format!("terraform/{stack}")))
        .envs(names.map(|name| (format!("TF_VAR_{name}"), "invented")))
        .on_stand_in(values)
}

/// Private networks that reach these regions, with `uuid-REGION` as their OpenStack IDs.
pub fn reaching(regions: &[&str]) -> Value {
    let ids: BTreeMap<&str, String> = regions
        .iter()
        .map(|name| (*name, format!("uuid-{name}")))
        .collect();
    let network = json!({"regions_openstack_ids": ids});
    json!({"ovh_cloud_project_network_private": network, "data.ovh_cloud_project_network_private": network})
}

fn actions(plan: &Plan) -> Vec<String> {
    let line = |(address, words): (String, BTreeSet<&str>)| {
        format!("{} {address}", Vec::from_iter(words).join("+"))
    };
    plan.actions().into_iter().map(line).collect()
}

fn change<'a>(plan: &'a Plan, address: &str) -> &'a Value {
    let changes = plan.json["resource_changes"].as_array().unwrap();
    &changes
        .iter()
        .find(|change| change["address"] == address)
        .unwrap()["change"]
}

fn review(project: &Project, plan: &Plan) -> crate::project::Run {
    project.write("plan.json", plan.json.to_string());
    project.run("review plan.json")
}

fn every_kind_is_created(engine: Engine) {
    let project = Project::new(CREATED);
    let forecast = project.forecast("generate");
    let root = root(
        engine,
        &project,
        "main",
        &reaching(&["GRA11", "EU-WEST-PAR"]),
    );
    root.lint();
    let plan = root.apply();
    assert_eq!(
        BTreeSet::from_iter(actions(&plan)),
        BTreeSet::from_iter(forecast)
    );

    let again = root.plan();
    assert!(again.is_empty(), "{again:?}");
    // The network's ID came from the account's module, and the cluster's host went back to it.
    let cluster = &change(&again, "module.eu_gra11.ovh_cloud_project_kube.web")["after"];
    assert_eq!(
        (&cluster["private_network_id"], &cluster["version"]),
        (&json!("uuid-GRA11"), &json!("1.30"))
    );
    let record = &change(&again, "module.eu.ovh_domain_zone_record.api")["after"];
    assert_eq!(
        record["target"],
        format!("{}.", cluster["nodes_url"].as_str().unwrap())
    );
    let policy = &change(
        &again,
        "module.eu_gra11.ovh_cloud_project_user_s3_policy.assets_cdn_policy",
    )["after"];
    let policy: Value = serde_json::from_str(policy["policy"].as_str().unwrap()).unwrap();
    assert_eq!(
        policy["Statement"][0]["Resource"][1],
        "arn:aws:s3:::acme-assets-gra11/*"
    );
    let policy = &change(
        &again,
        "module.eu.ovh_cloud_project_user_s3_policy.backup_policy",
    )["after"];
    let policy: Value = serde_json::from_str(policy["policy"].as_str().unwrap()).unwrap();
    assert_eq!(
        policy["Statement"][1]["Resource"],
        json!(["arn:aws:s3:::acme-archive", "arn:aws:s3:::acme-archive/*"])
    );

    let outputs = root.run(&["output", "-json"]).json();
    let secret = outputs
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, output)| output["sensitive"] == true);
    let secret: Vec<&String> = secret.map(|(name, _)| name).collect();
    assert_eq!(
        secret,
        [
            "bucket_keys",
            "database_passwords",
            "kubeconfigs",
            "project_user_keys",
            "project_user_logins",
            "registry_passwords"
        ]
    );
    assert_eq!(
        outputs["kubeconfigs"]["value"]["eu/GRA11"]["web"],
        cluster["kubeconfig"]
    );
    assert_eq!(
        outputs["project_user_logins"]["value"]["eu"]["deploy"]["OS_PASSWORD"],
        change(&again, "module.eu.ovh_cloud_project_user.deploy")["after"]["password"]
    );
}

fn every_kind_is_imported_or_looked_up(engine: Engine) {
    let project = Project::new(IMPORTED);
    let forecast = project.forecast("generate");
    let mut values = reaching(&["GRA11", "SBG5"]);
    values["data.ovh_cloud_project_containerregistries"] = json!({"result": [
        {"id": "elsewhere", "name": "tools", "region": "GRA"},
        {"id": "wanted", "name": "tools", "region": "SBG"},
    ]});
    values["data.ovh_cloud_projects"] = json!({"projects": [
        {"service_name": "other", "description": "Acme shop"},
        {"service_name": "wanted", "description": "Acme tools"},
    ]});
    values["data.ovh_cloud_project_users"] = json!({"users": [
        {"user_id": "other", "description": "backup", "username": "user-a"},
        {"user_id": "wanted", "description": "Monitoring", "username": "user-b"},
    ]});
    let root = root(engine, &project, "main", &values);
    root.lint();
    let plan = root.apply();
    // The stand-in imports no arguments, so it updates whatever is not ignored.
    let imported = actions(&plan)
        .into_iter()
        .map(|line| line.replace("import+update", "import"));
    assert_eq!(BTreeSet::from_iter(imported), BTreeSet::from_iter(forecast));
    review(&project, &plan).ok();
    let again = root.plan();
    assert!(again.is_empty(), "{again:?}");
    let state = root.state();
    for (lookup, name, argument) in [
        (
            "ovh_cloud_project_containerregistry",
            "shared",
            "registry_id",
        ),
        ("ovh_cloud_project", "by_name", "service_name"),
        ("ovh_cloud_project_user", "by_name", "user_id"),
    ] {
        let mut resources = state["resources"].as_array().unwrap().iter();
        let found = resources.find(|it| it["type"] == lookup && it["name"] == name);
        let attributes = &found.unwrap()["instances"][0]["attributes"];
        assert_eq!(attributes[argument], "wanted", "{lookup}");
    }
}

fn an_imported_vrack_is_never_replaced(engine: Engine) {
    let project = Project::example("vrack-import");
    project
        .edit("  main:\n", "  main:\n    preflight: false\n")
        .run("generate")
        .ok();
    let read_back = json!({
        "ovh_vrack": {"name": "core", "description": "core net"},
        "ovh_vrack_cloudproject": {"service_name": "pn-000001", "project_id": "0123456789ab4def0123456789abcdef"},
    });
    let root = root(engine, &project, "main", &read_back);
    root.lint();
    assert_eq!(
        actions(&root.apply()),
        [
            "import module.eu.ovh_vrack.core",
            "create module.eu.ovh_vrack.spare",
            "import module.eu.ovh_vrack_cloudproject.core_project"
        ]
    );
    assert!(root.plan().is_empty());
    for vrack in [CORE, "module.eu.ovh_vrack.spare"] {
        assert!(
            root.run(&["plan", "-destroy", "-target", vrack])
                .unwrapped()
                .contains("prevent_destroy")
        );
    }
}

fn an_ordered_vrack_survives_being_imported_again(engine: Engine) {
    let project = Project::generated(&NETWORK.replace("    private_networks:", VRACK));
    project.write(
        "terraform/main/again.tf",
        format!("import {{\n  to = {CORE}\n  id = \"pn-000001\"\n}}\n"),
    );
    let root = root(
        engine,
        &project,
        "main",
        &json!({"ovh_vrack": {"name": "core"}}),
    );
    assert_eq!(root.plan().actions()[CORE], ["import"].into());

    // The control: ignoring only the subsidiary, as people try first, still replaces it.
    let code = "terraform/main/modules/eu/main.tf";
    project.edit_file(
        code,
        "[ovh_subsidiary, plan, plan_option]",
        "[ovh_subsidiary]",
    );
    assert!(root.try_plan().unwrap_err().contains("prevent_destroy"));
    project.edit_file(code, "prevent_destroy = true", "");
    let plan = root.plan();
    assert_eq!(plan.actions()[CORE], ["import", "replace"].into());
    review(&project, &plan)
        .exits(1)
        .says(&format!("the plan replaces {CORE}"));
}

fn raw_entries_become_kinds_by_moves_alone(engine: Engine) {
    let project = Project::generated(&with_stack(
        "preflight: false
buckets: {logs: {name: acme-logs}}
resources:
  old: {type: ovh_cloud_project, in: eu, order: true, args: {description: shop}}
  robot: {type: ovh_cloud_project_user, in: eu, args: {description: ci}}
  rules:
    type: ovh_cloud_project_storage_object_bucket_lifecycle_configuration
    in: GRA11
    args:
      container_name: {ref: buckets.logs.name}
      rules: [{id: tidy, status: enabled, abort_incomplete_multipart_upload: {days_after_initiation: 7}}]",
    ));
    let root = root(engine, &project, "prod", &json!({}));
    root.apply();
    let kinds = with_stack(
        "preflight: false
buckets: {logs: {name: acme-logs, lifecycle: {tidy: {abort_uploads: 7}}}}
projects: {shop: {order: true, renamed_from: resources.old}}
project_users: {ci: {renamed_from: resources.robot}}",
    );
    project.write("inventory.yaml", kinds);
    project.run("generate").ok();
    let actions = actions(&root.apply());
    assert!(
        actions.len() == 3 && actions.iter().all(|it| it.starts_with("move ")),
        "{actions:?}"
    );
}

fn a_later_stack_is_applied_in_an_ordered_project(engine: Engine) {
    const ID: &str = "4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d";
    let project = Project::generated(include_str!("../inventories/ovh-projects.yaml"));
    let values = json!({"ovh_cloud_project": {"project_id": ID}});
    root(engine, &project, "projects", &values).apply();
    let shop = root(engine, &project, "shop", &values);
    shop.lint();
    shop.apply();
    let outputs = shop.run(&["output", "-json"]).json();
    let login = &outputs["project_user_logins"]["value"]["shop"]["deploy"];
    assert_eq!(login["OS_PROJECT_ID"], ID);
}

const VRACK: &str = "    vracks:\n      core: {order: true}\n    private_networks:";

fn a_private_network_gains_and_loses_a_region(engine: Engine) {
    let project = Project::generated(
        &NETWORK
            .replace("[GRA11, SBG5]", "[GRA11]")
            .replace(", SBG5: 10.11.0.0/24", ""),
    );
    let root = root(engine, &project, "main", &reaching(&["GRA11"]));
    root.apply();
    project.write("inventory.yaml", NETWORK);
    project.run("generate").ok();

    // The control: like the real provider, the stand-in plans with the old map of IDs.
    let code = "terraform/main/modules/eu_sbg5/main.tf";
    project.edit_file(code, "try(", "coalesce(");
    assert!(root.try_plan().unwrap_err().contains("Invalid index"));
    project.edit_file(code, "coalesce(", "try(");

    let plan = root.apply();
    assert_eq!(
        actions(&plan),
        [
            format!("update {APP}"),
            format!("create module.eu_sbg5.{SUBNET}")
        ]
    );
    assert_eq!(
        change(&plan, &format!("module.eu_sbg5.{SUBNET}"))["after_unknown"]["network_id"],
        true
    );

    project
        .edit("[GRA11, SBG5]", "[GRA11]")
        .edit(", SBG5: 10.11.0.0/24", "");
    let unapproved = project.copy();
    project.run("generate --destroy eu/SBG5").ok();
    let plan = root.apply();
    assert_eq!(
        actions(&plan),
        [
            format!("update {APP}"),
            format!("destroy module.eu_sbg5.{SUBNET}")
        ]
    );
    review(&project, &plan).ok();
    review(&unapproved, &plan)
        .exits(1)
        .says(&format!("deletes a region of {APP}"));
}

fn a_private_network_is_not_imported_without_one_of_its_regions(engine: Engine) {
    let project = Project::generated(
        &NETWORK.replace("vlan: 42", "vlan: 42, import: {network: pn-000001_42}"),
    );
    let failure = root(
        engine,
        &project,
        "main",
        &reaching(&["GRA11", "SBG5", "DE1"]),
    )
    .try_plan()
    .unwrap_err();
    assert!(failure.contains("would be deleted there"), "{failure}");
    let root = root(engine, &project, "main", &reaching(&["GRA11", "SBG5"]));
    root.apply();

    project
        .edit("[GRA11, SBG5]", "[GRA11]")
        .edit(", SBG5: 10.11.0.0/24", "");
    project.run("generate --destroy eu/SBG5").ok();
    assert_eq!(root.plan().actions()[APP], ["update"].into());
}

fn a_private_network_is_forgotten_and_then_looked_up(engine: Engine) {
    let project = Project::generated(NETWORK);
    let root = root(engine, &project, "main", &reaching(&["GRA11", "SBG5"]));
    root.apply();
    project.write(
        "inventory.yaml",
        NETWORK.split_once("    private_networks:").unwrap().0,
    );
    project.run("generate --forget private_networks.app").ok();
    let forgotten = [
        APP.to_owned(),
        format!("module.eu_gra11.{SUBNET}"),
        format!("module.eu_sbg5.{SUBNET}"),
    ];
    assert_eq!(
        actions(&root.apply()),
        forgotten.map(|address| format!("forget {address}"))
    );

    // Its subnets are found through OpenStack, which a plan would call.
    project.write(
        "inventory.yaml",
        NETWORK.replace("vlan: 42", "existing: true"),
    );
    project.run("generate").ok();
    root.lint();
}

fn the_kubernetes_example_applies_in_both_environments(engine: Engine) {
    let project = Project::example("kubernetes-app");
    project
        .edit("    backend: *state\n", "    preflight: false\n")
        .run("generate")
        .ok();
    for stack in ["staging", "production"] {
        let root = root(
            engine,
            &project,
            stack,
            &reaching(&["GRA11", "EU-WEST-PAR"]),
        );
        root.apply();
        assert!(root.plan().is_empty());
        assert!(
            root.outputs()["database_url"]
                .as_str()
                .unwrap()
                .starts_with("postgres://app:")
        );
        let destroy = root.run(&["plan", "-destroy"]);
        assert_eq!(destroy.ok, stack == "staging", "{}", destroy.text);
    }
}

/// The one test that the published provider runs too, against the mock API.
fn planning_an_import_orders_nothing(engine: Engine) {
    let (project, api) = (Project::example("vrack-import"), OvhMock::start());
    project
        .edit(
            "cloud: ovh",
            &format!("cloud: ovh\n    endpoint: {}", api.url),
        )
        .run("generate")
        .ok();
    let keys = ["application_key", "application_secret", "consumer_key"]
        .map(|key| (format!("TF_VAR_eu_{key}"), "invented"));
    let actions = Root::new(engine, project.path("terraform/main"))
        .envs(keys)
        .plan()
        .actions();
    assert!(
        actions[CORE].contains("import") && !actions[CORE].contains("replace"),
        "{actions:?}"
    );
    let calls = api.calls();
    assert!(calls.iter().all(|call| call["verb"] == "GET"), "{calls:?}");
    assert_eq!(calls.is_empty(), !published_providers());
}
