//! `scaffold rename`.

use crate::project::{Project, assert_has};
use crate::region::{CANADA, HEAD, two_regions};

#[track_caller]
fn only_moves(project: &Project, command: &str) {
    let forecast = project.forecast(command);
    assert!(
        forecast.iter().all(|change| change.starts_with("move ")),
        "{command}: {forecast:#?}"
    );
}

#[test]
fn no_entry_of_any_example_is_replaced() {
    for name in Project::example_names() {
        let project = Project::example(&name);
        project.run("generate").ok();
        let shown = project.run("show --format json").ok().json();
        let entries = shown["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["entry"].as_str().unwrap());
        for entry in entries.collect::<std::collections::BTreeSet<_>>() {
            let command = format!("rename {entry} new-{}", entry.split_once('.').unwrap().1);
            // A port is named after its network, and is renamed in place.
            let is_harmless =
                |change: &String| change.starts_with("move ") || change.starts_with("update ");
            let forecast = project.forecast(&command);
            assert!(
                forecast.iter().all(is_harmless),
                "{name}: {command}: {forecast:#?}"
            );
        }
    }
}

#[test]
fn updates_references_and_can_be_undone() {
    let before = format!(
        "{HEAD}stacks:
  prod:
    volumes:
      'data': {{size: 1, copies: [a, b]}} # ours
    networks:
      data: {{cidr: 10.0.0.0/24}}
    instances:
      web:
        flavor: b3-8
        image: data
        networks: [data]
        volumes: [\"data.a\"]
        metadata: {{disk: {{ref: volumes.data.b.id}}}}
"
    );
    let project = Project::generated(&before);
    only_moves(&project, "rename volumes.data disk");
    let after = before
        .replace("'data'", "'disk'")
        .replace("data.a", "disk.a")
        .replace("data.b", "disk.b");
    assert_eq!(
        project.read("inventory.yaml"),
        after.replace("b]}", "b], renamed_from: data, name: data}")
    );
    assert_has(
        &project.read("terraform/prod/moved.tf"),
        "openstack_blockstorage_volume_v3.disk_a",
    );

    only_moves(&project, "rename prod:volumes.disk data");
    assert_eq!(
        project.read("inventory.yaml"),
        before.replace("b]}", "b], renamed_from: disk}")
    );
}

#[test]
fn follows_addresses_in_code_and_the_names_of_parts() {
    let project = Project::generated(&format!(
        "{HEAD}stacks:
  prod:
    volumes: {{data: {{size: 1}}, data2: {{size: 1}}}}
    instances:
      web:
        flavor: b3-8
        image: x
        networks: [public]
        volumes: [data]
        parts: {{data_attachment: {{args: {{tag: disk}}}}}}
        tags:
          - hcl: openstack_blockstorage_volume_v3.data.id
          - hcl: openstack_blockstorage_volume_v3.data2.id
    outputs:
      device: {{value: {{ref: instances.web.data_attachment.device}}}}
"
    ));
    project.run("rename volumes.data disk").ok();
    for piece in [
        "parts: {disk_attachment:",
        "v3.disk.id",
        "v3.data2.id",
        "instances.web.disk_attachment.device",
    ] {
        assert_has(&project.read("inventory.yaml"), piece);
    }
}

#[test]
fn a_blueprints_entry_is_renamed_for_every_stack() {
    let project = Project::generated(&format!(
        "{HEAD}blueprints:
  base:
    volumes: {{data: {{size: 1}}}}
stacks:
  prod: {{use: base, volumes: {{data: {{size: 2}}}}}}
  test: {{use: base}}
  bare: {{use: base, volumes: {{data: null}}}}
"
    ));
    project
        .refuses("rename prod:volumes.data disk", "shared-entry")
        .says("scaffold rename volumes.data disk");
    assert_eq!(project.forecast("rename volumes.data disk").len(), 2);
    for piece in [
        "{disk: {size: 1, renamed_from: data, name: data}}",
        "{disk: {size: 2}}",
        "{disk: null}",
    ] {
        assert_has(&project.read("inventory.yaml"), piece);
    }
}

#[test]
fn the_name_in_the_cloud_changes_only_on_request() {
    let project = Project::example("us-keypairs");
    project.run("generate").ok();
    project.refuses("rename keypairs.ops admin --in-cloud", "replace-unapproved");
    project
        .run("rename keypairs.ops admin --in-cloud --replace keypairs.admin")
        .ok();
    assert!(!project.read("inventory.yaml").contains("name: ops"));
}

#[test]
fn an_account_is_renamed_wherever_it_is_named() {
    let head = two_regions();
    let project = Project::generated(&format!(
        "{head}{CANADA}stacks:
  prod:
    accounts: [eu, ca]
    keypairs:
      ops: {{in: all, name: \"{{account}}-ops\", public_key: {{file: keys/ops.pub}}}}
    volumes:
      data:
        in: [eu/GRA11, ca]
        size: 1
        name: eu
        per_region: {{eu: {{size: 2}}}}
        import: {{eu/GRA11: 0f5e1c52-7b1d-4c57-9a52-3d1f6c0a9e11}}
      twins: {{in: eu, size: 1, copies: [eu, us], name: \"{{account}}-disk\", per_copy: {{eu: {{size: 2}}}}}}
    outputs:
      id: {{value: {{ref: volumes.data@eu/GRA11.id}}}}
"
    ));
    only_moves(&project, "rename eu europe");
    for piece in [
        "europe: renamed_from: eu cloud: ovh",
        "accounts: [europe, ca]",
        "per_region: {europe: {name: eu-ops}}",
        "in: [europe/GRA11, ca] size: 1 name: eu per_region: {europe: {size: 2}} import: {europe/GRA11:",
        "{in: europe, size: 1, copies: [eu, us], name: \"eu-disk\", per_copy: {eu:",
        "volumes.data@europe/GRA11.id",
    ] {
        assert_has(&project.read("inventory.yaml"), piece);
    }
}

#[test]
fn a_stack_keeps_its_state_and_its_names() {
    let project = Project::generated(&format!(
        "{HEAD}blueprints:
  base:
    keypairs:
      ops: {{name: \"{{stack}}-ops\", public_key: {{file: keys/ops.pub}}}}
stacks:
  prod:
    use: base
    backend: {{ovh_s3: {{bucket: states, region: GRA}}}}
  test: {{use: base}}
"
    ));
    let backend = project.read("terraform/prod/backend.tf");
    project.refuses("rename prod live", "state-moved");
    assert_eq!(
        project.forecast("rename prod: live --migrated live:"),
        [""; 0]
    );
    assert_eq!(project.read("terraform/live/backend.tf"), backend);
    assert_has(
        &project.read("inventory.yaml"),
        "keypairs: ops: {name: prod-ops}",
    );
}

#[test]
fn a_wrong_rename_changes_nothing() {
    let project = Project::generated(&format!(
        "{HEAD}stacks:
  prod:
    volumes: {{a: {{size: 1}}, b: {{size: 1}}}}
    networks: {{app: {{cidr: 10.0.0.0/24}}}}
"
    ));
    project.refuses("rename volumes.a b", "name-clash");
    project.refuses("rename volumes.a volumes.c", "invalid-name");
    project.refuses("rename networks.app public", "reserved-name");
    project.refuses("rename volumes.c d", "unknown-target");
    project.refuses("rename eu/GRA11 x", "unknown-target");
    project.run("rename volumes.a").exits(2).says("give `NEW`");
}
