//! `adopt`, for OVHcloud's users, lifecycle rules and node pools.

use serde_json::{Value, json};

use crate::adopt::{project, resource, stack, uuid};

const EU: &str = "1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a";
const ADOPT: &str = "adopt --state old.json";

fn in_project(address: &str, mut attributes: Value) -> Value {
    attributes["service_name"] = EU.into();
    resource(&format!("ovh_cloud_project_{address}"), attributes)
}

fn users() -> Vec<Value> {
    let key = |label: &str| {
        in_project(
            &format!("user_s3_credential.{label}"),
            json!({"id": label, "user_id": "7", "secret_access_key": "FAKE-SECRET"}),
        )
    };
    vec![
        in_project(
            "user.a",
            json!({"id": "7", "description": "Nightly backup", "role_name": "objectstore_operator", "password": "FAKE-SECRET"}),
        ),
        key("first"),
        key("second"),
        in_project(
            "user_s3_policy.a",
            json!({"id": format!("{EU}/7"), "user_id": "7", "policy": r#"{"Statement": [{"Action": "s3:*"}]}"#}),
        ),
        in_project(
            "user.deploy",
            json!({"id": "8", "description": "deploy", "role_names": ["compute_operator", "image_operator"]}),
        ),
    ]
}

#[test]
fn users_come_with_their_roles_keys_and_policies_and_no_secret() {
    let project = project(&users());
    project
        .run(ADOPT)
        .ok()
        .says("Forecast: 5 to move.")
        .never_says("FAKE-SECRET");
    let backup = json!({"name": "Nightly backup", "roles": "objectstore_operator", "s3_keys": ["key-1", "key-2"],
        "policy": {"Statement": [{"Action": "s3:*"}]}});
    assert_eq!(
        stack(&project)["project_users"],
        json!({"Nightly-backup": backup, "deploy": {"roles": ["compute_operator", "image_operator"]}})
    );
    for (path, text) in project.tree() {
        assert_eq!(text.contains("FAKE-SECRET"), path == "old.json", "{path}");
    }
}

#[test]
fn users_are_imported_with_each_key() {
    let project = project(&users());
    project
        .run(&format!("{ADOPT} --import"))
        .ok()
        .says("Forecast: 5 to import.");
    assert_eq!(
        stack(&project)["project_users"]["Nightly-backup"]["import"],
        json!({"user": "7", "key_1_credential": "first", "key_2_credential": "second"})
    );
}

fn with_rules(rules: &Value) -> Value {
    let project = project(&[
        in_project(
            "storage.b",
            json!({"id": "logs", "name": "logs", "region_name": "GRA"}),
        ),
        in_project(
            "storage_object_bucket_lifecycle_configuration.b",
            json!({"id": format!("{EU}/GRA/logs"), "container_name": "logs", "region_name": "GRA", "rules": rules}),
        ),
    ]);
    project.run(ADOPT).ok().says("Forecast: 2 to move.");
    stack(&project)
}

#[test]
fn lifecycle_rules_become_fields() {
    let rules = json!([
        {"id": "all of it", "status": "disabled", "filter": null, "expiration": {"days": null, "date": "2030-01-31"}},
        {"id": "cold", "status": "enabled", "filter": {"prefix": "a/", "tags": null},
            "transitions": [{"days": 30, "storage_class": "STANDARD_IA"}],
            "noncurrent_version_expiration": {"noncurrent_days": 9, "newer_noncurrent_versions": 2}},
    ]);
    let expected = json!({
        "all-of-it": {"name": "all of it", "prefix": "", "expire": "2030-01-31", "enabled": false},
        "cold": {"prefix": "a/", "transitions": {"STANDARD_IA": 30}, "noncurrent": {"expire": 9, "keep": 2}},
    });
    assert_eq!(with_rules(&rules)["buckets"]["logs"]["lifecycle"], expected);
}

#[test]
fn rules_that_the_fields_cannot_say_stay_whole() {
    let transition =
        json!({"noncurrent_days": 30, "newer_noncurrent_versions": 2, "storage_class": "STANDARD"});
    for rule in [
        json!({"id": "a", "status": "enabled", "noncurrent_version_transitions": [transition]}),
        json!({"id": "a", "status": "enabled", "filter": {}, "expiration": {"days": 1}}),
    ] {
        let rules = json!([rule]);
        let stack = with_rules(&rules);
        assert_eq!(stack["buckets"]["logs"], json!({"in": "GRA11"}));
        assert_eq!(
            stack["resources"]["b-configuration"]["args"]["rules"],
            rules
        );
    }
}

#[test]
fn a_pool_needs_no_parts_and_states_no_defaults() {
    let pool = |number: u32, name: &str, own: Value| {
        let mut attributes = json!({"id": uuid(number), "kube_id": uuid(1), "name": name, "flavor_name": "b3-8",
            "min_nodes": 0, "max_nodes": 100, "desired_nodes": 3, "attach_floating_ips": [{"enabled": false}],
            "autoscaling_scale_down_utilization_threshold": 0.5, "autoscaling_scale_down_unneeded_time_seconds": 600});
        for (name, value) in own.as_object().unwrap() {
            attributes[name] = value.clone();
        }
        in_project(&format!("kube_nodepool.{name}"), attributes)
    };
    let template = json!([{"metadata": [{"finalizers": ["a.io/b"], "labels": {}, "annotations": {}}],
        "spec": [{"unschedulable": true, "taints": []}]}]);
    let project = project(&[
        in_project(
            "kube.k",
            json!({"id": uuid(1), "name": "web", "region": "GRA11", "plan": "standard"}),
        ),
        pool(
            2,
            "fixed",
            json!({"autoscale": false, "template": template}),
        ),
        pool(
            3,
            "tuned",
            json!({"autoscale": true, "attach_floating_ips": [{"enabled": true}], "autoscaling_scale_down_utilization_threshold": 0.35}),
        ),
    ]);
    project.run(ADOPT).ok();
    let pools = json!({
        "fixed": {"flavor": "b3-8", "nodes": {"min": 0, "max": 100, "desired": 3, "autoscale": false},
            "finalizers": ["a.io/b"], "unschedulable": true, "labels": {}, "annotations": {}, "taints": []},
        "tuned": {"flavor": "b3-8", "nodes": {"min": 0, "max": 100}, "scale_down": {"threshold": 0.35}, "floating_ips": true},
    });
    assert_eq!(
        stack(&project)["kube_clusters"]["web"],
        json!({"in": "GRA11", "plan": "standard", "pools": pools})
    );
}
