//! The finer settings of a managed Kubernetes cluster's node pools.

use crate::inventories::{OTHER_UUID, UUID, with_stack};
use crate::ovh::{block, heeded};
use crate::project::{Project, assert_has};
use crate::validate::{mended, passes};

const POOL: &str = "ovh_cloud_project_kube_nodepool.web_a";

fn cluster(own: &str, pool: &str) -> String {
    with_stack(&format!(
        "kube_clusters: {{web: {{{own} pools: {{a: {{flavor: b3-8, {pool}}}}}}}}}"
    ))
}

fn imported() -> String {
    format!("import: {{cluster: {UUID}, a: {OTHER_UUID}}},")
}

#[test]
fn the_fields_say_what_parts_said() {
    let project = Project::generated(&cluster(
        "plan: standard,
      parts: {a: {
        args: {desired_nodes: 2, autoscaling_scale_down_utilization_threshold: 0.4,
          autoscaling_scale_down_unneeded_time_seconds: 60, autoscaling_scale_down_unready_time_seconds: 90},
        blocks: {attach_floating_ips: {enabled: true}, timeouts: {update: 2h}, template: {blocks: {
          metadata: {annotations: {}, labels: {}, finalizers: [a.io/b]}, spec: {unschedulable: true, taints: []}}}}}},
     ",
        "nodes: {min: 1, max: 3}",
    ));
    let fields = "nodes: {min: 1, max: 3, desired: 2}, floating_ips: true, timeouts: {update: 2h},
      scale_down: {threshold: 0.4, unneeded_seconds: 60, unready_seconds: 90}, finalizers: [a.io/b], unschedulable: true";
    project.write("inventory.yaml", cluster("plan: standard,", fields));
    assert_eq!(project.forecast("generate"), [""; 0]);
}

#[test]
fn the_number_of_nodes_lies_within_its_limits() {
    let nodes = |fields: &str| cluster("", &format!("nodes: ^{{min: 2, max: 4, {fields}}}"));
    mended(&nodes("desired: <1|2>"), "invalid-value", "raise `desired`");
    mended(&nodes("desired: <5|4>"), "invalid-value", "lower `desired`");
    mended(
        &nodes("autoscale: false<|, desired: 3>"),
        "missing-key",
        "add `desired`",
    );
}

#[test]
fn the_desired_number_is_kept_up_only_without_the_autoscaler() {
    for (autoscale, forecast) in [(true, "1 ignored"), (false, "1 to update")] {
        let nodes = format!("nodes: {{min: 0, max: 4, desired: 2, autoscale: {autoscale}}}");
        Project::generated(&cluster("", &nodes))
            .edit("desired: 2", "desired: 0")
            .run("generate")
            .ok()
            .says(forecast);
    }
}

/// The provider does not send a zero, so the plan would never be empty.
#[test]
fn values_that_cannot_be_applied_are_refused() {
    for (fields, says) in [
        ("scale_down: {threshold: <^50|0.5>}", "at most 1"),
        ("scale_down: {threshold: <^0|0.01>}", "at least 0.01"),
        ("scale_down: {unneeded_seconds: <^0|1>}", "at least 1"),
        ("timeouts: {create: <^90|90m>}", "such as `90m`"),
    ] {
        let pool = format!("nodes: {{min: 1, max: 2}}, {fields}");
        mended(&cluster("", &pool), "invalid-value", says);
    }
}

#[test]
fn floating_ips_need_the_standard_plan_and_go_only_by_false() {
    heeded(
        &cluster("<|plan: standard,>", "nodes: 1, floating_ips: ^true"),
        "may-fail",
        "`plan: standard`",
    );
    passes(&cluster("", "nodes: 1, floating_ips: false"));
    passes(&cluster(&imported(), "nodes: 1, floating_ips: true"));
    let project = Project::generated(&cluster("plan: standard,", "nodes: 1, floating_ips: true"));
    let unstated = project.copy();
    unstated.edit(", floating_ips: true", "");
    assert_eq!(unstated.forecast("generate"), [""; 0]);
    project
        .edit("floating_ips: true", "floating_ips: false")
        .run("generate")
        .ok()
        .says("addresses are released");
}

#[test]
fn an_imported_pool_is_cordoned_and_freed_without_losing_its_labels() {
    const EMPTY: &str = "labels: {}, annotations: {}, taints: []";
    let pool = format!("nodes: 1, unschedulable: true<|, {EMPTY}>");
    mended(
        &cluster(&imported(), &pool).replace("{a: {", "{^a: {"),
        "missing-key",
        "state those too",
    );
    let pool = format!("nodes: 1, unschedulable: true, {EMPTY}");
    let project = Project::generated(&cluster(&imported(), &pool));
    project
        .edit("unschedulable: true", "unschedulable: false")
        .run("generate")
        .ok()
        .says("Forecast: 1 to update.");
    assert_has(
        &block(&project, "eu_gra11", POOL),
        "ignore_changes = [availability_zones, anti_affinity, monthly_billed]",
    );
}
