//! What a new key, or a new number of copies, does to a project that was generated before.

use crate::inventories::{estate, with_stack};
use crate::project::{Project, assert_has};
use crate::regeneration::{DATA, assert_prunes_clean, prune};

#[test]
fn renames_chain_and_an_undo_is_only_the_reverse_move() {
    let project = Project::generated(&with_stack("volumes: {a: {name: v, size: 1}}"));
    let moves = || {
        let moved = project.read("terraform/prod/moved.tf");
        moved
            .lines()
            .filter(|line| line.contains("module."))
            .map(|line| &line[line.len() - 1..])
            .collect::<String>()
    };
    project
        .edit("{a: {", "{b: {renamed_from: a, ")
        .run("generate")
        .ok()
        .says("move    volumes.b");
    project
        .edit("b: {renamed_from: a", "c: {renamed_from: b")
        .run("generate")
        .ok();
    assert_eq!(moves(), "abbc");
    project
        .edit("c: {renamed_from: b", "b: {renamed_from: c")
        .run("generate")
        .ok();
    assert_eq!(moves(), "accb");
    // Reverting the inventory says the same without `renamed_from`.
    project
        .edit("b: {renamed_from: c, ", "a: {")
        .run("generate")
        .ok();
    assert_eq!(moves(), "cbba");
    project
        .edit("volumes: {", "volumes: {b: {size: 2}, ")
        .refuses("generate", "address-reused");
    prune(&project, "prod", &[]).ok().says("create  volumes.b");
}

#[test]
fn a_rename_cannot_swap_or_land_on_another_entry() {
    let project = Project::generated(&with_stack(
        "server_groups: {a: {policy: affinity}, b: {policy: affinity}}",
    ));
    project
        .copy()
        .edit("a: {", "a: {renamed_from: b, ")
        .edit("b: {", "b: {renamed_from: a, ")
        .refuses("generate", "address-reused");
    project
        .copy()
        .edit("a: {policy: affinity}, b: {", "b: {renamed_from: a, ")
        .refuses("generate", "address-reused");
    project
        .copy()
        .edit("b: {", "c: {renamed_from: a, ")
        .refuses("generate", "address-reused");
}

#[test]
fn nothing_moves_across_regions() {
    let project = Project::generated(&estate());
    project
        .edit(", volumes: [data]", "")
        .edit("data: {in: GRA11", "disk: {renamed_from: data, in: SBG5");
    project.refuses("generate", "removal-unapproved");
    project.run("generate --destroy volumes.data").ok();
    assert!(!project.has("terraform/prod/moved.tf"));
}

#[test]
fn a_renamed_keypair_must_keep_its_name() {
    let project = Project::generated(&estate());
    project
        .edit("ops: {", "admin: {renamed_from: ops, ")
        .edit("keypair: ops", "keypair: admin");
    project
        .refuses("generate", "replace-unapproved")
        .says("`instances.web` is protected")
        .says("`name` keeps the old one");
    let forecast = project
        .edit("admin: {", "admin: {name: ops, ")
        .forecast("generate");
    assert!(
        forecast.len() == 2 && forecast.iter().all(|line| line.starts_with("move ")),
        "{forecast:?}"
    );
}

#[test]
fn a_renamed_account_keeps_its_old_aliases_on_the_new_variables() {
    let project = Project::generated(&estate());
    project
        .edit("  eu:\n", "  europe:\n")
        .refuses("generate", "removal-unapproved")
        .says("add `renamed_from`");
    let forecast = project
        .edit("  europe:\n", "  europe:\n    renamed_from: eu\n")
        .forecast("generate");
    assert!(
        forecast.len() == 11
            && forecast
                .iter()
                .all(|line| line.starts_with("move module.europe_")),
        "{forecast:?}"
    );
    let providers = project.read("terraform/prod/providers.tf");
    assert!(providers.contains("\"eu_gra11\"") && !providers.contains("var.eu_"));
    project.run("generate --check").ok();
    project.write("inventory.yaml", estate());
    project.run("generate").ok();
    assert!(
        !project
            .read("terraform/prod/moved.tf")
            .contains("from = module.eu_")
    );
    assert_prunes_clean(&project);
}

#[test]
fn two_accounts_are_renamed_at_once_but_not_from_one_key() {
    let inventory = |first: &str, second: &str| {
        let login = "cloud: openstack, auth_url: 'https://auth.example.invalid/v3', regions: [R1]";
        format!(
            "version: 1
name: acme
accounts:
  {first} {login}, project: one}}
  {second} {login}, project: two}}
stacks:
  prod:
    volumes: {{data: {{in: all, size: 1}}}}
"
        )
    };
    let project = Project::generated(&inventory("a: {", "b: {"));
    let first = "y: {renamed_from: a,";
    project.write("inventory.yaml", inventory(first, "z: {renamed_from: a,"));
    project
        .refuses("generate --forget all", "address-reused")
        .says("the key of account `z`, or its former key, is still in use");
    project.write("inventory.yaml", inventory(first, "z: {renamed_from: b,"));
    let volume = "openstack_blockstorage_volume_v3.data";
    assert_eq!(
        project.forecast("generate"),
        ["y", "z"].map(|key| format!("move module.{key}_r1.{volume}"))
    );
    assert_has(
        &project.read("terraform/prod/moved.tf"),
        &format!("from = module.b_r1.{volume}\n  to   = module.z_r1.{volume}"),
    );
}

#[test]
fn adding_copies_makes_the_resource_the_first() {
    let project = Project::generated(&with_stack("volumes: {data: {size: 1}}"));
    let forecast = project
        .edit("size: 1", "size: 1, copies: [x, y]")
        .forecast("generate");
    assert_eq!(
        forecast,
        [
            format!("move {DATA}_x"),
            format!("update {DATA}_x"),
            format!("create {DATA}_y")
        ]
    );
    project
        .edit("x, y", "y")
        .refuses("generate", "removal-unapproved")
        .says("--destroy prod:volumes.data.x\n");
}

#[test]
fn a_misspelt_rename_is_pointed_out() {
    let project = Project::generated(&estate());
    project
        .edit("spare: {", "other: {renamed_from: spar, ")
        .run("generate --dry-run")
        .ok()
        .says("did you mean `spare`?");
}
