//! What each edit does to a project that was generated before.

use serde_json::json;

use crate::inventories::{SITE, estate, with_stack};
use crate::project::{Project, assert_has};

const WEB: &str = "module.eu_gra11.openstack_compute_instance_v2.web";
pub const DATA: &str = "module.eu_gra11.openstack_blockstorage_volume_v3.data";

/// Prunes with a state that carries the present marker, and holds these addresses.
pub fn prune(project: &Project, stack: &str, addresses: &[&str]) -> crate::project::Run {
    project.run_with(
        &["prune", "--state", "-"],
        &state(project, stack, addresses),
    )
}

fn state(project: &Project, stack: &str, addresses: &[&str]) -> String {
    let outputs = project.read(&format!("terraform/{stack}/outputs.tf"));
    let marker = outputs
        .split('"')
        .find(|text| text.starts_with("acme/"))
        .unwrap();
    let resource = |address: &&str| {
        let [_, module, kind, name] = address.split('.').collect::<Vec<_>>()[..] else {
            panic!("{address}")
        };
        json!({"module": format!("module.{module}"), "mode": "managed", "type": kind, "name": name, "provider": "", "instances": [{}]})
    };
    json!({"version": 4, "outputs": {"scaffold_history": {"value": marker}}, "resources": addresses.iter().map(resource).collect::<Vec<_>>()}).to_string()
}

#[track_caller]
pub fn assert_prunes_clean(project: &Project) {
    prune(project, "prod", &[]).ok();
    assert_eq!(
        project.tree_without_counts(),
        Project::generated(&project.read("inventory.yaml")).tree()
    );
}

#[test]
fn a_new_region_changes_no_other_module() {
    let project = Project::generated(&estate());
    let before = project.tree();
    let forecast = project.edit("SBG5]", "SBG5, DE1]").forecast("generate");
    assert!(
        forecast.len() == 4
            && forecast
                .iter()
                .all(|line| line.starts_with("create module.eu_de1.")),
        "{forecast:?}"
    );
    let after = project.tree();
    assert!(
        before
            .iter()
            .filter(|(path, _)| path.contains("modules/"))
            .all(|(path, text)| after[path] == *text)
    );
    assert!(!after["terraform/prod/outputs.tf"].contains("scaffold_history"));
}

#[test]
fn an_unprotected_entry_goes_or_is_replaced_with_only_a_forecast() {
    let project = Project::generated(&estate());
    project
        .edit("affinity", "anti-affinity")
        .run("generate")
        .ok()
        .says("eu/GRA11, eu/SBG5\n    replace server_groups.spare\n");
    project
        .edit("spare: {in: all, policy: anti-affinity}", "")
        .run("generate")
        .ok()
        .says("destroy server_groups.spare");
    assert!(!project.has("terraform/prod/removed.tf"));
    assert_prunes_clean(&project);
}

#[test]
fn a_replacement_through_a_reference_lifts_protection_until_pruned() {
    let project = Project::generated(&estate());
    project.edit(
        "cidr: 10.1.0.0/24",
        "cidr: 10.1.0.0/24, args: {transparent_vlan: true}",
    );
    project
        .refuses("generate", "replace-unapproved")
        .says("--replace prod:instances.web\n");
    let forecast = project.forecast("generate --replace instances.web");
    assert!(
        forecast.contains(&format!("replace {WEB}"))
            && forecast
                .iter()
                .any(|line| line.starts_with("replace") && line.ends_with("attachment"))
    );
    assert_eq!(project.read(SITE).matches("prevent_destroy").count(), 2);
    assert_prunes_clean(&project);
}

#[test]
fn a_new_public_key_under_the_same_name_replaces_no_instance() {
    let project = Project::generated(&estate());
    let forecast = project
        .edit_file("keys/ops.pub", "ops@", "new@")
        .forecast("generate --replace keypairs.ops");
    assert!(
        forecast.len() == 2 && forecast.iter().all(|line| line.contains("keypair_v2")),
        "{forecast:?}"
    );
}

#[test]
fn a_subnet_in_use_is_not_replaced_under_its_instance() {
    let project = Project::generated(&estate());
    project
        .edit("10.1.0.0", "10.2.0.0")
        .refuses("generate", "replace-unapproved")
        .says("cannot be while `instances.web` uses it");
    project
        .run("generate --replace instances.web")
        .ok()
        .says(&format!("-replace={WEB}"));
}

#[test]
fn a_rebuild_is_refused_even_unprotected() {
    let project = Project::generated(&with_stack(
        "instances: {web: {flavor: a, image: b, protect: false}}",
    ));
    project
        .edit(
            "image: b",
            "image: b, blocks: {personality: {file: /etc/motd, content: hi}}",
        )
        .refuses("generate", "replace-unapproved")
        .says("rebuilt in place");
}

#[test]
fn an_ignored_edit_does_nothing_until_asked() {
    let project = Project::generated(&estate());
    project
        .edit("Debian 12", "Debian 13")
        .run("generate")
        .ok()
        .says("Terraform will do nothing")
        .says("--replace prod:instances.web");
    project
        .run("generate --replace all")
        .ok()
        .says("approves nothing");
    project
        .run("generate --replace instances.web")
        .ok()
        .says(&format!("-replace={WEB}"));
    assert_prunes_clean(&project);
}

#[test]
fn an_edit_takes_effect_when_it_is_no_longer_ignored() {
    let project = Project::generated(&with_stack(
        "volumes: {data: {size: 1, args: {snapshot_id: a}, ignore_changes: [snapshot_id]}}",
    ));
    assert_eq!(
        project
            .edit("snapshot_id: a", "snapshot_id: b")
            .forecast("generate"),
        [format!("ignored {DATA}")]
    );
    project
        .edit(", ignore_changes: [snapshot_id]", "")
        .refuses("generate", "replace-unapproved");
}

#[test]
fn a_volume_only_grows() {
    let project = Project::generated(&estate());
    assert_eq!(
        project.edit("size: 10", "size: 20").forecast("generate"),
        [format!("update {DATA}")]
    );
    project
        .edit("size: 20", "size: 15")
        .refuses("generate", "never-applied")
        .says("cannot shrink");
    project.run("generate --unapplied volumes.data").ok();
}

#[test]
fn an_account_cannot_be_pointed_elsewhere_silently() {
    let project = Project::generated(&estate());
    for (from, to) in [
        ("1a1a1a1a1a1a4a", "2b2b2b2b2b2b4b"),
        (
            "cloud: ovh",
            "cloud: ovh\n    auth_url: https://other.example.org/v3",
        ),
        ("cloud: ovh", "cloud: ovh\n    auth: {clouds_yaml: x}"),
        (
            "cloud: ovh",
            "cloud: ovh\n    provider_args: {openstack: {tenant_id: x}}",
        ),
    ] {
        let edited = project.copy();
        edited
            .edit(from, to)
            .refuses("generate", "account-retargeted")
            .says("--migrated prod:eu\n");
        assert!(edited.forecast("generate --migrated eu").is_empty());
    }
    project
        .edit(
            "cloud: ovh",
            "cloud: ovh\n    auth: application_credential\n    auth_url: https://auth.cloud.ovh.net/v3/",
        )
        .run("generate")
        .ok();
}

#[test]
fn a_stack_cannot_lose_its_state_silently() {
    let project = Project::generated(&with_stack("backend: {s3: {bucket: b}}"));
    project
        .copy()
        .edit("bucket: b", "bucket: b, use_lockfile: true")
        .run("generate")
        .ok();
    for (from, to) in [
        ("bucket: b", "bucket: c"),
        ("bucket: b", "bucket: b, key: k"),
        ("name: acme", "name: acme\noutput: infra"),
        ("  prod:", "  live:\n    renamed_from: prod"),
    ] {
        let edited = project.copy();
        edited.edit(from, to).refuses("generate", "state-moved");
        edited.run("generate --migrated prod:").ok();
        assert_eq!(
            edited.tree_without_counts(),
            Project::generated(&edited.read("inventory.yaml")).tree()
        );
    }
    // As the refusal advises, the folder may be moved first.
    std::fs::rename(
        project.path("terraform/prod"),
        project.path("terraform/live"),
    )
    .unwrap();
    project
        .edit("  prod:", "  live:\n    renamed_from: prod")
        .run("generate --migrated live:")
        .ok();
}

#[test]
fn what_was_never_applied_leaves_no_history() {
    let project = Project::generated(&estate());
    project
        .edit(", SBG5", "")
        .edit("1a1a1a1a1a1a4a", "2b2b2b2b2b2b4b")
        .edit("keypair: ops, ", "")
        .edit("size: 10", "size: 5");
    project
        .edit("web: {", "www: {renamed_from: web, ")
        .run("generate --unapplied all")
        .ok();
    assert_eq!(
        project.tree_without_counts(),
        Project::generated(&project.read("inventory.yaml")).tree()
    );
}

#[test]
fn prune_needs_a_state_that_shows_this_history_done() {
    let project = Project::generated(&estate());
    project
        .edit(", SBG5", "")
        .run("generate --destroy eu/SBG5")
        .ok();
    let older = state(&project, "prod", &[]);
    project
        .edit("web: {", "www: {renamed_from: web, ")
        .run("generate")
        .ok();
    let (before, present) = (project.tree(), state(&project, "prod", &[]));
    let unfinished = [WEB, "module.eu_sbg5.openstack_compute_keypair_v2.ops"]
        .map(|address| state(&project, "prod", &[address]));
    for state in [
        "",
        r#"{"version": 4}"#,
        &older,
        &present.replace("acme/", "other/"),
        &unfinished[0],
        &unfinished[1],
    ] {
        project
            .run_with(&["prune", "--state", "-"], state)
            .exits(1)
            .says("prune-unproven");
    }
    project
        .run_with(&["prune", "--state", "-"], &present[..40])
        .exits(2)
        .says("truncated");
    assert_eq!(project.tree(), before);
    assert_prunes_clean(&project);
}

#[test]
fn the_forecast_stays_short_for_100_sites() {
    let regions: Vec<String> = (0..100)
        .map(|number| format!("{{name: R{number}, country: FR}}"))
        .collect();
    let project = Project::new(
        &with_stack("volumes: {data: {in: all, size: 1}}").replace("GRA11", &regions.join(", ")),
    );
    let run = project
        .run("generate --dry-run")
        .ok()
        .says("and 97 more sites")
        .says("100 to create")
        .says("warning[many-aliases]");
    assert!(run.stdout.lines().count() < 10);
    assert_eq!(project.forecast("generate").len(), 100);
}

#[test]
fn an_instance_cannot_drop_its_last_security_group() {
    let stack = "security_groups: {web: , stock: {existing: default}}\ninstances: {web: {flavor: a, image: b, security_groups: [web]}}";
    let project = Project::generated(&with_stack(stack));
    project
        .copy()
        .edit(", security_groups: [web]", "")
        .refuses("generate", "never-applied")
        .says("give another one");
    assert_eq!(
        project.edit("[web]", "[stock]").forecast("generate"),
        [format!("update {WEB}")]
    );
}

#[test]
fn on_a_terminal_a_refusal_is_a_question() {
    let project = Project::generated(&estate());
    let before = project.edit(", SBG5", "").tree();
    let answer = |keys: &str, status: i32| {
        let mut person = crate::person::Person::runs(&project.path(""), &["generate"]);
        person
            .sees("(--forget prod:eu/SBG5)")
            .sees("Your choice")
            .presses(keys)
            .leaves_with(status);
    };
    answer("\n", 1);
    assert_eq!(project.tree(), before);
    answer("1\n", 0);
    assert_has(
        &project.read("terraform/prod/removed.tf"),
        "from = module.eu_sbg5 lifecycle { destroy = false }",
    );
}
