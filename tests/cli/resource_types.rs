//! What the providers' tables tell of types that no kind writes.

use crate::inventories::with_stack;
use crate::mistakes::refused;
use crate::project::{Project, assert_has};

const GRA: &str = "terraform/prod/modules/eu_gra11/main.tf";

/// An OVH type would stand at the account, so it is given the site.
fn with_entry(entry: &str) -> Project {
    Project::generated(
        &with_stack(&format!("resources:\n  it: {entry}"))
            .replace("it: {type: ovh_", "it: {in: GRA11, type: ovh_"),
    )
}

fn actions(project: &Project) -> Vec<String> {
    let forecast = project.forecast("generate").into_iter();
    forecast
        .map(|line| line.split(' ').next().unwrap().to_owned())
        .collect()
}

#[test]
fn an_edit_is_forecast_by_the_shape_of_its_type() {
    let project =
        with_entry("{type: openstack_networking_trunk_v2, args: {port_id: a, description: b}}");
    assert_eq!(
        actions(project.edit("description: b", "description: c")),
        ["update"]
    );
    assert_eq!(
        actions(project.edit("port_id: a", "port_id: d")),
        ["replace"]
    );
}

#[test]
fn a_replacement_spreads_through_blocks_and_references() {
    let project = Project::generated(&with_stack(
        "resources:
  scope: {type: openstack_networking_addressscope_v2, name: s, args: {ip_version: 4}}
  share:
    type: openstack_db_instance_v1
    name: db
    args: {size: 1, volume_type: a}
    blocks: {datastore: {type: mysql, version: {ref: resources.scope.id}}}",
    ));
    project
        .edit("ip_version: 4", "ip_version: 6")
        .refuses("generate", "replace-unapproved")
        .says("`datastore`");
    assert_eq!(
        project.forecast("generate --replace resources.share").len(),
        2
    );
}

#[test]
fn writing_a_default_out_changes_nothing() {
    let project = with_entry("{type: openstack_networking_addressscope_v2, name: s, args: {}}");
    assert!(actions(project.edit("args: {}", "args: {ip_version: '4'}")).is_empty());
    assert!(actions(project.edit("ip_version: '4'", "ip_version: 4")).is_empty());
    assert_eq!(
        actions(project.edit("ip_version: 4", "ip_version: 6")),
        ["replace"]
    );
    assert_eq!(actions(project.edit("ip_version: 6", "")), ["replace"]);
}

#[test]
fn what_the_provider_may_work_out_stays_when_it_is_taken_out() {
    let project =
        with_entry("{type: openstack_networking_addressscope_v2, name: s, args: {project_id: a}}");
    project
        .edit("project_id: a", "")
        .run("generate")
        .ok()
        .says("keeps what the inventory does not state");
    assert!(actions(project.edit("args: {}", "args: {project_id: a}")).is_empty());
}

#[test]
fn an_edit_of_unknown_effect_is_not_called_an_update() {
    let project = with_entry("{type: time_static, args: {rfc3339: a}}");
    project
        .edit("rfc3339: a", "rfc3339: b")
        .run("generate")
        .ok()
        .says("does not know what an edit of `rfc3339` does")
        .says("1 to change")
        .never_says("update");
}

#[test]
fn an_edit_that_always_fails_is_refused() {
    let project = with_entry(
        "{type: ovh_storage_efs_share_acl, args: {service_name: s, share_id: i, access_level: ro, access_to: 10.0.0.1/32}}",
    );
    project
        .edit("level: ro", "level: rw")
        .run("generate")
        .exits(1)
        .says("`access_level`");
    assert_eq!(project.forecast("generate --replace resources.it").len(), 1);
}

#[test]
fn a_savings_plan_is_not_bought_unasked() {
    let entry =
        "{type: ovh_savings_plan, args: {flavor: b3-8, period: P1M, size: 1, display_name: a}";
    refused(
        &with_stack(&format!("resources:\n  ^it: {entry}}}")),
        "missing-key",
        "`order: true`",
    );
    let project = with_entry(&format!("{entry}, order: true}}"));
    assert_has(&project.read(GRA), "prevent_destroy = true");
    // A project that has one from before needs no `order`.
    project
        .edit(", order: true", "")
        .run("generate")
        .ok()
        .says("warning[missing-key]");
}

#[test]
fn the_region_and_the_project_are_set_where_the_type_has_them() {
    let code = |entry: &str| with_entry(entry).read(GRA);
    let project = "service_name = \"1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a\"";
    assert_has(
        &code("{type: ovh_cloud_floating_ip}"),
        &format!("region = \"GRA11\" {project}"),
    );
    assert_has(
        &code("{type: ovh_cloud_project_volumes, existing: true}"),
        &format!("region_name = \"GRA11\" {project}"),
    );
    assert_has(
        &code("{type: ovh_cloud_project_storage, name: logs}"),
        "region_name = \"GRA\"",
    );
    assert_has(
        &code("{type: ovh_cloud_floating_ip, args: {region: SBG5}}"),
        "region = \"SBG5\"",
    );
    assert!(!code("{type: ovh_cloud_projects, existing: true}").contains("service_name"));
    assert!(!code("{type: ovh_cloud_project_flavors, existing: true}").contains("region ="));
}

#[test]
fn a_sensitive_attribute_is_marked_in_every_module_on_its_way_out() {
    let project = Project::generated(&with_stack(
        "resources:\n  it: {type: openstack_identity_application_credential_v3, name: ci}\n\
         outputs:\n  key: {value: {ref: resources.it.secret}}",
    ));
    for file in ["outputs.tf", "modules/eu_gra11/outputs.tf"] {
        assert_has(
            &project.read(&format!("terraform/prod/{file}")),
            "secret sensitive = true",
        );
    }
}

#[test]
fn a_flavor_that_is_nearly_known_is_warned_of() {
    let check = |entry: &str| Project::new(&with_stack(entry)).run("check").ok();
    let instance = |flavor: &str| {
        check(&format!(
            "instances: {{a: {{flavor: {flavor}, image: Debian 12}}}}"
        ))
    };
    instance("b3-88")
        .says("unknown-flavor")
        .says("did you mean `b3-8`?");
    check("kube_clusters: {k: {pools: {p: {flavor: c3-44, nodes: 1}}}}")
        .says("did you mean `c3-4`?");
    for flavor in ["b3-8", "win-b3-8", "b2-7-flex", "quantum-9000"] {
        instance(flavor).never_says("unknown-flavor");
    }
}
