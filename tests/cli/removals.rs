//! What becomes of a resource, a site or a stack that leaves the inventory.

use crate::inventories::{OTHER_UUID, SITE, UUID, estate, with_stack};
use crate::project::{Project, assert_has};
use crate::regeneration::{DATA, assert_prunes_clean, prune};

#[test]
fn a_forgotten_site_is_one_removed_block_and_keeps_its_alias() {
    let project = Project::generated(&estate());
    project
        .edit(", SBG5", "")
        .refuses("generate --diff", "removal-unapproved")
        .says("scaffold generate --diff --forget prod:eu/SBG5\n");
    project.refuses(
        "generate --forget eu/GRA11 --replace all",
        "removal-unapproved",
    );
    assert!(
        project
            .forecast("generate --forget eu/sbg5")
            .iter()
            .all(|line| line.starts_with("forget module.eu_sbg5."))
    );
    let removed = project.read("terraform/prod/removed.tf");
    assert_has(
        &removed,
        "removed { from = module.eu_sbg5 lifecycle { destroy = false } }",
    );
    assert_eq!(removed.matches("removed {").count(), 1);
    assert!(
        project
            .read("terraform/prod/providers.tf")
            .contains("\"eu_sbg5\"")
            && !project.has("terraform/prod/modules/eu_sbg5")
    );
    project.run("generate --check").ok();
    assert_prunes_clean(&project);
}

#[test]
fn the_more_exact_target_wins_and_a_mixed_site_is_removed_by_resource() {
    let project = Project::generated(&estate());
    project.edit(", SBG5", "").refuses(
        "generate --forget eu/SBG5 --destroy eu/SBG5",
        "unused-approval",
    );
    project
        .run("generate --destroy all --forget keypairs.ops@SBG5")
        .ok();
    let removed = project.read("terraform/prod/removed.tf");
    assert_has(
        &removed,
        "from = module.eu_sbg5.openstack_compute_keypair_v2.ops lifecycle { destroy = false }",
    );
    assert_eq!(
        (
            removed.matches("destroy = true").count(),
            removed.matches("removed {").count()
        ),
        (3, 4)
    );
}

#[test]
fn an_approval_covers_only_its_own_run() {
    let project = Project::generated(&estate());
    project
        .run("generate --destroy all --replace all")
        .ok()
        .says("approves nothing")
        .says("up to date");
    project
        .edit(", volumes: [data]", "")
        .edit("data: {in: GRA11, size: 10}", "")
        .refuses("generate", "removal-unapproved");
}

#[test]
fn protection_counts_as_it_was_generated() {
    let project = Project::generated(&estate());
    project
        .edit("keypair: ops", "protect: false")
        .refuses("generate", "replace-unapproved");
}

#[test]
fn what_a_forgotten_resource_uses_is_not_destroyed_in_passing() {
    let project = Project::generated(&estate());
    project
        .edit("web: {in", "# web: {in")
        .run("generate --forget instances.web")
        .ok();
    assert_has(
        &project.read("terraform/prod/removed.tf"),
        "web_data_attachment lifecycle { destroy = false }",
    );
    project
        .edit("app: {in: all", "app: {in: SBG5")
        .refuses("generate", "removal-unapproved")
        .says("--forget prod:networks.app@eu/GRA11");
}

#[test]
fn a_removed_account_keeps_its_variables_and_a_removed_stack_its_backend() {
    let project = Project::generated(
        &estate().replace("  prod:\n", "  prod:\n    backend: {s3: {bucket: b}}\n"),
    );
    let backend = project.read("terraform/prod/backend.tf");
    project.write("inventory.yaml", "version: 1\nname: acme\n");
    project
        .refuses("generate", "removal-unapproved")
        .says("--destroy prod:\n");
    project.run("generate --destroy prod:").ok();
    assert_eq!(project.read("terraform/prod/backend.tf"), backend);
    assert_has(
        &project.read("terraform/prod/variables.tf"),
        "variable \"eu_password\"",
    );
    assert_has(
        &project.read("terraform/prod/README.md"),
        "TF_VAR_eu_password",
    );
    project.run("generate --check").ok();
    prune(&project, "prod", &[]).ok();
    assert!(!project.has("terraform"));
}

#[test]
fn a_forgotten_entry_comes_back_by_import_and_stays_imported() {
    let project = Project::generated(&with_stack("volumes: {data: {size: 1}}"));
    project
        .edit("{data: {size: 1}}", "{}")
        .run("generate --forget volumes.data")
        .ok();
    project
        .edit("{}", "{data: {size: 1}}")
        .refuses("generate", "forgotten-returns");
    assert!(
        project
            .copy()
            .forecast("generate --unapplied volumes.data")
            .is_empty()
    );
    assert_eq!(
        project
            .edit("size: 1", &format!("size: 1, import: {UUID}"))
            .forecast("generate"),
        [format!("import {DATA}")]
    );
    assert!(!project.has("terraform/prod/removed.tf"));
    project
        .copy()
        .edit(UUID, OTHER_UUID)
        .refuses("generate", "never-applied");
    project
        .edit(&format!(", import: {UUID}"), "")
        .run("generate")
        .ok();
    assert!(project.read(SITE).contains("source_vol_id"));
}

#[test]
fn forgetting_and_looking_up_one_object_replaces_nothing() {
    let project = Project::generated(&estate());
    let forecast = project
        .edit("cidr: 10.1.0.0/24", "existing: true")
        .forecast("generate --forget networks.app");
    assert!(
        forecast.iter().all(|line| line.starts_with("forget ")),
        "{forecast:?}"
    );
}

#[test]
fn an_entry_that_becomes_existing_is_not_destroyed_in_passing() {
    let project = Project::generated(&estate());
    project
        .edit("policy: affinity", "existing: true")
        .refuses("generate", "removal-unapproved")
        .says("meant to stay");
}

#[test]
fn what_has_moved_cannot_leave_as_unapplied() {
    let project = Project::generated(&with_stack("volumes: {a: {size: 1}}"));
    project
        .edit("{a: {", "{b: {renamed_from: a, ")
        .run("generate")
        .ok();
    project.write("inventory.yaml", with_stack(""));
    project
        .refuses("generate", "removal-unapproved")
        .never_says("--unapplied");
    project.refuses("generate --unapplied all", "removal-unapproved");
    project.run("generate --forget volumes.b").ok();
    assert!(
        project.has("terraform/prod/moved.tf"),
        "without the move, the old address would be destroyed"
    );
}

#[test]
fn forgetting_an_entry_leaves_its_earlier_destruction_alone() {
    let project = Project::generated(&estate());
    project
        .edit(", SBG5", "")
        .run("generate --destroy eu/SBG5")
        .ok();
    let second_thoughts = project
        .copy()
        .forecast("generate --forget server_groups.spare");
    assert_eq!(
        second_thoughts,
        ["forget module.eu_sbg5.openstack_compute_servergroup_v2.spare"]
    );
    let forecast = project
        .edit("spare: {", "# spare: {")
        .forecast("generate --forget server_groups.spare");
    assert_eq!(
        forecast,
        ["forget module.eu_gra11.openstack_compute_servergroup_v2.spare"]
    );
}
