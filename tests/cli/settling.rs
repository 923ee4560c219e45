//! What the inventory does not state stays as it is, and a plan has nothing left to do after an apply.

use crate::inventories::{UUID, with_stack};
use crate::project::{Project, assert_has};

fn code(lines: &str) -> String {
    let tree = Project::generated(&with_stack(lines)).tree();
    tree.into_iter()
        .filter(|(path, _)| path.ends_with("/main.tf"))
        .map(|(_, code)| code)
        .collect()
}

#[test]
fn a_port_keeps_address_pairs_that_the_inventory_does_not_state() {
    let port = |more: &str| {
        code(&format!(
            "resources: {{p: {{type: openstack_networking_port_v2, args: {{network_id: a}}{more}}}}}"
        ))
    };
    assert_has(&port(""), "ignore_changes = [allowed_address_pairs]");
    assert!(
        !port(", blocks: {allowed_address_pairs: {ip_address: 10.0.0.9}}")
            .contains("ignore_changes")
    );
}

#[test]
fn a_built_in_database_user_keeps_its_rights() {
    let users = |users: &str| {
        code(&format!(
            "databases: {{d: {{engine: mongodb, version: '8.0', plan: production, flavor: db2-2, nodes: 3, allow: [10.0.0.0/8], users: {users}}}}}"
        ))
    };
    assert_has(&users("[admin]"), "ignore_changes = [roles]");
    assert!(!users("[app]").contains("ignore_changes"));
}

#[test]
fn what_is_imported_is_not_given_our_defaults() {
    let bucket = |more: &str| {
        code(&format!(
            "buckets: {{b: {{name: acme-logs, users: {{app: read-only}}{more}}}}}"
        ))
    };
    assert_has(
        &bucket(", import: {bucket: acme-logs, app: '7', app_credential: key}"),
        "ignore_changes = [policy]",
    );
    assert!(!bucket("").contains("ignore_changes"));

    let database = format!(
        "databases: {{d: {{import: {UUID}, engine: mysql, version: '8', plan: essential, flavor: db1-4}}}}"
    );
    assert_has(&code(&database), "It stays on the network that it is on.");

    let network = |gateway: &str| {
        code(&format!(
            "private_networks: {{n: {{vlan: 5, cidr: 10.1.0.0/24, gateway: true{gateway}}}}}"
        ))
    };
    assert_has(&network(""), "ignore_changes = [model]");
    assert!(!network(", gateway_model: m").contains("[model]"));
}

#[test]
fn the_provider_is_given_what_it_reads_back() {
    let pool = "kube_clusters: {k: {pools: {p: {flavor: b3-8, nodes: 1, taints: [{key: gpu, effect: NoSchedule}]}}}}";
    assert_has(&code(pool), "value = \"\"");
    assert_has(
        &code("registries: {r: {allow: [192.0.2.0/24]}}"),
        "description = \"192.0.2.0/24\"",
    );
}

#[test]
fn taking_out_what_the_provider_keeps_replaces_nothing() {
    let project = Project::generated(&with_stack(
        "private_networks: {n: {vlan: 5, cidr: 10.1.0.0/24, dns: [10.1.0.2]}}
kube_clusters: {k: {pools: {p: {flavor: b3-8, nodes: 1, monthly_billed: true, anti_affinity: true}}}}",
    ));
    project
        .edit(", dns: [10.1.0.2]", "")
        .edit(", monthly_billed: true, anti_affinity: true", "");
    project.run("generate").ok().says("Forecast: 1 ignored.");
}

#[test]
fn an_ordered_project_names_its_plan() {
    let order = |more: &str| {
        code(&format!(
            "resources: {{p: {{type: ovh_cloud_project, order: true{more}}}}}"
        ))
    };
    assert_has(&order(""), "plan_code = \"project.2018\"");
    assert!(
        !order(", blocks: {plan: {duration: P1M, plan_code: other, pricing_mode: default}}")
            .contains("2018")
    );
}
