//! Edits, git and half-done applies, with the guard on. The cloud's own API has the last word.

use std::collections::BTreeMap;

use crate::estate::{Estate, actions};
use crate::inventories::{guarded_volumes, volume, with_stack};
use crate::project::Project;
use crate::support::{Engine, both_engines};

both_engines!(
    a_revert_stops_the_plan_until_it_is_approved,
    a_reverted_rename_moves_back,
    an_untrue_unapplied_stops_the_plan,
    a_merge_loses_neither_sides_objects,
    a_region_whose_destruction_is_taken_back_plans_nothing,
    an_approval_on_a_module_covers_its_plan,
    a_tainted_instance_is_replaced_on_purpose,
    the_guard_can_be_turned_on_and_a_stack_taken_down,
);

const STOPPED: &str = "Instance cannot be destroyed";
const END: &str = "      # the end\n";

fn applied(engine: Engine, inventory: &str) -> Estate {
    let estate = Estate::on_lab(engine, Project::new(inventory));
    estate.change("prod", "generate");
    estate.project.under_git();
    estate
}

fn volumes(estate: &Estate) -> BTreeMap<String, String> {
    estate.eu.names("GRA11", "volumes")
}

#[track_caller]
fn assert_stopped_at(estate: &Estate, key: &str) {
    let error = estate.root("prod").try_plan().unwrap_err();
    assert!(
        error.contains(STOPPED) && error.contains(&format!("volume_v3.{key}\"]")),
        "{error}"
    );
    estate
        .project
        .run_with(&["explain", &error], "")
        .ok()
        .says("generate --since");
}

#[track_caller]
fn assert_settles(estate: &Estate) {
    estate.prune("prod").ok();
    let plan = estate.root("prod").plan();
    assert!(plan.is_empty(), "{plan:?}");
}

fn a_revert_stops_the_plan_until_it_is_approved(engine: Engine) {
    let estate = applied(engine, &guarded_volumes());
    let project = &estate.project;
    project.edit(END, &(volume("data") + END));
    estate.change("prod", "generate");
    let before = volumes(&estate);
    project.commit().git("branch applied").git("revert HEAD");
    project.run("generate --check").ok();
    project.refuses("diff applied", "removal-unapproved");
    assert_stopped_at(&estate, "data");
    estate.change("prod", "generate --since applied --forget volumes.data");
    project.run("diff applied").ok();
    assert_settles(&estate);
    assert_eq!(volumes(&estate), before);
}

fn a_reverted_rename_moves_back(engine: Engine) {
    let estate = applied(engine, &guarded_volumes());
    let before = volumes(&estate);
    estate.change("prod", "rename volumes.a first");
    estate
        .project
        .commit()
        .git("branch applied")
        .git("revert HEAD");
    assert_stopped_at(&estate, "first");
    estate.change("prod", "generate --since applied");
    assert_settles(&estate);
    assert_eq!(volumes(&estate), before);
}

fn an_untrue_unapplied_stops_the_plan(engine: Engine) {
    let estate = applied(engine, &guarded_volumes());
    let project = &estate.project;
    project
        .edit(END, &(volume("logs") + END))
        .run("generate")
        .ok();
    project
        .run("remove volumes.b --unapplied prod:volumes.b")
        .ok()
        .says("may well exist");
    assert_stopped_at(&estate, "b");
    estate.change("prod", "generate --since HEAD --destroy volumes.b");
    assert_settles(&estate);
    assert_eq!(
        Vec::from_iter(volumes(&estate).into_keys()),
        ["a", "c", "logs"]
    );
}

/// `main` is applied up to a volume, and not up to its rename.
fn a_merge_loses_neither_sides_objects(engine: Engine) {
    let estate = applied(engine, &guarded_volumes());
    let project = &estate.project;
    project
        .commit_run("rename volumes.b d")
        .git("branch feature");
    project.commit_edit(END, &(volume("z") + END), "");
    estate.root("prod").apply();
    let before = volumes(&estate);
    project
        .commit_run("rename volumes.z data")
        .git("checkout feature");
    project
        .commit_run("region add eu SBG5")
        .merge_with_conflicts("main");
    let taking_ours = project.copy();
    taking_ours
        .git("checkout --ours scaffold.lock terraform")
        .run("generate --force")
        .ok();
    project.run("generate").ok();
    assert_eq!(project.tree(), taking_ours.tree());
    for parent in ["HEAD", "main"] {
        project.run(&format!("diff {parent}")).ok();
    }
    estate.review("prod", &estate.root("prod").apply()).ok();
    assert_settles(&estate);
    assert_eq!(volumes(&estate), before);
    assert_eq!(estate.eu.names("SBG5", "volumes").len(), 4);
}

fn a_region_whose_destruction_is_taken_back_plans_nothing(engine: Engine) {
    let web = "instances:\n  web:\n    in: all\n    flavor: d2-2\n    image: Debian 12\n    per_region:\n      SBG5: {config_drive: true}";
    let estate = applied(
        engine,
        &(with_stack(web).replace("[GRA11]", "[GRA11, SBG5]") + "guard: true\n"),
    );
    estate
        .project
        .run("region remove eu SBG5 --destroy eu/SBG5")
        .ok();
    estate.project.run("region add eu SBG5").ok();
    let plan = estate.root("prod").plan();
    assert!(plan.is_empty(), "{plan:?}");
}

const DISKS: &str = r#"
terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

variable "names" {}

resource "openstack_blockstorage_volume_v3" "each" {
  for_each = toset(var.names)
  name     = each.key
  size     = 1
}
"#;

fn an_approval_on_a_module_covers_its_plan(engine: Engine) {
    let entry = "modules:\n  disks: {source: ./disks, inputs: {names: [a, b]}}";
    let project = Project::new(&(with_stack(entry) + "guard: true\n"));
    project.write("disks/main.tf", DISKS);
    let estate = Estate::generated(engine, project);
    // A module is given every provider of its account.
    let keys = ["application_key", "application_secret", "consumer_key"]
        .map(|key| (format!("TF_VAR_eu_{key}"), "fake"));
    let root = estate
        .root("prod")
        .on_stand_in(&serde_json::json!({}))
        .envs(keys);
    root.apply();
    estate
        .project
        .edit("[a, b]", "[a]")
        .run("generate")
        .ok()
        .says("cannot see inside");
    estate.review("prod", &root.plan()).exits(1);
    estate.project.run("generate --replace modules.disks").ok();
    estate.review("prod", &root.apply()).ok();
    assert!(root.plan().is_empty());
    assert_eq!(Vec::from_iter(volumes(&estate).into_keys()), ["a"]);
}

/// The lab has three hosts, so a fourth server that must be apart from the others fails.
fn a_tainted_instance_is_replaced_on_purpose(engine: Engine) {
    let entries = "server_groups:\n  apart: {policy: anti-affinity}\ninstances:\n  \
        web: {copies: 3, server_group: apart, flavor: d2-2, image: Debian 12}";
    let estate = Estate::generated(
        engine,
        Project::new(&(with_stack(entries) + "guard: true\n")),
    );
    let (project, root) = (&estate.project, estate.root("prod"));
    root.init();
    root.run(&["apply", "-auto-approve", "-parallelism=1"])
        .expect_ok();
    project.edit("copies: 3", "copies: 4").run("generate").ok();
    root.try_apply().unwrap_err();
    let error = root.try_plan().unwrap_err();
    assert!(error.contains(STOPPED), "{error}");
    project
        .run_with(&["explain", &error], "")
        .ok()
        .says("tainted")
        .says("--replace");
    project.edit(
        "copies: 4,",
        "copies: 4, per_copy: {4: {server_group: null}},",
    );
    let plan = estate.change("prod", "generate --replace instances.web.4");
    assert_eq!(actions(&plan).len(), 1);
    // With no edit at all, too.
    assert_settles(&estate);
    root.run(&[
        "taint",
        "module.eu_gra11.openstack_compute_instance_v2.web_4",
    ])
    .expect_ok();
    assert!(root.try_plan().unwrap_err().contains(STOPPED));
    estate.change("prod", "generate --replace instances.web.4");
    assert_settles(&estate);
    assert_eq!(estate.eu.names("GRA11", "servers").len(), 4);
}

fn the_guard_can_be_turned_on_and_a_stack_taken_down(engine: Engine) {
    let estate = applied(
        engine,
        &guarded_volumes().replace("guard: true", "guard: false"),
    );
    let project = &estate.project;
    project.edit("guard: false", "guard: true");
    assert!(actions(&estate.change("prod", "generate")).is_empty());
    project
        .edit("  prod:\n", "  prod:\n    protect: false\n")
        .run("generate")
        .ok()
        .says("3 to unprotect");
    let root = estate.root("prod");
    root.apply_plan(&root.plan_with(&["-destroy"]));
    assert!(volumes(&estate).is_empty());
}
