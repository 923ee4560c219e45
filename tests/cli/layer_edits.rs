//! The edit commands across stacks, and `move`.

use serde_json::json;

use crate::adopt::uuid;
use crate::inventories::{OTHER_UUID, UUID, two_layers, with_stacks};
use crate::layer_guards::in_state;
use crate::project::{Project, Run, assert_has};

const VOLUME: &str = "module.eu_gra11.openstack_blockstorage_volume_v3.data";

fn only_moves(forecast: &[String]) -> bool {
    forecast.iter().all(|line| line.starts_with("move "))
}

fn with_references() -> Project {
    let output = "    needs: [net]\n    outputs:\n      range: {value: {ref: \"net:networks.lan.subnet.cidr\"}}\n";
    Project::generated(&two_layers().replace("    needs: [net]\n", output))
}

#[test]
fn renaming_an_entry_follows_it_into_the_stacks_that_need_it() {
    let project = with_references();
    assert!(only_moves(
        &project.forecast("rename net:networks.lan core")
    ));
    let inventory = project.read("inventory.yaml");
    assert!(inventory.contains("[core]") && inventory.contains("net:networks.core.subnet.cidr"));
}

#[test]
fn renaming_leaves_a_namesake_of_the_needing_stack_alone() {
    let own = "    needs: [net]\n    networks:\n      lan: {name: own, cidr: 10.3.0.0/24}\n";
    let project = Project::generated(&two_layers().replace("    needs: [net]\n", own));
    project.refuses("rename net:networks.spare lan", "name-clash");
    project.refuses("rename app:networks.lan spare", "name-clash");
    project.run("rename net:networks.lan core").ok();
    assert!(project.read("inventory.yaml").contains("networks: [lan]"));
}

#[test]
fn an_entry_that_a_blueprint_names_is_renamed_in_all_stacks_or_none() {
    let project = Project::example("layered");
    project.run("generate").ok();
    project.refuses("rename test-net:networks.lan core", "shared-entry");
    assert!(only_moves(&project.forecast("rename networks.lan core")));
    assert!(only_moves(
        &project.forecast("rename volumes.uploads files")
    ));
}

#[test]
fn renaming_a_stack_or_an_account_replaces_nothing_above_it() {
    let project = with_references();
    assert!(
        project
            .forecast("rename net: base --migrated base:")
            .is_empty()
    );
    let inventory = project.read("inventory.yaml");
    assert!(inventory.contains("needs: [base]") && inventory.contains("base:networks.lan"));
    assert!(project.read("terraform/app/needs.tf").contains("../base/"));
    assert!(only_moves(&project.forecast("rename eu europe")));
    project.run("generate --check").ok();
}

#[test]
fn a_region_comes_and_goes_through_all_layers() {
    let project = with_references();
    project
        .run("region add eu SBG5")
        .ok()
        .says("Apply in this order: net, app.");
    assert!(
        project
            .read("inventory.yaml")
            .contains("net:networks.lan@GRA11.subnet.cidr")
    );
    project
        .run("region remove eu SBG5 --destroy eu/SBG5")
        .ok()
        .says("Apply in this order: app, net.");
}

fn with_range_of_one_site() -> Project {
    Project::generated(&with_stacks(
        "net:
  networks:
    lan: {in: GRA11, cidr: 10.1.0.0/24}
app:
  needs: [net]
  security_groups:
    web: {in: GRA11, description: {ref: networks.lan@GRA11.subnet.cidr}}
  outputs:
    range: {value: {ref: \"net:networks.lan@GRA11.subnet.cidr\"}}",
    ))
}

#[test]
fn a_twin_refers_to_its_own_site_of_a_needed_stack() {
    let project = with_range_of_one_site();
    project.run("region add eu SBG5 --like GRA11").ok();
    assert_has(
        &project.read("inventory.yaml"),
        "SBG5: {description: {ref: networks.lan@SBG5.subnet.cidr}}",
    );
}

#[test]
fn a_successor_takes_over_the_references_into_a_needed_stack() {
    let project = with_range_of_one_site();
    project.run("region add eu SBG5 --like GRA11").ok();
    project
        .run("region remove eu GRA11 --successor SBG5 --destroy eu/GRA11")
        .ok();
    assert_has(
        &project.read("inventory.yaml"),
        "range: {value: {ref: \"net:networks.lan@SBG5.subnet.cidr\"}}",
    );
}

#[test]
fn an_entry_is_still_used_only_by_what_means_that_very_one() {
    let project = with_references();
    let own = "    networks:\n      lan: {name: own, cidr: 10.3.0.0/24}\n    outputs:\n";
    project
        .edit("networks: [lan]", "networks: [spare]")
        .edit("    outputs:\n", own)
        .run("generate --unapplied all")
        .ok();
    project
        .refuses("remove net:networks.lan --destroy all", "still-used")
        .says("in stack `app`, by `outputs.range`");
    project.run("remove app:networks.lan --destroy all").ok();
}

#[test]
fn a_renamed_part_is_followed_into_the_stacks_that_need_it() {
    let project = with_volume();
    let output =
        "needs: app\n    outputs:\n      link: {value: {ref: instances.web.data_attachment.id}}";
    project.edit("protect: true", output).run("generate").ok();
    project.run("rename volumes.data disk").ok();
    assert_has(
        &project.read("inventory.yaml"),
        "{ref: instances.web.disk_attachment.id}",
    );
}

fn with_volume() -> Project {
    Project::generated(&with_stacks(
        "app:
  volumes:
    # What users have uploaded.
    data:
      size: 10 # as of March
  instances:
    web: {flavor: b3-8, image: Debian 12, volumes: [data]}
storage:
  protect: true",
    ))
}

/// `objects` are the addresses in the state, each with its ID.
fn move_with(project: &Project, arguments: &str, objects: &[(&str, &str)]) -> Run {
    let resources = objects
        .iter()
        .map(|(address, id)| in_state(address, json!({"id": id})));
    let state = json!({"version": 4, "resources": resources.collect::<Vec<_>>()});
    let command = format!("move {arguments} --state -");
    project.run_with(&command.split(' ').collect::<Vec<_>>(), &state.to_string())
}

fn actions(run: Run) -> Vec<String> {
    let json = run.ok().json();
    let changes = json["forecast"].as_array().unwrap().iter();
    let lines = changes.map(|it| format!("{} {} {}", it["stack"], it["action"], it["target"]));
    lines.map(|line| line.replace('"', "")).collect()
}

#[test]
fn a_volume_moves_down_with_its_comments_and_its_attachment_stays() {
    let project = with_volume();
    move_with(
        &project,
        "volumes.data storage --dry-run",
        &[(VOLUME, UUID)],
    )
    .ok()
    .says("Stack `app` now needs `storage`.")
    .says("Apply in this order: storage, app.");
    let run = move_with(
        &project,
        "volumes.data storage --format json",
        &[(VOLUME, UUID)],
    );
    assert_eq!(
        actions(run),
        ["storage import volumes.data", "app forget volumes.data"]
    );
    let inventory = project.read("inventory.yaml");
    let (app, storage) = inventory.split_once("  storage:").unwrap();
    assert!(!app.contains('#'), "{inventory}");
    assert_has(
        storage,
        &format!("# What users have uploaded. data: size: 10 # as of March import: \"{UUID}\""),
    );
    assert_has(&project.read("terraform/app/removed.tf"), "destroy = false");
    project.run("generate --check").ok();
}

#[test]
fn an_instance_moves_up_and_needs_what_it_leaves_behind() {
    let project = with_volume();
    let attachment = format!("{OTHER_UUID}/{UUID}");
    let objects = [
        (
            "module.eu_gra11.openstack_compute_instance_v2.web",
            OTHER_UUID,
        ),
        (
            "module.eu_gra11.openstack_compute_volume_attach_v2.web_data_attachment",
            &attachment,
        ),
    ];
    move_with(&project, "instances.web storage", &objects)
        .ok()
        .says("Stack `storage` now needs `app`.")
        .says("2 to import, 2 to forget");
    assert!(
        project
            .read("terraform/storage/imports.tf")
            .contains(&attachment)
    );
}

#[test]
fn each_copy_and_part_of_a_moved_entry_gets_its_id() {
    let project = with_volume();
    project
        .edit("size: 10 # as of March", "size: 10\n        copies: 2")
        .edit("volumes: [data]", "volumes: [data], copies: 2")
        .run("generate --unapplied all")
        .ok();
    let objects = [
        ("instance_v2.web_1", uuid(1)),
        ("instance_v2.web_2", uuid(2)),
        (
            "volume_attach_v2.web_1_data_attachment",
            format!("{}/{UUID}", uuid(1)),
        ),
        (
            "volume_attach_v2.web_2_data_attachment",
            format!("{}/{OTHER_UUID}", uuid(2)),
        ),
    ]
    .map(|(name, id)| (format!("module.eu_gra11.openstack_compute_{name}"), id));
    let in_state = objects.each_ref().map(|(address, id)| (&**address, &**id));
    move_with(&project, "instances.web storage", &in_state).ok();
    let imports = project.read("terraform/storage/imports.tf");
    for (address, id) in in_state {
        assert_has(&imports, &format!("to = {address} id = \"{id}\""));
    }
}

#[test]
fn a_moved_entry_keeps_what_its_old_stack_gave_it() {
    let project = Project::generated(
        &(with_stacks(
            "app:
  use: disks
  defaults: {volumes: {size: 10}}
other: {use: disks, defaults: {volumes: {size: 10}}}
storage:
  defaults: {volumes: {size: 50, type: high-speed}}",
        ) + "blueprints:\n  disks:\n    volumes:\n      data: {name: \"{stack}-data\"}\n"),
    );
    move_with(&project, "volumes.data storage", &[])
        .exits(1)
        .says("ambiguous-stack");
    move_with(&project, "app:volumes.data storage", &[(VOLUME, UUID)]).ok();
    let code = project.read("terraform/storage/modules/eu_gra11/main.tf");
    assert_has(&code, "name = \"app-data\" size = 10 enable_online_resize");
    assert!(
        project
            .read("terraform/other/modules/eu_gra11/main.tf")
            .contains("other-data")
    );
}

#[test]
fn what_cannot_be_imported_is_refused_beforehand() {
    let project = with_volume();
    project
        .edit(
            "    protect: true\n",
            "    resources:\n      note: {type: terraform_data}\n",
        )
        .run("generate")
        .ok();
    let before = project.tree();
    let note = [("module.eu.terraform_data.note", UUID)];
    for (arguments, objects, cause) in [
        (
            "volumes.data storage",
            &[][..],
            "the state does not hold it",
        ),
        ("volumes.data app", &[], "is in stack `app` already"),
        ("volumes.data@GRA11 storage", &[], "is not a whole entry"),
        ("volumes.data nowhere", &[], "no stack `nowhere`"),
        ("resources.note app", &note, "import"),
    ] {
        move_with(&project, arguments, objects).exits(1).says(cause);
    }
    assert!(before == project.tree());
}

#[test]
fn the_state_of_a_twin_stack_is_not_taken() {
    let project = with_volume();
    let twin = in_state(VOLUME, json!({"id": UUID, "name": "another"}));
    let state = json!({"version": 4, "resources": [twin]}).to_string();
    project
        .run_with(&["move", "volumes.data", "storage", "--state", "-"], &state)
        .exits(1)
        .says("the state does not hold it");
}

#[test]
fn a_move_that_would_close_a_circle_is_refused() {
    let project = with_volume();
    project
        .edit("protect: true", "needs: app")
        .run("generate")
        .ok();
    move_with(&project, "volumes.data storage", &[(VOLUME, UUID)])
        .exits(1)
        .says("reference-cycle");
}
