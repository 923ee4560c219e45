//! The day after an adoption: the states in `tests/adopt`, and the first edits of each.

use serde_json::Value;

use crate::inventories::{SITE, UUID};
use crate::project::{Project, Run, assert_has};

const INVENTORY: &str = "version: 1
name: cases
accounts:
  eu: {cloud: openstack, auth: {clouds_yaml: cases}, external_network: Ext-Net, regions: [GRA11]}
stacks:
  prod: {}
";
const ADOPT: &str = "adopt --state old.json";
const USER_DATA: &str = "#cloud-config\npackages: [jq]\n";

fn before(case: &str) -> Project {
    let project = Project::new(INVENTORY);
    let path = format!(
        "{}/tests/adopt/{case}/state.json",
        env!("CARGO_MANIFEST_DIR")
    );
    project.write("old.json", std::fs::read(path).unwrap());
    project
}

fn adopted(case: &str) -> (Project, Run) {
    let project = before(case);
    let run = project.run(ADOPT).ok().never_says("forget");
    project.run("generate --check").ok();
    (project, run)
}

fn stack(project: &Project) -> Value {
    let inventory: Value = serde_yaml::from_str(&project.read("inventory.yaml")).unwrap();
    inventory["stacks"]["prod"].clone()
}

#[track_caller]
fn assert_is(found: &Value, yaml: &str) {
    assert_eq!(*found, serde_yaml::from_str::<Value>(yaml).unwrap());
}

#[test]
fn no_case_needs_a_uuid_and_few_need_raw_arguments() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/adopt");
    for case in std::fs::read_dir(folder).unwrap() {
        let case = case.unwrap().file_name().into_string().unwrap();
        let (project, run) = adopted(&case);
        run.never_says("UUID");
        let text = project.read("inventory.yaml");
        for raw in ["resources:", "args:", "blocks:", "parts:"] {
            let is_needed = case == "protected-volume-deleted" || case == "provider-for-each";
            assert!(is_needed || !text.contains(raw), "{case}:\n{text}");
        }
        before(&case).run(&format!("{ADOPT} --import")).ok();
    }
}

#[test]
fn a_volume_that_goes_with_its_server_needs_its_own_approval() {
    let replace = "generate --replace instances.clerk";
    let (project, _) = adopted("protected-volume-deleted");
    let refusal = "would delete `volumes.ledger` along with `instances.clerk`";
    project.refuses(replace, "replace-unapproved").says(refusal);
    project
        .copy()
        .run(&format!("{replace} --migrated volumes.ledger"))
        .ok()
        .never_says("replace  volumes");
    let both = project
        .copy()
        .forecast(&format!("{replace} --replace volumes.ledger"));
    assert_eq!(
        both.iter().filter(|it| it.starts_with("replace")).count(),
        2
    );

    // The server keeps the flag through an edit that is ignored, and through a rename.
    project
        .edit(
            "delete_on_termination: true",
            "delete_on_termination: false",
        )
        .run("generate")
        .ok();
    project.run("rename volumes.ledger books").ok();
    project
        .refuses(replace, "replace-unapproved")
        .says("`volumes.books`");
    project
        .refuses(
            "remove instances.clerk --destroy instances.clerk",
            "replace-unapproved",
        )
        .says("`volumes.books`");
    project
        .copy()
        .run("remove instances.clerk --forget instances.clerk")
        .ok();
    project.write("inventory.yaml", INVENTORY);
    project
        .refuses(
            "generate --destroy instances.clerk --forget volumes.books",
            "removal-unapproved",
        )
        .says("the cloud deletes it");
    project
        .run("generate --forget instances.clerk --forget volumes.books")
        .ok();
}

#[test]
fn nothing_is_made_anew_until_user_data_is_given_or_declined() {
    let (project, run) = adopted("user-data-lost");
    assert_has(
        run.stdout.split("Before the first edit").nth(1).unwrap(),
        "`user_data`: `instances.crew`",
    );
    let more = project.copy();
    more.edit("copies: 2", "copies: 3");
    for (project, command) in [
        (&more, "generate"),
        (&project, "generate --replace instances.crew.1"),
        (&project, "region add eu SBG5 --like GRA11"),
    ] {
        project
            .refuses(command, "still-unknown")
            .says("without `user_data`");
        for (old, new) in [
            ("unknown: [user_data]", "unknown: []"),
            ("unknown:", "user_data: hello\n        unknown:"),
        ] {
            let decided = project.copy();
            decided.write("inventory.yaml", block_style(project).replace(old, new));
            decided.run(command).ok();
        }
    }
    project.edit("d2-2", "b3-8").run("generate").ok();
}

#[test]
fn a_copy_that_is_split_off_takes_what_is_unknown_along() {
    let (project, _) = adopted("user-data-lost");
    let solo = "      solo: {name: crew-2, renamed_from: crew.2, flavor: d2-2, image: Debian 12, networks: [public]}\n";
    project.write(
        "inventory.yaml",
        block_style(&project).replace("copies: 2", "copies: 1") + solo,
    );
    project
        .refuses("generate", "still-unknown")
        .says("copy that list");
    project
        .edit("solo: {", "solo: {unknown: [user_data], ")
        .run("generate")
        .ok();
    project.refuses("generate --replace instances.solo", "still-unknown");
}

/// The inventory, with the one entry's fields on lines of their own.
fn block_style(project: &Project) -> String {
    let fields = &stack(project)["instances"]["crew"];
    let line = |(name, value): (&String, &Value)| {
        format!("        {name}: {}\n", value.to_string().replace('"', ""))
    };
    let lines: String = fields.as_object().unwrap().iter().map(line).collect();
    INVENTORY.replace(" {}\n", &format!("\n    instances:\n      crew:\n{lines}"))
}

#[test]
fn a_file_is_taken_as_user_data_if_its_hash_matches() {
    let give = |entry: &str| format!("{ADOPT} --user-data {entry}=init/crew.yaml");
    for text in [
        USER_DATA.to_owned(),
        format!("\u{feff}{}", USER_DATA.replace('\n', "\r\n")),
    ] {
        let project = before("user-data-lost");
        project.write("init/crew.yaml", text);
        project
            .run(&give("instances.crew"))
            .ok()
            .never_says("user_data");
        assert_is(
            &stack(&project)["instances"]["crew"]["user_data"],
            "{file: init/crew.yaml}",
        );
        project.edit("copies: 2", "copies: 3").run("generate").ok();
        assert_eq!(project.read(SITE).matches("packages: [jq]").count(), 3);
    }
    let (project, marked) = (before("user-data-lost"), format!("\u{feff}{USER_DATA}"));
    let hash = |text: &str| sha1_smol::Sha1::from(text).digest().to_string();
    project.write("init/crew.yaml", &marked);
    project
        .edit_file("old.json", &hash(USER_DATA), &hash(&marked))
        .run(&give("crew"))
        .ok();

    let project = before("user-data-lost");
    project.write("init/crew.yaml", "#cloud-config\n");
    project
        .refuses(&give("crew"), "adopt-ignored")
        .says("its hash differs");
    project.write("init/crew.yaml", USER_DATA);
    project
        .refuses(&give("instances.crow"), "unknown-reference")
        .says("`instances.crew`");
    let elsewhere = Project::new("");
    let outside = format!("crew={}", elsewhere.path("inventory.yaml").display());
    let run = project.run_with(
        &["adopt", "--state", "old.json", "--user-data", &outside],
        "",
    );
    run.exits(2).says("copy it into the project");
    // Known for one copy, it is still unknown for the next.
    project
        .run(&give("crew.2"))
        .ok()
        .says("`user_data`: `instances.crew`");
    project
        .copy()
        .run("generate --replace instances.crew.2")
        .ok();
    project
        .edit("copies: 2", "copies: 3")
        .refuses("generate", "still-unknown");
}

#[test]
fn groups_are_not_dropped_for_want_of_a_port() {
    let entries = "\n    security_groups: {tight: {}}
    instances: {box: {flavor: d2-2, image: Debian 12, networks: [], ports: true, security_groups: [tight]}}\n";
    let project = Project::new(&INVENTORY.replace(" {}\n", entries));
    project
        .refuses("generate", "conflicting-keys")
        .says("remove `ports`");
    project.edit("ports: true, ", "").run("generate").ok();
    assert_has(&project.read(SITE), "security_groups = [");
}

#[test]
fn an_association_stays_managed_even_if_its_address_is_sensitive() {
    for case in ["association-forgotten", "sensitive-address"] {
        let (project, _) = adopted(case);
        assert_is(&stack(&project)["instances"]["door"]["floating_ip"], "f");
        assert_has(
            &project.read(SITE),
            "floating_ip = openstack_networking_floatingip_v2.f.address",
        );
        assert!(!project.read("inventory.yaml").contains("ignore_changes"));
    }
}

#[test]
fn what_copies_share_stands_on_the_entry() {
    let (project, _) = adopted("copies-with-fixed-ips");
    let peer = &stack(&project)["instances"]["peer"];
    assert_is(
        &peer["networks"],
        "[{network: ring, ip: {from: 10.44.0.21}, port_name: {format: 'nic-peer-{copy}'}}]",
    );
    assert!(peer["per_copy"].is_null());

    // Addresses that follow no rule stay with their copies, and the network is still there for the next.
    let project = before("copies-with-fixed-ips");
    project
        .edit_file("old.json", "10.44.0.22", "10.44.0.77")
        .run(ADOPT)
        .ok();
    assert_is(
        &stack(&project)["instances"]["peer"]["networks"],
        "[{network: ring, port_name: {format: 'nic-peer-{copy}'}}]",
    );
    project.edit("copies: 2", "copies: 3").run("generate").ok();
    assert_has(&project.read(SITE), "\"peer_3_ring_port\"");
    assert_has(&project.read(SITE), "10.44.0.77");
}

#[test]
fn each_role_is_an_entry_and_any_copy_can_be_replaced() {
    let (project, _) = adopted("roles-merged");
    let instances = &stack(&project)["instances"];
    assert_eq!(
        (
            &instances["shop-web"]["copies"],
            &instances["shop-db1"]["flavor"]
        ),
        (&2.into(), &"b3-8".into())
    );
    let replaced = project.forecast("generate --replace instances.shop-web.2");
    assert_eq!(
        replaced,
        ["replace module.eu_gra11.openstack_compute_instance_v2.shop_web_2"]
    );

    let project = before("roles-merged");
    for (old, new) in [("db1", "db"), ("web1", "left"), ("web2", "right")] {
        project.edit_file("old.json", old, new);
    }
    project.run(ADOPT).ok();
    let instances = &stack(&project)["instances"];
    assert_is(&instances["shop"]["copies"], "[left, right]");
    assert_eq!(instances["shop-db"]["flavor"], "b3-8");
}

#[test]
fn an_address_that_may_have_been_chosen_is_told_of_twice() {
    let (project, run) = adopted("pinned-address");
    run.says("whether a private address was chosen");
    let replace = "generate --replace instances.resolver";
    project
        .copy()
        .run(replace)
        .ok()
        .says("it gets another address");
    project.edit("[pins]", "[{network: pins, ip: 10.42.0.53}]");
    project.run(replace).ok().never_says("another address");
}

#[test]
fn plain_fields_take_the_place_of_raw_ones() {
    for (case, pointer, expected) in [
        (
            "access-network",
            "/instances/twoway/networks",
            "[public, {network: admin, access: true}]",
        ),
        (
            "root-volume-from-image",
            "/instances/rooted",
            "{flavor: d2-2, image: Debian 12, root_volume: {size: 3}, networks: [public]}",
        ),
        (
            "looked-up-group-on-port",
            "/security_groups",
            "{outside: {existing: true}}",
        ),
        (
            "looked-up-group-on-port",
            "/instances/gate/security_groups",
            "[outside]",
        ),
        ("one-router-two-nets", "/networks/rear/router", "hub"),
        ("one-router-two-nets", "/instances/till/floating_ip", "true"),
        (
            "rule-without-prefix",
            "/security_groups/mail/rules",
            "[{ports: 25, ethertype: IPv4, from: any}]",
        ),
        (
            "protected-volume-deleted",
            "/images",
            "{Debian-12: {existing: Debian 12}}",
        ),
    ] {
        assert_is(
            stack(&adopted(case).0)
                .pointer(pointer)
                .unwrap_or(&Value::Null),
            expected,
        );
    }
}

#[test]
fn address_pairs_that_a_controller_adds_are_left_alone() {
    let (project, _) = adopted("ignored-address-pairs");
    assert_has(&project.read(SITE), "allowed_address_pairs, fixed_ip");
    let project = before("ignored-address-pairs");
    let pair = r#""allowed_address_pairs":[{"ip_address":"10.9.0.0/24","mac_address":""}]"#;
    project.edit_file("old.json", r#""allowed_address_pairs":[]"#, pair);
    project
        .run(ADOPT)
        .ok()
        .says("who set `allowed_address_pairs`");
    assert_has(&project.read(SITE), "ip_address = \"10.9.0.0/24\"");
    assert_has(&project.read(SITE), "value_specs, allowed_address_pairs]");
}

#[test]
fn a_port_on_a_second_subnet_stays_there() {
    let project = before("ignored-address-pairs");
    let mut state: Value = serde_json::from_str(&project.read("old.json")).unwrap();
    let resources = state["resources"].as_array_mut().unwrap();
    let at =
        |resources: &[Value], name| resources.iter().position(|it| it["name"] == name).unwrap();
    let mut second = resources[at(resources, "s")].clone();
    second["name"] = "second".into();
    for (name, value) in [
        ("id", UUID),
        ("name", "second"),
        ("cidr", "10.46.0.0/24"),
        ("gateway_ip", "10.46.0.1"),
    ] {
        second["instances"][0]["attributes"][name] = value.into();
    }
    let port = at(resources, "p");
    resources[port]["instances"][0]["attributes"]["fixed_ip"][0]["subnet_id"] = UUID.into();
    resources.push(second);
    project.write("old.json", state.to_string());
    project.run(ADOPT).ok();
    assert_has(
        &project.read(SITE),
        "subnet_id = openstack_networking_subnet_v2.second.id",
    );
}

#[test]
fn a_provider_with_for_each_is_adopted() {
    let (project, _) = adopted("provider-for-each");
    assert_has(
        &project.read("terraform/prod/moved.tf"),
        "from = openstack_networking_network_v2.app[\"GRA11\"]",
    );
}
