//! What the OpenStack provider makes of edits that look harmless. Each control lets the edit
//! through with `--unapplied`, to show what the refusal is for. One engine is enough for that.

use crate::estate::Estate;
use crate::inventories::with_stack;
use crate::project::Project;
use crate::support::Engine;

const WEB: &str = "module.eu_gra11.openstack_compute_instance_v2.web";

/// Applied, with a network `app`, a group `ssh`, and an instance `web` that has these further fields.
fn estate(network: &str, instance: &str) -> Estate {
    let inventory = with_stack(&format!(
        "protect: false
networks: {{app: {{cidr: 10.1.0.0/24{network}}}}}
security_groups: {{ssh: {{description: SSH}}}}
instances: {{web: {{flavor: d2-2, image: Debian 12, {instance}}}}}"
    ));
    let estate = Estate::on_lab(Engine::Tofu, Project::new(&inventory));
    estate.change("prod", "generate");
    estate
}

#[test]
#[ignore = "needs tests/e2e/run"]
fn taking_the_config_drive_out_replaces_the_instance() {
    let estate = estate("", "config_drive: true");
    estate.project.edit(", config_drive: true", "");
    assert_eq!(
        estate.change("prod", "generate").actions()[WEB],
        ["replace"].into()
    );
}

#[test]
#[ignore = "needs tests/e2e/run"]
fn a_renamed_network_replaces_its_instances() {
    let estate = estate("", "networks: [app]");
    let (project, root) = (&estate.project, estate.root("prod"));
    project
        .edit("app: {", "app: {name: first, ")
        .refuses("generate", "replace-unapproved");
    estate.change("prod", "generate --replace instances.web");
    refresh_addresses(&estate);
    assert!(root.plan().is_empty());

    project
        .edit("name: first", "name: second")
        .run("generate --unapplied all")
        .ok();
    root.apply();
    refresh_addresses(&estate);
    assert_eq!(root.plan().actions()[WEB], ["replace"].into());
}

/// Nova reads the names of an instance's networks again now and then, and when it gains an interface.
fn refresh_addresses(estate: &Estate) {
    let nova = |method: &str, path: &str, body| estate.eu.api("GRA11", "nova", method, path, body);
    let (server, networks) = (
        &estate.eu.names("GRA11", "servers")["web"],
        estate.eu.names("GRA11", "networks"),
    );
    let path = format!("/servers/{server}/os-interface");
    let added = nova(
        "POST",
        &path,
        Some(serde_json::json!({"interfaceAttachment": {"net_id": networks.values().next()}})),
    );
    nova(
        "DELETE",
        &format!(
            "{path}/{}",
            added["interfaceAttachment"]["port_id"].as_str().unwrap()
        ),
        None,
    );
    let addresses =
        || nova("GET", &format!("/servers/{server}"), None)["server"]["addresses"].to_string();
    assert!(
        (0..60).any(|_| addresses().matches("\"addr\"").count() == 1),
        "the interface stays"
    );
}

#[test]
#[ignore = "needs tests/e2e/run"]
fn a_group_in_use_is_replaced_only_under_another_name() {
    let estate = estate("", "security_groups: [ssh]");
    let (project, root) = (&estate.project, estate.root("prod"));
    project
        .edit("description: SSH", "default_egress: false")
        .refuses("generate --replace all", "replace-unapproved");
    project.edit("ssh: {", "ssh: {name: strict, ");
    assert_eq!(
        estate.change("prod", "generate").actions()[WEB],
        ["update"].into()
    );
    assert!(root.plan().is_empty());

    project
        .edit("default_egress: false", "default_egress: true")
        .run("generate --unapplied all")
        .ok();
    let failed = root.run(&["apply", "-auto-approve", &format!("-replace={WEB}")]);
    assert!(
        failed
            .unwrapped()
            .contains("Multiple security_group matches"),
        "{}",
        failed.text
    );
    assert!(estate.eu.names("GRA11", "servers").is_empty());
}

#[test]
#[ignore = "needs tests/e2e/run"]
fn a_renamed_group_takes_a_second_apply() {
    let estate = estate("", "security_groups: [ssh]");
    estate
        .project
        .edit("ssh: {", "ssh: {name: admin, ")
        .run("generate")
        .ok()
        .says("a second completes it");
    let root = estate.root("prod");
    assert!(root.try_apply().is_err());
    root.apply();
    assert!(root.plan().is_empty());
}

#[test]
#[ignore = "needs tests/e2e/run"]
fn some_settings_cannot_be_taken_out() {
    let estate = estate(
        ", gateway: false",
        "networks: [app], ports: true, security_groups: [ssh]",
    );
    let (project, root) = (&estate.project, estate.root("prod"));
    project
        .edit(", gateway: false", "")
        .edit(", security_groups: [ssh]", "");
    project
        .refuses("generate", "never-applied")
        .says("without a gateway")
        .says("no group at all");

    project.run("generate --unapplied all").ok();
    root.apply();
    assert!(
        root.plan()
            .actions()
            .keys()
            .eq(["module.eu_gra11.openstack_networking_subnet_v2.app_subnet"])
    );
    let port = format!(
        "/v2.0/ports/{}",
        estate.eu.names("GRA11", "ports")["web-app"]
    );
    assert_eq!(
        estate.eu.api("GRA11", "neutron", "GET", &port, None)["port"]["security_groups"],
        serde_json::json!([])
    );
}

#[test]
#[ignore = "needs tests/e2e/run"]
fn a_tagged_instance_may_leave_its_network_to_the_cloud() {
    let inventory =
        with_stack("instances: {web: {flavor: d2-2, image: Debian 12, networks: [], tags: [a]}}");
    let estate = Estate::generated(Engine::Tofu, Project::new(&inventory));
    estate.root("prod").apply();
    assert!(estate.root("prod").plan().is_empty());
}
