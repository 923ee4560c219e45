//! The guard, and what else keeps the lock and the state honest.

use serde_json::{Value, json};

use crate::inventories::{guarded_volumes, volume, with_stack};
use crate::project::{Project, Run, assert_has};

const GUARD: &str = "terraform/prod/guard.tf";
const VOLUME: &str = "module.eu_gra11.openstack_blockstorage_volume_v3";

fn guarded() -> Project {
    Project::generated(&guarded_volumes())
}

fn review(project: &Project, plan: Value) -> Run {
    let mut whole = json!({"format_version": "1.2", "planned_values": {}});
    whole
        .as_object_mut()
        .unwrap()
        .extend(plan.as_object().unwrap().clone());
    project.run_with(&["review", "-"], &whole.to_string())
}

fn change(address: &str, change: Value) -> Value {
    json!([{"address": address, "mode": "managed", "type": "openstack_blockstorage_volume_v3", "change": change}])
}

#[test]
fn keys_follow_renames_and_go_with_approvals() {
    let project = guarded();
    project.run("rename volumes.a first").ok();
    project.run("remove volumes.first --forget all").ok();
    let forecast = project
        .edit("b: {in: all,", "b: {in: all, protect: false,")
        .forecast("generate");
    assert_eq!(forecast, [format!("unprotect {VOLUME}.b")]);
    let code = project.read(GUARD);
    assert_has(&code, &format!("toset([\"{VOLUME}.c\"])"));
    for (from, kind, to) in [
        ("a", "protected", "first"),
        ("first", "released", "first"),
        ("b", "released", "b"),
    ] {
        assert_has(
            &code,
            &format!(
                "from = terraform_data.protected[\"{VOLUME}.{from}\"] to = terraform_data.{kind}[\"{VOLUME}.{to}\"]"
            ),
        );
    }
    project.edit("protect: false,", "").run("generate").ok();
    assert!(
        !project
            .read(GUARD)
            .contains(&format!("released[\"{VOLUME}.b"))
    );
    crate::layer_guards::prune(&project, "prod");
    assert!(!project.read(GUARD).contains("moved"));
}

#[test]
fn it_is_offered_once_to_a_project_that_does_not_name_it() {
    let project = Project::new(&guarded_volumes().replace("guard: true\n", ""));
    project.run("generate").ok().says("Add `guard: true`");
    assert!(!project.has(GUARD));
    project
        .edit("size: 1", "size: 2")
        .run("generate")
        .ok()
        .never_says("guard");
    Project::new(&guarded_volumes().replace("true", "false"))
        .run("generate")
        .ok()
        .never_says("guard");
}

#[test]
fn unapplied_says_what_it_asserts_and_doubts_it_of_an_older_object() {
    let project = guarded();
    project
        .edit("      # the end", &volume("logs"))
        .run("generate")
        .ok();
    project
        .copy()
        .run("remove volumes.logs --unapplied all")
        .ok()
        .never_says("warning");
    project
        .refuses("remove volumes.a", "removal-unapproved")
        .says("to confirm that it was never created");
    project
        .run("remove volumes.a --unapplied all")
        .ok()
        .says("`volumes.a` is older than the last version");
    assert!(!project.read(GUARD).contains("moved"));
}

#[test]
fn replace_needs_no_edit_and_reaches_only_what_it_names() {
    let web = "instances:\n  web: {flavor: b3-8, image: Debian 12, volumes: [data]}\nvolumes:\n  data: {size: 1}";
    let project = Project::generated(&with_stack(web));
    let run = project.run("generate --replace instances.web").ok();
    assert_eq!(run.stdout.matches("-replace=").count(), 1);
    run.says("-replace=module.eu_gra11.openstack_compute_instance_v2.web");
    project
        .run("generate --replace all")
        .ok()
        .says("approves nothing")
        .says("up to date");
    project
        .run("generate --replace volumes.none")
        .ok()
        .says("approves nothing");
}

#[test]
fn an_approval_on_a_module_covers_what_its_plan_destroys() {
    let entry = "modules:\n  disks: {source: acme/disks/openstack, version: 1.0.0, inputs: {names: [a, b]}}";
    let destruction = change(
        "module.eu_gra11.module.disks.openstack_blockstorage_volume_v3.all[\"b\"]",
        json!({"actions": ["delete"]}),
    );
    for (from, to) in [
        ("[a, b]", "[a]"),
        ("1.0.0", "2.0.0"),
        ("acme/disks", "acme/volumes"),
    ] {
        let project = Project::generated(&with_stack(entry));
        project
            .edit(from, to)
            .run("generate")
            .ok()
            .says("cannot see inside")
            .says("--replace prod:modules.disks");
        review(&project, json!({"resource_changes": destruction})).exits(1);
        project
            .run("generate --replace prod:modules.disks")
            .ok()
            .never_says("-replace=");
        review(&project, json!({"resource_changes": destruction})).ok();
    }
}

#[test]
fn a_lifted_protection_does_not_let_drift_through() {
    let project = guarded();
    project
        .edit(
            "a: {in: all,",
            "a: {in: all, args: {availability_zone: other},",
        )
        .run("generate --replace volumes.a")
        .ok();
    let address = format!("{VOLUME}.a");
    let replacement = change(
        &address,
        json!({"actions": ["delete", "create"], "replace_paths": [["availability_zone"]]}),
    );
    let drift = change(
        &address,
        json!({"actions": ["update"], "before": {"availability_zone": "other"}, "after": {"availability_zone": "third"}}),
    );
    review(&project, json!({"resource_changes": replacement})).ok();
    let drifted = json!({"resource_changes": replacement, "resource_drift": drift});
    review(&project, drifted.clone())
        .exits(1)
        .says("not what its replacement was approved for");
    project.run("generate --replace volumes.a").ok();
    review(&project, drifted).ok();
}

#[test]
fn blanks_that_a_refresh_fills_in_are_no_drift() {
    let project = guarded();
    project
        .edit(
            "a: {in: all,",
            "a: {in: all, args: {availability_zone: other},",
        )
        .run("generate --replace volumes.a")
        .ok();
    let address = format!("{VOLUME}.a");
    let replacement = change(
        &address,
        json!({"actions": ["delete", "create"], "replace_paths": [["scheduler_hints"]]}),
    );
    let refreshed_to = |hints| {
        let before = json!({"scheduler_hints": [{"same_host": null, "query": null}]});
        let drift = change(
            &address,
            json!({"actions": ["update"], "before": before, "after": {"scheduler_hints": hints}}),
        );
        json!({"resource_changes": replacement, "resource_drift": drift})
    };
    review(
        &project,
        refreshed_to(json!([{"same_host": [], "query": ""}])),
    )
    .ok();
    for hints in [json!([{"same_host": ["b"], "query": ""}]), json!([])] {
        review(&project, refreshed_to(hints))
            .exits(1)
            .says("not what its replacement was approved for");
    }
}

#[test]
fn a_lock_that_lacks_a_line_is_noticed() {
    let project = guarded();
    project.run("remove volumes.c --forget all").ok();
    let lock = project.read("scaffold.lock");
    project.edit(&volume("a"), "");
    for start in [
        format!("resource {VOLUME}.a "),
        "removed ".to_owned(),
        "file guard.tf".to_owned(),
    ] {
        let lines = lock
            .split_inclusive('\n')
            .filter(|line| !line.starts_with(&start));
        project.write("scaffold.lock", lines.collect::<String>());
        project
            .run("generate --destroy all")
            .exits(1)
            .says("a line");
    }
    project.write("scaffold.lock", lock);
    project.run("generate --destroy all").ok();
}

#[test]
fn a_lock_of_a_later_release_is_refused_by_name() {
    let project = guarded();
    let writer = format!("\"scaffold\":\"{}\"", env!("CARGO_PKG_VERSION"));
    let patch = project.copy();
    patch.edit_file("scaffold.lock", &writer, &writer.replace("0\"", "99\""));
    patch.run("generate --check").ok();
    project.edit_file("scaffold.lock", &writer, "\"scaffold\":\"9.1.0\"");
    project
        .refuses("generate", "lock-unusable")
        .says("written by scaffold 9.1.0")
        .says("upgrade scaffold");
}

#[test]
fn what_comes_back_changed_is_not_replaced_unasked() {
    let project = guarded();
    project.run("remove volumes.a --destroy all").ok();
    project
        .copy()
        .run("add volumes.a --set in=all --set size=1")
        .ok();
    let changed = "add volumes.a --set in=all --set size=1 --set args.availability_zone=other";
    project
        .refuses(changed, "replace-unapproved")
        .says("comes back with another `availability_zone`");
    project
        .copy()
        .run(&format!("{changed} --replace volumes.a"))
        .ok();
    crate::layer_guards::prune(&project, "prod");
    project.run(changed).ok();
}

#[test]
fn a_region_that_was_never_destroyed_comes_back_as_it_was() {
    let project = guarded();
    project.run("region add eu SBG5").ok();
    project
        .edit(
            "a: {in: all,",
            "a: {in: all, args: {availability_zone: one}, per_region: {SBG5: {args: {availability_zone: other}}},",
        )
        .edit("b: {in: all", "b: {in: SBG5");
    project.run("generate --unapplied all").ok();
    let before = project.tree_without_counts();
    project.run("region remove eu SBG5 --destroy all").ok();
    let (edited, pruned) = (project.copy(), project.copy());
    project
        .run("region add eu sbg5")
        .ok()
        .says("takes back the removal of eu/SBG5");
    assert_eq!(project.tree_without_counts(), before);
    edited
        .edit("# the end", "# the last line")
        .refuses("region add eu SBG5", "replace-unapproved");
    crate::layer_guards::prune(&pruned, "prod");
    assert!(!pruned.read("scaffold.lock").contains("per_region"));
    pruned
        .run("region add eu SBG5")
        .ok()
        .never_says("takes back");
}
