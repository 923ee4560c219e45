//! What edits of a cluster are forecast to do. `tests/e2e/cluster.rs` holds such forecasts against plans.

use crate::inventories::{OTHER_UUID, SITE, UUID, with_stack, with_stacks};
use crate::project::{Project, assert_has};

const SERVER: &str = "flavor: d2-2, image: Debian 12";

/// The forecast, with only the last name of each address.
fn forecast(project: &Project, arguments: &str) -> Vec<String> {
    let short = |line: String| {
        let (action, address) = line.split_once(' ').unwrap();
        format!("{action} {}", address.rsplit('.').next().unwrap())
    };
    let mut lines: Vec<String> = project.forecast(arguments).into_iter().map(short).collect();
    lines.sort();
    lines
}

#[test]
fn a_counted_address_stays_when_other_copies_come_and_go() {
    let project = Project::generated(&with_stack(&format!(
        "networks: {{app: {{cidr: 10.1.0.0/24}}}}
instances: {{web: {{{SERVER}, copies: 3, protect: false, networks: [{{network: app, ip: {{from: 10.1.0.11}}}}]}}}}"
    )));
    project.edit("copies: 3", "copies: [5, 3, 1]");
    assert_eq!(
        forecast(&project, "generate"),
        ["create web_5", "destroy web_2"]
    );
    assert_has(&project.read(SITE), "10.1.0.15");
}

#[test]
fn a_new_image_is_told_from_another_volume_at_boot() {
    for root in ["", "root_volume: {size: 9}, "] {
        let project = Project::generated(&with_stack(&format!(
            "instances: {{web: {{{SERVER}, {root}volumes: [{{a: {{size: 1, at_boot: true}}}}]}}}}"
        )));
        project.edit("Debian 12", "Debian 13");
        assert_eq!(forecast(&project, "generate"), ["ignored web"]);
        project
            .edit("{a:", "{b:")
            .refuses("generate --destroy instances.web", "replace-unapproved");
    }
}

#[test]
fn a_new_image_of_a_root_volume_needs_a_replacement() {
    let web = format!("instances: {{web: {{{SERVER}, root_volume: {{size: 9}}}}}}");
    Project::generated(&with_stack(&web))
        .edit("Debian 12", "Debian 13")
        .run("generate")
        .ok()
        .says("to do it on purpose: `scaffold generate --replace prod:instances.web`");
}

#[test]
fn a_raw_root_device_becomes_a_root_volume_in_place() {
    let device = format!(
        "blocks: {{block_device: {{uuid: {UUID}, source_type: image, destination_type: volume, \
         volume_size: 9, boot_index: 0, delete_on_termination: true}}}}"
    );
    let project = Project::generated(&with_stack(&format!(
        "instances: {{web: {{flavor: d2-2, {device}}}}}"
    )));
    project.edit(&device, "image: Debian 12, root_volume: {size: 9}");
    assert_eq!(forecast(&project, "generate"), ["ignored web"]);
    project
        .edit("size: 9", "size: 10")
        .refuses("generate", "replace-unapproved");
}

#[test]
fn a_kept_root_volume_grows_and_is_protected() {
    let project = Project::generated(&with_stack(&format!(
        "instances: {{web: {{{SERVER}, root_volume: {{size: 9, keep: true}}}}}}"
    )));
    project.edit("size: 9", "size: 10");
    assert_eq!(forecast(&project, "generate"), ["update web_root"]);
    let shrunk = project.copy();
    shrunk
        .edit("size: 10", "size: 5")
        .edit("flavor:", "config_drive: true, flavor:");
    let advice = "--replace prod:instances.web.root";
    shrunk
        .refuses("generate --replace instances.web", "never-applied")
        .says(advice);
    shrunk
        .run(&format!("generate --replace instances.web {advice}"))
        .ok();
    // Replacing the instance, for a new image or after one, leaves the disk alone.
    project.edit("Debian 12", "Debian 13");
    project
        .copy()
        .run("generate")
        .ok()
        .says("--replace prod:instances.web.root");
    for expected in [&["ignored web_root", "replace web"][..], &["replace web"]] {
        assert_eq!(
            forecast(&project, "generate --replace instances.web"),
            expected
        );
    }
    assert_eq!(
        forecast(
            &project.copy(),
            "generate --replace instances.web.root --replace instances.web"
        )
        .len(),
        2
    );
    project
        .edit("keep: true", "keep: false")
        .run("generate --replace instances.web")
        .exits(1)
        .says("root");
}

fn two_servers(first: &str, second: &str) -> String {
    with_stack(&format!(
        "networks: {{app: {{cidr: 10.1.0.0/24, router: true}}}}
floating_ips: {{x: {{}}, y: {{}}}}
instances:
  a: {{{SERVER}, protect: true, networks: [app], {first}}}
  b: {{{SERVER}, protect: true, networks: [app], {second}}}"
    ))
}

#[test]
fn an_address_changes_hands_as_a_move_but_two_do_not_trade() {
    let project = Project::generated(&two_servers("floating_ip: x", ""));
    project.write("inventory.yaml", two_servers("", "floating_ip: x"));
    let moved = ["move b_floating_ip_binding", "update b_floating_ip_binding"];
    assert_eq!(forecast(&project, "generate"), moved);

    let project = Project::generated(&two_servers("floating_ip: x", "floating_ip: y"));
    project.write(
        "inventory.yaml",
        two_servers("floating_ip: y", "floating_ip: x"),
    );
    project.refuses("generate", "handed-over");
    project.write("inventory.yaml", two_servers("", "").replace(", y: {}", ""));
    project
        .refuses("generate", "removal-unapproved")
        .says("floating_ips.y");
}

#[test]
fn a_binding_that_takes_its_import_along_is_not_unbound() {
    let bound =
        |id| format!("floating_ip: x, import: {{instance: {id}, floating_ip_binding: {UUID}}}");
    let plain = |id| format!("import: {id}");
    let other = UUID.replace('1', "9");
    let project = Project::generated(&two_servers(&bound(OTHER_UUID), &plain(other.as_str())));
    project.write(
        "inventory.yaml",
        two_servers(&plain(OTHER_UUID), &bound(&other)),
    );
    let lines = forecast(&project, "generate");
    assert!(
        lines.contains(&"move b_floating_ip_binding".to_owned()),
        "{lines:?}"
    );
    assert!(
        !lines.iter().any(|line| line.starts_with("destroy")),
        "{lines:?}"
    );
}

#[test]
fn port_security_comes_back_only_in_so_many_words() {
    let project = Project::generated(&with_stack(
        "ports: {a: {network: public, port_security: false}}",
    ));
    project
        .edit(", port_security: false", "")
        .refuses("generate", "never-applied")
        .says("port_security: true");
    project.edit("public", "public, port_security: true");
    assert_eq!(forecast(&project, "generate"), ["update a"]);
    project
        .edit(", port_security: true", "")
        .run("generate")
        .ok();
}

#[test]
fn raw_resources_become_kinds_by_moves() {
    let project = Project::generated(&with_stack(&format!(
        "resources:
  ip: {{type: openstack_networking_floatingip_v2, args: {{pool: Ext-Net}}}}
  route:
    type: openstack_networking_router_route_v2
    args: {{router_id: {UUID}, destination_cidr: 10.9.0.0/16, next_hop: 10.1.0.9}}
    import: {UUID}-route-10.9.0.0/16-10.1.0.9"
    )));
    project.edit(
        "    resources:\n      ip: {type: openstack_networking_floatingip_v2, args: {pool: Ext-Net}}",
        "    floating_ips: {door: {renamed_from: resources.ip}}\n    resources:",
    );
    assert_eq!(forecast(&project, "generate"), ["move door"]);
}

#[test]
fn an_address_of_its_own_is_offered_to_a_new_entry() {
    let project = Project::generated(&two_servers("floating_ip: true", ""));
    let said = "renamed_from: instances.a.floating_ip";
    project.edit("y: {}", "y: {}, z: {}");
    project
        .copy()
        .edit("z: {}", &format!("z: {{{said}}}"))
        .refuses("generate", "address-reused")
        .says("take it out of its old entry");
    project
        .edit("floating_ip: true", "floating_ip: z")
        .refuses("generate", "removal-unapproved")
        .says(said);
    project
        .edit("z: {}", &format!("z: {{{said}}}"))
        .run("generate")
        .ok()
        .says("was instances.a.floating_ip");
}

#[test]
fn a_copy_becomes_an_entry_and_back() {
    let entries = |web: &str, more: &str| {
        with_stack(&format!(
            "defaults: {{instances: {{{SERVER}, volumes: [{{data: {{size: 1}}}}]}}}}\ninstances: {{web: {{{web}}}, {more}}}"
        ))
    };
    let project = Project::generated(&entries("copies: 3", ""));
    project.write(
        "inventory.yaml",
        entries("copies: 2", "db: {name: web-3, renamed_from: web.3}"),
    );
    assert_eq!(
        forecast(&project, "generate"),
        ["move db", "move db_data", "move db_data_attachment"]
    );
    project.write(
        "inventory.yaml",
        entries("copies: 3, per_copy: {3: {renamed_from: db}}", ""),
    );
    let back = [
        "move web_3",
        "move web_3_data",
        "move web_3_data_attachment",
    ];
    assert_eq!(forecast(&project, "generate"), back);
}

#[test]
fn a_cluster_stands_on_the_entries_of_a_needed_stack() {
    let project = Project::generated(&with_stacks(&format!(
        "net:
  routers: {{core: {{}}}}
  networks: {{app: {{cidr: 10.1.0.0/24, router: core}}, back: {{cidr: 10.2.0.0/24}}}}
  images: {{own: {{file: own.raw}}}}
  floating_ips: {{door: {{}}, ingress: {{}}}}
  ports: {{edge: {{network: app}}}}
  instances: {{node: {{{SERVER}, copies: 2, networks: [back, app]}}}}
top:
  needs: [net]
  instances: {{gate: {{flavor: d2-2, image: own, networks: [{{port: edge}}], floating_ip: door}}}}
  load_balancers:
    web: {{network: app, floating_ip: ingress, listeners: {{a: {{port: 80, members: [node, gate]}}}}}}"
    )));
    let code = project.read(&SITE.replace("prod", "top"));
    assert_eq!(
        code.matches("resource \"openstack_lb_member_v2\"").count(),
        3
    );
    assert_eq!(code.matches("nic.fixed_ip_v4").count(), 2);
    assert_eq!(code.matches("floatingip_associate_v2\"").count(), 2);
}

#[test]
fn members_follow_the_copies_down_to_none() {
    let project = Project::generated(&with_stack(&format!(
        "instances: {{web: {{{SERVER}, copies: 1, protect: false}}}}
load_balancers: {{lb: {{network: public, listeners: {{a: {{port: 80, members: web}}}}}}}}"
    )));
    project.edit("copies: 1", "copies: 0");
    assert_eq!(
        forecast(&project, "generate"),
        ["destroy lb_a_member_web_1", "destroy web_1"]
    );
}

#[test]
fn a_binding_lets_go_before_another_stack_moves_its_network_to_a_new_router() {
    let project = Project::generated(&with_stacks(
        "net:
  routers: {old: {}, new: {}}
  networks: {app: {cidr: 10.1.0.0/24, router: old}}
top:
  needs: [net]
  floating_ips: {door: {}}
  ports: {edge: {network: app, floating_ip: door}}",
    ));
    project
        .edit("router: old", "router: new")
        .refuses("generate", "replace-unapproved")
        .says("`ports.edge` uses it");
    project
        .run("generate --replace top:ports.edge")
        .ok()
        .says("-target=")
        .says("edge_floating_ip_binding");
}

#[test]
fn a_twin_looks_up_the_same_names_and_asks_for_an_address() {
    let project = Project::generated(&with_stack("security_groups: {outside: {existing: true}}"));
    project.run("region add eu SBG5 --like GRA11").ok();
    assert_has(
        &project.read(&SITE.replace("gra11", "sbg5")),
        "name = \"outside\"",
    );

    let project = Project::generated(&with_stack("floating_ips: {door: {existing: 203.0.113.5}}"));
    let (like, advice) = (
        "region add eu SBG5 --like GRA11",
        "--set floating_ips.door.existing=",
    );
    project.copy().run(like).ok().says(advice);
    project.run(&format!("{like} {advice}203.0.113.6")).ok();
    assert_has(
        &project.read(&SITE.replace("gra11", "sbg5")),
        "address = \"203.0.113.6\"",
    );
}

#[test]
fn a_twin_of_the_cluster_gets_addresses_of_its_own() {
    let project = Project::example("cluster");
    project.run("generate").ok();
    project
        .run("region add eu DE1 --like GRA11")
        .ok()
        .never_says("warning");
    let code = project.read("terraform/main/modules/eu_de1/main.tf");
    assert_eq!(
        code.matches("resource \"").count(),
        project
            .read(&SITE.replace("prod", "main"))
            .matches("resource \"")
            .count()
    );
}
